"""The few operations that Numba does not offer, written as LLVM instructions."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.extending import intrinsic

from engine.core.jit.records import Bitboard, dtype_of

T = TypeVar("T")


def _intrinsic(signature: Any, emit: Callable[..., Any]) -> Any:
    """A one-argument function whose code is `emit(builder, value)`."""

    def define(_typing: Any, _value: Any) -> Any:
        return signature, lambda _context, builder, _signature, arguments: emit(builder, arguments[0])

    return intrinsic(define)


_COUNT, _MAP = types.int64(types.uint64), types.uint64(types.uint64)

popcount: Callable[[Bitboard], int] = _intrinsic(_COUNT, lambda b, x: b.ctpop(x))
lowest: Callable[[Bitboard], int] = _intrinsic(_COUNT, lambda b, x: b.cttz(x, cgutils.true_bit))
"""The lowest square of a set that is not empty."""
without_lowest: Callable[[Bitboard], Bitboard] = _intrinsic(_MAP, lambda b, x: b.and_(x, b.sub(x, x.type(1))))
flip: Callable[[Bitboard], Bitboard] = _intrinsic(_MAP, lambda b, x: b.bswap(x))
"""The same squares seen from the other side: rank 1 swaps with rank 8."""
bit: Callable[[int], Bitboard] = _intrinsic(types.uint64(types.int64), lambda b, x: b.shl(x.type(1), x))
signed: Callable[[int], int] = _intrinsic(types.int64(types.int64), lambda _, x: x)
"""A plain int64, from a bitboard or from a literal (which would compile its callee a second time)."""
unsigned: Callable[[int], int] = _intrinsic(_MAP, lambda _, x: x)
"""An index that skips Python's test for negative indices."""


def record_reader(kind: type[T]) -> Callable[[int, int], T]:
    """A function from an array's address and an index to that record. The caller keeps the index in range."""
    dtype = dtype_of(kind)
    record = from_dtype(dtype)

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address, index = arguments
        offset = builder.mul(index, index.type(dtype.itemsize))
        return builder.inttoptr(builder.add(address, offset), context.get_value_type(record))

    def define(_typing: Any, _address: Any, _index: Any) -> Any:
        return record(types.uint64, types.int64), emit

    reader: Callable[[int, int], T] = intrinsic(define)
    return reader


def _clear(_typing: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        cgutils.memset(builder, arguments[0], context.get_constant(types.intp, record.size), 0)
        return context.get_dummy_value()

    return types.none(record), emit


clear: Callable[[object], None] = intrinsic(_clear)
"""Zero every field of a record."""


def _copy(_typing: Any, record: Any, _source: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        cgutils.raw_memcpy(builder, arguments[0], arguments[1], context.get_constant(types.intp, record.size), 1)
        return context.get_dummy_value()

    return types.none(record, record), emit


copy: Callable[[object, object], None] = intrinsic(_copy)
"""Give the first record every field of the second."""


LANES = 64


def _count_above(_typing: Any, record: Any, _value: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        lane = ir.IntType(32)
        vector = ir.VectorType(lane, LANES)
        held = builder.load(builder.bitcast(arguments[0], vector.as_pointer()), align=4)
        first = builder.insert_element(vector(None), builder.trunc(arguments[1], lane), lane(0))
        above = builder.icmp_signed(">", held, builder.shuffle_vector(first, first, vector(None)))
        return builder.ctpop(builder.bitcast(above, ir.IntType(LANES)))

    return types.int64(record, types.int64), emit


count_above: Callable[[object, int], int] = intrinsic(_count_above)
"""How many of the `LANES` int32 that a record starts with are above a value. They are compared all at once."""


def _check_signals(_typing: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        python = context.get_python_api(builder)
        kind = ir.FunctionType(ir.IntType(32), [])
        gil = python.gil_ensure()
        status = builder.call(cgutils.get_or_insert_function(builder.module, kind, "PyErr_CheckSignals"), [])
        python.gil_release(gil)
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(), emit


check_signals: Callable[[], None] = intrinsic(_check_signals)
"""Run Python's signal handlers, so that Ctrl-C raises `KeyboardInterrupt` out of compiled code."""


def _clock_ns(_typing: Any) -> Any:
    """Python's own function needs no GIL, and is linked by name, so the cache holds no address."""

    def emit(_context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        time = ir.IntType(64)
        if sys.version_info < (3, 13):
            kind = ir.FunctionType(time, [])
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, "_PyTime_GetPerfCounter"), [])
        kind, now = ir.FunctionType(ir.IntType(32), [time.as_pointer()]), cgutils.alloca_once(builder, time)
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "PyTime_PerfCounterRaw"), [now])
        return builder.load(now)

    return types.int64(), emit


clock_ns: Callable[[], int] = intrinsic(_clock_ns)
"""`time.perf_counter_ns`."""
