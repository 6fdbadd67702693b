"""Lay a network out as compiled code reads it."""

import numpy as np

from engine.core.evaluation.network import ACCUMULATORS, INPUTS, OUTPUTS
from engine.core.jit.records import Array, allocate
from engine.core.jit.vectors import BLOCK, Block
from engine.core.state import Net
from engine.evaluations.network import Network


def packed_network(network: Network, net: Net) -> Array[Block]:
    """For one search, whose `net` points into the result. The accumulators start from an empty board."""
    arrays = network.arrays
    inputs, units = arrays.hidden_weights.shape
    net.width, net.bias, net.scale = -(-units // BLOCK), int(arrays.output_bias), int(arrays.scale)
    blocks = allocate(Block, (INPUTS + inputs) * net.width)
    rows = np.asarray(blocks).view(np.int16).reshape(INPUTS + inputs, -1)[:, :units]
    rows[ACCUMULATORS:OUTPUTS], rows[OUTPUTS:INPUTS] = arrays.hidden_biases, arrays.output_weights
    rows[INPUTS:], net.address = arrays.hidden_weights, rows.ctypes.data
    return blocks
