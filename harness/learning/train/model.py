"""A network while it learns: one step of training, and its outputs."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.backends.features import Boards
from engine.constants import NETWORK_INPUTS
from engine.evaluations.network_arrays import RULES, Arrays, quantised
from harness.learning.train.kernels import (
    BIASES,
    LANES,
    OUTPUT_BIAS,
    OUTPUTS,
    ROWS,
    compose,
    descend,
    gather,
    pass_through,
)

Singles = NDArray[np.float32]
SHARDS = 4
"""A batch is cut into so many parts whatever the cores, so that its sums are always made in the same order."""

_MAN, _RANK, _FILE = np.unravel_index(np.arange(NETWORK_INPUTS), (12, 8, 8))
_SHARED = ROWS + np.column_stack([_MAN, 12 + 8 * _MAN + _RANK, 108 + 8 * _MAN + _FILE])
"""An input's weights are its own row plus a row each for its man, its man's rank, and its man's file.

So what is learnt about a knight on one square holds for the others too, until the data says otherwise.
"""
_ALL_ROWS = int(_SHARED.max()) + 1
_RULES = [RULES["hidden_weights"]] * _ALL_ROWS
_RULES[BIASES:ROWS] = [RULES[own] for own in ("hidden_biases", "output_weights", "output_weights", "output_bias")]
_ONES = np.array([rule.one for rule in _RULES], np.float32)
_LIMITS = np.array([rule.largest / rule.one for rule in _RULES], np.float32)
_DECAYS = np.repeat([1, 0, 0.1, 0, 0, 0.3], [BIASES, 1, 2, 1, 12, 192])
"""Each row's share of the weight decay: inputs, biases, outputs, the output's bias, men, and ranks and files."""


def _zeros(*shape: int) -> Singles:
    """It starts on a cache line."""
    room = np.zeros(math.prod(shape) + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: math.prod(shape)].reshape(shape)


def outputs_of(
    network: Singles, boards: Boards, mirrored: Any = False, targets: Any = (), gradient: Singles | None = None
) -> Singles:
    """With targets, it also adds to the gradient. See `pass_through`."""
    outputs, room = np.empty(len(boards), np.float32), (np.empty((2, 32), np.int64), _zeros(3, network.shape[1]))
    mirrored, targets = np.full(len(boards), mirrored, bool), np.array(targets, np.float32)
    pass_through(network, boards, mirrored, targets, _zeros(1, 1) if gradient is None else gradient, *room, outputs)
    return outputs


class Model:
    def __init__(self, units: int, draw: np.random.Generator) -> None:
        self.units, width = units, math.ceil(units / LANES) * LANES  # Further units start at 0, and so stay there.
        self.state = _zeros(3, _ALL_ROWS, width)
        """The weights, and Adam's two means. Call `compose` after a change."""
        self.network = _zeros(ROWS, width)
        """It is already rounded, so each loss is that of a file, and the weights learn to make up for the rounding."""
        self._shards, self._gradient = _zeros(SHARDS, ROWS, width), _zeros(_ALL_ROWS, width)
        weights = self.state[0, :, :units]
        weights[:BIASES] = draw.uniform(-0.05, 0.05, (BIASES, units))
        weights[BIASES] = 0.3
        weights[OUTPUTS] = draw.uniform(-1, 1, units) * min(1, 2 / math.sqrt(units))
        weights[OUTPUTS + 1] = -weights[OUTPUTS]
        self.compose()

    def compose(self) -> None:
        compose(self.state[0], _SHARED, _ONES, _LIMITS, self.network)

    def learn(self, shard: int, boards: Boards, mirrored: NDArray[np.bool_], targets: Singles) -> None:
        """Take in a part of a batch. Different shards can learn at the same time."""
        outputs_of(self.network, boards, mirrored, targets, self._shards[shard])

    def step(self, number: int, rate: float, decay: float) -> None:
        """Change the weights by what the shards have learnt. The first step has the number 1."""
        gather(self._shards, _SHARED, self._gradient)
        rates = np.full(_ALL_ROWS, rate * math.sqrt(1 - 0.999**number) / (1 - 0.9**number), np.float32)
        kept = np.exp(-rate * decay * _DECAYS).astype(np.float32)
        descend(self.state[0], self._gradient, self.state[1], self.state[2], rates, kept, _LIMITS)
        self.compose()

    def arrays(self, scale: int) -> Arrays:
        own = self.network[:, : self.units]
        parts = own[:BIASES], own[BIASES], own[OUTPUTS:OUTPUT_BIAS], own[OUTPUT_BIAS, 0], scale
        return quantised(dict(zip(Arrays._fields, parts, strict=True)))
