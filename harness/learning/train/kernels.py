"""The trainer's compiled arithmetic. It fixes the order of every sum, so the width of a processor's vectors is free.

Numba notices only edits to this file, so all that the kernels call is here. They check no index.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, models, register_model

from engine.constants import NETWORK_INPUTS
from engine.core.jit import entry_point, inlined
from engine.core.jit.intrinsics import lowest, signed, unsigned, without_lowest

LANES = 32
BIASES, OUTPUTS, OUTPUT_BIAS, ROWS = (NETWORK_INPUTS + own for own in (0, 1, 3, 4))
"""A network is one matrix, a whole number of `LANES` wide. These rows follow those of the inputs."""
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FIRST, _SECOND, _TINY = np.float32(0.9), np.float32(0.999), np.float32(1e-30)
_types: Any = numba.types


class _Lanes(_types.Type):  # type: ignore[misc]
    """Numbers that stay in registers. With plain loops, each sum would go through memory after every row."""


register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_LANES = _Lanes("training_lanes")


def _operation(result: Any, emit: Callable[..., Any]) -> Any:
    """A function whose code is `emit(builder, *arguments)`. An array comes as the address of its data."""

    def define(_typing: Any, *given: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [builder.extract_value(arguments[0], at) for at in range(len(signature.args[0]))]
            if isinstance(kind := signature.args[0][0], _types.Array):
                values[0] = context.make_array(kind)(context, builder, values[0]).data
            found = emit(builder, *values)
            return context.get_dummy_value() if result is _types.none else found

        return result(_types.StarArgTuple.from_types(given)), build

    return intrinsic(define)


def _address(builder: Any, data: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(data, [at]), _VECTOR.as_pointer())


def _below_one(builder: Any, lanes: Any, otherwise: float) -> Any:
    zero, one, other = (_VECTOR([own] * LANES) for own in (0.0, 1.0, otherwise))
    lanes = builder.select(builder.fcmp_ordered(">", lanes, zero), lanes, zero)
    return builder.select(builder.fcmp_ordered("<", lanes, one), lanes, other)


def _spread_over(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


_load = _operation(_LANES, lambda b, data, at: b.load(_address(b, data, at), align=4))
_store = _operation(_types.none, lambda b, data, at, lanes: b.store(lanes, _address(b, data, at), align=4))
_plus = _operation(_LANES, lambda b, x, y: b.fadd(x, y))
_times = _operation(_LANES, lambda b, x, y: b.fmul(x, y))
_spread = _operation(_LANES, _spread_over)
_clipped = _operation(_LANES, lambda b, x: _below_one(b, x, 1.0))
_unless_clipped = _operation(_LANES, lambda b, x: _below_one(b, x, 0.0))


@inlined
def _add(matrix: Any, at: int, lanes: Any) -> None:
    _store(matrix, at, _plus(_load(matrix, at), lanes))


@inlined
def _list_inputs(board: Any, mirror: int, width: int, starts: Any) -> int:
    """Note where the row of each man begins, in both views, and count the men."""
    men, count = board[0], 0
    while men:
        man, square = signed(board[1 + count // 16] >> unsigned(count % 16 * 4)) & 15, lowest(men) ^ mirror
        starts[0, count] = (64 * man + square) * width
        starts[1, count] = (64 * (man + 6 if man < 6 else man - 6) + (square ^ 56)) * width
        men, count = without_lowest(men), count + 1
    return count


@inlined
def _forward(network: Any, starts: Any, count: int, hidden: Any) -> float:
    width, total = network.shape[1], _spread(np.float32(0))
    for lane in range(0, width, LANES):
        ours = theirs = _load(network, BIASES * width + lane)
        for man in range(count):
            ours = _plus(ours, _load(network, starts[0, man] + lane))
            theirs = _plus(theirs, _load(network, starts[1, man] + lane))
        for view, value in enumerate((ours, theirs)):
            _store(hidden, view * width + lane, value)
            weight = _load(network, (OUTPUTS + view) * width + lane)
            total = _plus(total, _times(_times(_clipped(value), _clipped(value)), weight))
    _store(hidden, 2 * width, total)
    output: float = network[OUTPUT_BIAS, 0]
    for lane in range(LANES):
        output += hidden[2, lane]
    return output


@inlined
def _backward(network: Any, starts: Any, count: int, hidden: Any, slope: Any, gradient: Any) -> None:
    width = network.shape[1]
    gradient[OUTPUT_BIAS, 0] += slope
    for view in range(2):
        for lane in range(0, width, LANES):
            value, weight = _load(hidden, view * width + lane), (OUTPUTS + view) * width + lane
            _add(gradient, weight, _times(_times(_clipped(value), _clipped(value)), _spread(slope)))
            change = _times(_times(_unless_clipped(value), _load(network, weight)), _spread(slope + slope))
            _add(gradient, BIASES * width + lane, change)
            for man in range(count):
                _add(gradient, starts[view, man] + lane, change)


_ROW, _MATRIX, _NUMBERS = numba.float32[::1], numba.float32[:, ::1], numba.int64[:, ::1]


@entry_point(_MATRIX, numba.uint64[:, ::1], numba.boolean[::1], _ROW, _MATRIX, _NUMBERS, _MATRIX, _ROW)
def pass_through(
    network: Any, boards: Any, mirrored: Any, targets: Any, gradient: Any, starts: Any, hidden: Any, outputs: Any
) -> None:
    """Fill the outputs. If there are targets, add the gradient of the sum of (sigmoid(output) - target)².

    `starts` has the shape (2, 32) and `hidden` has three rows. They are room to work in.
    """
    for at in range(len(boards)):
        count = _list_inputs(boards[at], 7 * mirrored[at], network.shape[1], starts)
        outputs[at] = _forward(network, starts, count, hidden)
        if len(targets):
            points = 1 / (1 + np.exp(-min(max(np.float64(outputs[at]), -20), 20)))
            slope = np.float32(2 * (points - targets[at]) * points * (1 - points))
            _backward(network, starts, count, hidden, slope, gradient)


@entry_point(numba.float32[:, :, ::1], _NUMBERS, _MATRIX)
def gather(shards: Any, shared: Any, gradient: Any) -> None:
    """Add up the shards' gradients in order, and clear them. An input's also goes to each row that it shares."""
    width, zero = gradient.shape[1], _spread(np.float32(0))
    for row in range(ROWS):
        for lane in range(0, width, LANES):
            total = zero
            for shard in range(len(shards)):
                total = _plus(total, _load(shards, (shard * ROWS + row) * width + lane))
                _store(shards, (shard * ROWS + row) * width + lane, zero)
            _add(gradient, row * width + lane, total)
            for at in range(shared.shape[1] if row < BIASES else 0):
                _add(gradient, shared[row, at] * width + lane, total)


@entry_point(_MATRIX, _MATRIX, _MATRIX, _MATRIX, _ROW, _ROW, _ROW)
def descend(weights: Any, gradient: Any, means: Any, squares: Any, rates: Any, kept: Any, limits: Any) -> None:
    """A step of AdamW, which clears the gradient. The last three have a number for each row."""
    one, zero = np.float32(1), np.float32(0)
    for row in range(len(weights)):
        rate, share, limit = rates[row], kept[row], limits[row]
        for unit in range(weights.shape[1]):
            slope = gradient[row, unit]
            mean = _FIRST * means[row, unit] + (one - _FIRST) * slope
            square = _SECOND * squares[row, unit] + (one - _SECOND) * slope * slope
            weight = share * weights[row, unit] - rate * mean / (np.sqrt(square) + np.float32(1e-5))
            # Numbers that fade away would end among the subnormal ones, with which some processors are very slow.
            means[row, unit] = mean if abs(mean) > _TINY else zero
            squares[row, unit] = square if square > _TINY else zero
            weights[row, unit] = min(max(weight, -limit), limit) if abs(weight) > _TINY else zero
            gradient[row, unit] = zero


@entry_point(_MATRIX, _NUMBERS, _ROW, _ROW, _MATRIX)
def compose(weights: Any, shared: Any, ones: Any, limits: Any, network: Any) -> None:
    """Give each input the rows that it shares, and clip and round all as the file will."""
    width = network.shape[1]
    for row in range(ROWS):
        for lane in range(0, width, LANES):
            total = _load(weights, row * width + lane)
            for at in range(shared.shape[1] if row < BIASES else 0):
                total = _plus(total, _load(weights, shared[row, at] * width + lane))
            _store(network, row * width + lane, total)
        one, limit = ones[row], limits[row]
        for unit in range(width):
            network[row, unit] = np.rint(min(max(network[row, unit], -limit), limit) * one) / one
