"""A network's arithmetic in vector instructions. LLVM splits a block into the registers that the processor has."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from engine.constants import HIDDEN_ONE
from engine.core.jit.records import Array

BLOCK = 64
_CELL, _WIDE = ir.IntType(16), ir.IntType(32)
_CELLS = ir.VectorType(_CELL, BLOCK)


class Block:
    cells: Annotated[Array[Annotated[int, np.int16]], BLOCK]


def _load(builder: Any, block: Any) -> Any:
    return builder.load(builder.bitcast(block, _CELLS.as_pointer()), align=64)


def _add_block(_typing: Any, total: Any, block: Any, _sign: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        target, source, sign = arguments
        old, row = _load(builder, target), _load(builder, source)
        new = builder.select(builder.icmp_signed(">", sign, sign.type(0)), builder.add(old, row), builder.sub(old, row))
        builder.store(new, builder.bitcast(target, _CELLS.as_pointer()), align=64)
        return context.get_dummy_value()

    return types.none(total, block, types.int64), emit


add_block: Callable[[Block, Block, int], None] = intrinsic(_add_block)
"""Add the second block to the first, or subtract it if the sign is below 0."""


def _weigh_block(_typing: Any, hidden: Any, weights: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        value, weight = (_load(builder, block) for block in arguments)
        for order, end in (("<", _CELLS([0] * BLOCK)), (">", _CELLS([HIDDEN_ONE] * BLOCK))):
            value = builder.select(builder.icmp_signed(order, value, end), end, value)
        # Value times weight still fits 16 bits, so the square costs only the processor's widening multiplication.
        wide = ir.VectorType(_WIDE, BLOCK)
        products = builder.mul(builder.sext(builder.mul(value, weight), wide), builder.sext(value, wide))
        name, kind = f"llvm.vector.reduce.add.v{BLOCK}i32", ir.FunctionType(_WIDE, [wide])
        total = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [products])
        return builder.sext(total, ir.IntType(64))

    return types.int64(hidden, weights), emit


weigh_block: Callable[[Block, Block], int] = intrinsic(_weigh_block)
"""The sum of each hidden value, clipped and squared, times its weight."""
