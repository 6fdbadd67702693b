"""Networks for tests."""

import numpy as np


def random_arrays(units, seed=0):
    rng = np.random.default_rng(seed)
    return {
        "hidden_weights": rng.normal(0, 0.12, (768, units)),
        "hidden_biases": rng.normal(0.3, 0.2, units),
        "output_weights": rng.normal(0, 0.3, (2, units)),
        "output_bias": 0.1,
        "scale": 400,
    }


def write_network(path, units=16, seed=0):
    np.savez(path, **random_arrays(units, seed))
    return path
