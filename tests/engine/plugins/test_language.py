"""Compiled code gives what Python itself gives."""

import random
import textwrap

import chess
import pytest

from engine import PluginError, Searcher
from tests.plugins import ONE_MOVE, write_plugin

TOP = """
import math
from functools import cache
from typing import NamedTuple

import chess
import numpy as np
from engine.plugins import distance, popcount, squares

VALUES = {chess.PAWN: 100, chess.KNIGHT: 320, chess.QUEEN: 900}
PAIRS = {(1, 2): 5, (0, 0): 7}
GRID = [[row * column for column in range(8)] for row in range(8)]
RAGGED = [[], [1], [2, 3, 4, 5, 6]]
STEPS = ((1, 2), (-2, 1), (0, -1))
SMALL = np.arange(64, dtype=np.int8).reshape(8, 8)
CENTRE = {chess.D4, chess.E4, chess.D5, chess.E5}
MODE, NAMED = "fast", {"pawn": 3}

class Weight(NamedTuple):
    early: int
    late: float

WEIGHTS = [Weight(1, 0.5), Weight(-3, 2.25)]

def helper(x, scale=3, *, shift=0):
    return x * scale + shift

def both(x):
    return x // 8, x % 8

def evens(limit):
    for number in range(limit):
        if number % 2 == 0:
            yield number

@cache
def cached(x):
    return x + 1
"""
EXPRESSIONS = [
    "a + b * 3 - (a - b) * a",
    "a // (b or 7) + 1000 * (a % (b or 7)) + a // 8 + a % 8 + a // -3 + a % -3",
    "(a << (b & 63)) ^ (a >> (b & 127)) | ~b & a",
    "(a < b) + 2 * (a <= b < 5) + 4 * (a != b) + 8 * (not a) + (a and b) + (a or b)",
    "abs(a) + min(a, b) + max(a, b, 3) + max([a, b]) + min((x for x in range(b % 4)), default=9) + sum(divmod(a, 7))",
    "int(a / 7) + round(a / 2) + math.floor(a * 0.3) + math.ceil(b / 3) + int(a // 2.5) + int(10 * (a % 2.5))",
    "int(1000 * math.log(abs(a) + 1) * math.sqrt(abs(b))) + a ** (b % 4) + int(2.0 ** (b % 5 - 2) * 8)",
    "(chess.BB_ALL * a & chess.BB_ALL) & -(chess.BB_ALL * a & chess.BB_ALL)",
    "((a & chess.BB_ALL) * 0x9E3779B97F4A7C15 & chess.BB_ALL) >> 40",
    "((a & chess.BB_ALL) * 0x9E3779B97F4A7C15 + b ^ a) % 2**64",
    "NAMED['pawn'] + sum(c is (a > 0) for c in chess.COLORS)",
    "popcount(~a) + a.bit_count() + b.bit_length() + bin(a).count('1') + distance(a & 63, b & 63)",
    "sum(square * at for at, square in enumerate(squares(a * 12345), 1)) + len(chess.SquareSet(a & 0xFFFF))",
    "VALUES.get(a % 7, -1) + (a % 7 in VALUES) + sum(VALUES.values()) + PAIRS.get((a % 2, b % 3), 0)",
    "sum(key * value for key, value in VALUES.items()) + {1: 5, 0: 6}[a & 1] + (a % 5 in (1, 3)) + (b & 63 in CENTRE)",
    "GRID[a % 8][-1 - b % 8] + len(RAGGED[a % 3]) + sum(RAGGED[b % 3]) + sum(x * y for x, y in STEPS)",
    "int(SMALL[a % 8, b % 8]) * 100 + int(SMALL[a % 8][b % 8])",
    "int(WEIGHTS[a & 1].late * 4) + WEIGHTS[b & 1].early + Weight(a, 1.0).early",
    "helper(a) + helper(a, 2, shift=b) + both(a)[1] + sum(evens(b % 9)) + cached(a)",
    "chess.square_file(a & 63) + chess.square_mirror(b & 63) + chess.square_distance(a & 63, b & 63)",
    "chess.shift_up_left(a & chess.BB_ALL) ^ chess.BB_KING_ATTACKS[b & 63] ^ chess.BB_PAWN_ATTACKS[a > 0][b & 63]",
    "chess.lsb(abs(a) + 1) + chess.msb(abs(b) + 1) + chess.popcount(abs(a)) + chess.flip_vertical(abs(a))",
    "any(x > a for x in GRID[2]) + 2 * all(x != b for x in range(-9, 9, 2)) + (a if MODE == 'fast' else b)",
    "sum(x * y for x, y in zip(GRID[3], RAGGED[2])) + sum(at * x for at, x in enumerate(reversed([a, b, 1])))",
    "len([x for x in range(a % 50) for y in range(2) if x % 3]) + (a in range(-6, 30, 3)) + (c := a + 1) * c",
]
BODIES = [
    *(f"return {expression}" for expression in EXPRESSIONS),
    """
    total = 0
    while a:
        a, total = int(a / 2), total + 1
        if total == 3:
            continue
        if total > b % 9:
            break
    else:
        total = -total
    return total
    """,
    """
    seen, counts = [], [0] * 8
    for x in range(abs(a) % 40, 0, -1):
        seen.append(x * b)
        counts[x % 8] += x
    for x in seen:
        if x == 6:
            break
    else:
        return len(seen) + max(counts)
    return seen[-1]
    """,
    """
    score = 0
    score += a / 4
    if b > 0:
        score *= 1.5
    rank, file = both(b)
    return int(score) + rank * file
    """,
]
HOOK = """
PARAMS = {"a": 0, "b": 0}
COUNTERS = ("low", "high")

def evaluate(node):
    result = function(node.params.a, node.params.b)
    node.counters.low, node.counters.high = result % 2**40, (result >> 40) % 2**48
    return 0
"""


def source_of(body):
    return f"{TOP}\ndef function(a, b):\n{textwrap.indent(textwrap.dedent(body), '    ')}\n"


def compiled(folder, body):
    """The low 88 bits of the function's result."""
    path = write_plugin(folder, source_of(body) + HOOK)

    def function(a, b):
        found = Searcher(depth=1, plugin=path, params={"a": a, "b": b}).search(chess.Board(ONE_MOVE))
        return found.plugin_high << 40 | found.plugin_low

    return function


@pytest.mark.parametrize("body", BODIES, ids=range(len(BODIES)))
def test_a_function_gives_pythons_result(tmp_path, body):
    names, rng, ours = {}, random.Random(1), compiled(tmp_path, body)
    exec(source_of(body), names)
    cases = [(0, 0), (1, -1), (-7, 2), (5, 5), *((rng.randint(-n, n), rng.randint(-n, n)) for n in [9, 99, 10**5] * 3)]
    assert [ours(*case) for case in cases] == [names["function"](*case) % 2**88 for case in cases]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 1 // a", "ZeroDivisionError"),
        ("return int(1 / a)", "ZeroDivisionError"),
        ("return GRID[a + 8][0]", "IndexError: index 8 is out of range, as GRID has 8 items"),
        ("return GRID[0][a - 9]", "IndexError: index -9"),
        ("return VALUES[a]", "KeyError"),
        ("return 1 << a - 1", "a shift by -1"),
        ("return 1 << a + 200", "OverflowError"),
        ("return (a + 3) ** 90", "OverflowError"),
        ("return int(math.log(a))", "ValueError"),
        ("return max(x for x in range(a))", "ValueError"),
        ("return len([1] * (a + 10**9))", "MemoryError"),
        ("if a:\n    c = 1\nreturn c", "UnboundLocalError"),
        ("assert a > 0, f'a is {a}'\nreturn 0", "AssertionError: a is 0"),
        ("return distance(a - 1, 0)", "-1 is no square"),
    ],
)
def test_what_fails_while_running_names_its_line(tmp_path, body, cause):
    with pytest.raises(PluginError, match=cause) as caught:
        compiled(tmp_path, body)(0, 0)
    last_line = source_of(body).count("\n") - 1
    assert caught.value.line == last_line - body.startswith("assert")


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("return function(a, b)", "calls itself"),
        ("return sorted([a, b])[0]", r"sorted\(\) cannot be compiled"),
        ("return np.sum(a)", "cannot be compiled"),
        ("print(a)", "print works only with `backend: reference`"),
        ("GRID[0][0] = a", "constants.*node.memory"),
        ("c = [a]; c *= 2", "use append"),
        ("return GRID[a:b]", "a slice"),
        ("return GRID[a / 2][0]", "divide with //"),
        ("return sum(x for x in a)", r"squares\(bitboard\)"),
        ("return helpr(a)", "did you mean 'helper'"),
        ("return chess.KINGG", "did you mean 'KING'"),
        ("return helper(a, 1, 2)", "too many positional"),
        ("return a if b else None", "use a number for None"),
        ("return (lambda x: x)(a)", "a function inside a function"),
        ("return chess.Board().turn", r"Board\(\) cannot be compiled"),
    ],
)
def test_what_cannot_be_compiled_is_refused_with_its_line_and_a_hint(tmp_path, body, hint):
    with pytest.raises(PluginError, match=hint) as caught:
        compiled(tmp_path, body)(0, 0)
    assert caught.value.line == source_of(body).count("\n") - 1
