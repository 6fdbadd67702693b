"""Arithmetic that gives Python's result, or fails. Where Python would go on, the failure is an `ArithmeticError`."""

import ast
import math
from collections.abc import Callable
from typing import Any

from llvmlite import ir

from engine.plugins.compiler.emitter import Emitter
from engine.plugins.compiler.kinds import EITHER, FLAG, FLOAT, INT, REAL, WIDE, WORD, Number, Refusal, Value
from engine.plugins.compiler.prelude import integer_or_zero

EXACT_BITS = 53
"""A float holds every integer of so many bits."""
_DOUBLY_WIDE = ir.IntType(256)
_TOO_LARGE = "OverflowError: a number has grown past 127 bits; cut it down, as with `& chess.BB_ALL`"
_INEXACT = (
    f"OverflowError: a number past {EXACT_BITS} bits cannot be mixed with fractions; keep to integers, as with //"
)
_BY_ZERO = "ZeroDivisionError: division by zero"
_BITWISE = {ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor"}
_OF_FLOATS = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
COMPARISONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


def as_integer(value: Value) -> Any:
    if value.kind != INT:
        hint = "; divide with //, or round with int()" * isinstance(value.kind, Number)
        hint += ", as a variable that is ever a fraction stays one" * (value.kind == EITHER)
        raise Refusal(f"an integer is needed here, not {value.kind.noun}{hint}")
    return value.code


def as_float(out: Emitter, value: Value) -> Any:
    if value.kind in (FLOAT, EITHER):
        return value.code
    out.require(fits(out, as_integer(value), ir.IntType(EXACT_BITS + 1)), _INEXACT)
    return out.builder.sitofp(out.builder.trunc(value.code, WORD), REAL)


def is_nonzero(out: Emitter, value: Value) -> Any:
    compare = out.builder.icmp_unsigned if value.kind == INT else out.builder.fcmp_unordered
    return compare("!=", value.code, value.kind.type(0))


def fits(out: Emitter, number: Any, narrower: Any) -> Any:
    builder = out.builder
    return builder.icmp_signed("==", builder.sext(builder.trunc(number, narrower), number.type), number)


def compare(out: Emitter, symbol: str, left: Value, right: Value) -> Any:
    if left.kind == right.kind == INT:
        return out.builder.icmp_signed(symbol, left.code, right.code)
    instruction = out.builder.fcmp_unordered if symbol == "!=" else out.builder.fcmp_ordered
    return instruction(symbol, as_float(out, left), as_float(out, right))


def binary(out: Emitter, operator: type[ast.operator], left: Value, right: Value, masked: bool = False) -> Value:
    """A result that is about to be `masked` may lose its top bits. The power of two integers is the prelude's."""
    builder = out.builder
    if operator is ast.Div or (operator in (*_OF_FLOATS, ast.Pow) and not left.kind == right.kind == INT):
        return _of_floats(out, operator, left, right)
    a, b = as_integer(left), as_integer(right)
    if operator in _BITWISE:
        return Value(INT, getattr(builder, _BITWISE[operator])(a, b))
    if operator in (ast.Add, ast.Sub) and masked:
        return Value(INT, builder.add(a, b) if operator is ast.Add else builder.sub(a, b))
    if operator in (ast.Add, ast.Sub):
        both = builder.sadd_with_overflow(a, b) if operator is ast.Add else builder.ssub_with_overflow(a, b)
        out.require(builder.not_(builder.extract_value(both, 1)), _TOO_LARGE)
        return Value(INT, builder.extract_value(both, 0))
    if operator is ast.Mult:
        return Value(INT, builder.mul(a, b) if masked else _product(out, a, b))
    if operator in (ast.FloorDiv, ast.Mod):
        return Value(INT, _divided(out, a, b)[operator is ast.Mod])
    if operator in (ast.LShift, ast.RShift):
        return Value(INT, _shifted(out, a, b, operator is ast.LShift))
    raise Refusal("this operator is not for numbers")


def _of_floats(out: Emitter, operator: type[ast.operator], left: Value, right: Value) -> Value:
    if operator is ast.Div:
        out.require(is_nonzero(out, right), _BY_ZERO)
    if operator is ast.Pow:
        result = FUNCTIONS[math.pow](out, left, right).code
    else:
        result = getattr(out.builder, _OF_FLOATS[operator])(as_float(out, left), as_float(out, right))
    if operator is ast.Div or FLOAT in (left.kind, right.kind):
        return Value(FLOAT, result)
    out.require(_is_below(out, result, 2.0**EXACT_BITS), _INEXACT)
    return Value(EITHER, result)


def _is_below(out: Emitter, number: Any, size: float) -> Any:
    return out.builder.fcmp_ordered("<", out.call("llvm.fabs.f64", REAL, number), REAL(size))


def _is_negative(out: Emitter, number: Any) -> Any:
    return out.builder.icmp_signed("<", number, WIDE(0))


def _absolute(out: Emitter, number: Any) -> Any:
    return out.call("llvm.abs.i128", WIDE, number, FLAG(0))


def _magnitude(out: Emitter, number: Any) -> Any:
    """As 64 bits, since the wider instructions are library functions that not every system has."""
    size = _absolute(out, number)
    message = "OverflowError: {} is past 64 bits, too large for // and %; cut it down, as with `& chess.BB_ALL`"
    out.require(out.builder.icmp_unsigned("<", size, WIDE(1 << 64)), message, number)
    return out.builder.trunc(size, WORD)


def _product(out: Emitter, a: Any, b: Any) -> Any:
    builder = out.builder
    with out.unless(builder.and_(fits(out, a, WORD), fits(out, b, WORD))):
        whole = builder.mul(builder.sext(a, _DOUBLY_WIDE), builder.sext(b, _DOUBLY_WIDE))
        out.require(fits(out, whole, WIDE), _TOO_LARGE)
    return builder.mul(a, b)


def _divided(out: Emitter, a: Any, b: Any) -> tuple[Any, Any]:
    """The quotient, rounded down, and the remainder."""
    builder = out.builder
    if isinstance(b, ir.Constant) and b.constant > 0 and b.constant.bit_count() == 1:
        return builder.ashr(a, WIDE(b.constant.bit_length() - 1)), builder.and_(a, WIDE(b.constant - 1))
    out.require(builder.icmp_signed("!=", b, WIDE(0)), _BY_ZERO)
    sizes = _magnitude(out, a), _magnitude(out, b)
    size, negative = builder.zext(builder.udiv(*sizes), WIDE), _is_negative(out, builder.xor(a, b))
    inexact = builder.zext(builder.icmp_unsigned("!=", builder.urem(*sizes), WORD(0)), WIDE)
    quotient = builder.select(negative, builder.neg(builder.add(size, inexact)), size)
    return quotient, builder.sub(a, builder.mul(quotient, b))


def _shifted(out: Emitter, number: Any, count: Any, left: bool) -> Any:
    builder = out.builder
    out.require(builder.not_(_is_negative(out, count)), "ValueError: a shift by {}, which is negative", count)
    count = out.call("llvm.umin.i128", WIDE, count, WIDE(127))
    if not left:
        return builder.ashr(number, count)
    result = builder.shl(number, count)
    whole = builder.icmp_signed("==", builder.ashr(result, count), number)
    out.require(builder.and_(whole, builder.icmp_signed("!=", result, WIDE(-(1 << 127)))), _TOO_LARGE)
    return result


def _rounding(instruction: str) -> Callable[[Emitter, Value], Value]:
    def emit(out: Emitter, value: Value, /) -> Value:
        if value.kind == INT:
            return value
        whole = out.call(f"llvm.{instruction}.f64", REAL, as_float(out, value))
        message = "OverflowError: the fraction is infinite, or too large to be made an integer"
        out.require(_is_below(out, whole, 2.0**63), message)
        return Value(INT, out.builder.sext(out.builder.fptosi(whole, WORD), WIDE))

    return emit


def _from_c(name: str, count: int = 1) -> Callable[..., Value]:
    def emit(out: Emitter, /, *values: Value) -> Value:
        if len(values) != count:
            raise Refusal(f"math.{name} takes {count} number(s) in compiled code")
        result = out.call(name, REAL, *(as_float(out, value) for value in values))
        out.require(_is_below(out, result, math.inf), f"ArithmeticError: {name} has no finite result here")
        return Value(FLOAT, result)

    return emit


def _bit_count(out: Emitter, value: Value, /) -> Value:
    return Value(INT, out.builder.ctpop(_absolute(out, as_integer(value))))


def _bit_length(out: Emitter, value: Value, /) -> Value:
    return Value(INT, out.builder.sub(WIDE(128), out.builder.ctlz(_absolute(out, as_integer(value)), FLAG(0))))


FUNCTIONS: dict[Any, Callable[..., Value]] = {
    int: _rounding("trunc"),
    round: _rounding("rint"),
    float: lambda out, value, /: Value(FLOAT, as_float(out, value)),
    integer_or_zero: lambda _, value, /: value if value.kind == INT else Value(INT, WIDE(0)),
    int.bit_count: _bit_count,
    int.bit_length: _bit_length,
    **{getattr(math, name): _rounding(name) for name in ("floor", "ceil", "trunc")},
    **{getattr(math, name): _from_c(name) for name in ("sqrt", "exp", "log", "log2", "log10", "tanh", "fabs")},
    **{getattr(math, name): _from_c(name, 2) for name in ("pow", "fmod")},
}
