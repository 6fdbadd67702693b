"""Compiled code gives what Python itself gives."""

import random
import textwrap

import chess
import pytest

from engine import PluginError, Searcher
from tests.plugins import ONE_MOVE, write_plugin

TOP = """
import math
from collections import defaultdict
from enum import IntFlag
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

@cache
def cached(x):
    return x + 1

class Same(NamedTuple):
    a: int
    def __eq__(self, other):
        return True

def spread(items):
    return max(items, default=0) - min(items, default=0)

FLAG, COUNTS = IntFlag("Flag", "A B").A, defaultdict(int)
"""
EXPRESSIONS = [
    "a + b * 3 - (a - b) * a",
    "a // (b or 7) + 1000 * (a % (b or 7)) + a // 8 + a % 8 + a // -3 + a % -3",
    "(a << (b & 63)) ^ (a >> (b & 127)) | ~b & a",
    "(a < b) + 2 * (a <= b < 5) + 4 * (a != b) + 8 * (not a) + (a and b) + (a or b)",
    "abs(a) + min(a, b) + max(a, b, 3) + max([a, b]) + min((x for x in range(b % 4)), default=9) + sum(divmod(a, 7))",
    "int(a / 7) + round(a / 2) + math.floor(a * 0.3) + math.ceil(b / 3)",
    "int(1000 * math.log(abs(a) + 1) * math.sqrt(abs(b))) + a ** (b % 4) + int(2.0 ** (b % 5 - 2) * 8)",
    "(chess.BB_ALL * a & chess.BB_ALL) & -(chess.BB_ALL * a & chess.BB_ALL)",
    "((a & chess.BB_ALL) * 0x9E3779B97F4A7C15 & chess.BB_ALL) >> 40",
    "((a & chess.BB_ALL) * 0x9E3779B97F4A7C15 + b ^ a) % 2**64",
    "NAMED['pawn'] + sum(c == (a > 0) for c in chess.COLORS)",
    "popcount(~a) + a.bit_count() + b.bit_length() + bin(a).count('1') + distance(a & 63, b & 63)",
    "sum(square * at for at, square in enumerate(squares(a * 12345), 1))",
    "VALUES.get(a % 7, -1) + (a % 7 in VALUES) + sum(VALUES.values()) + PAIRS.get((a % 2, b % 3), 0)",
    "sum(key * value for key, value in VALUES.items()) + {1: 5, 0: 6}[a & 1] + (a % 5 in (1, 3)) + (b & 63 in CENTRE)",
    "GRID[a % 8][-1 - b % 8] + len(RAGGED[a % 3]) + sum(RAGGED[b % 3]) + sum(x * y for x, y in STEPS)",
    "int(SMALL[a % 8, b % 8]) * 100 + int(SMALL[a % 8][b % 8])",
    "int(WEIGHTS[a & 1].late * 4) + WEIGHTS[b & 1].early + Weight(a, 1.0).early",
    "helper(a) + helper(a, 2, shift=b) + both(a)[1]",
    "chess.square_file(a & 63) + chess.square_mirror(b & 63) + chess.square_distance(a & 63, b & 63)",
    "chess.shift_up_left(a & chess.BB_ALL) ^ chess.BB_KING_ATTACKS[b & 63] ^ chess.BB_PAWN_ATTACKS[a > 0][b & 63]",
    "chess.lsb(abs(a) + 1) + chess.msb(abs(b) + 1) + chess.popcount(abs(a)) + chess.flip_vertical(abs(a))",
    "sum(reversed(VALUES)) + sum(x * y for x, y in zip(GRID[1], VALUES)) + sum(CENTRE)",
    "sum(1 for _ in range(a, b * 9, 63)) + sum(x for x in range(a * 9, b, -(a % 50) - 900))",
    "any(x > a for x in GRID[2]) + 2 * all(x != b for x in range(-9, 9, 2)) + (a if MODE == 'fast' else b)",
    "sum(x * y for x, y in zip(GRID[3], RAGGED[2])) + sum(at * x for at, x in enumerate(reversed([a, b, 1])))",
    "sum([x for x in range(a % 50) for y in range(2) if x % 3]) + (a in range(-6, 30, 3)) + (c := a + 1) * c",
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
    best = -math.inf
    for x in range(abs(a) % 40, -1, -1):
        best = max(best, x * b % 17)
        if x == 6:
            break
    else:
        return int(best)
    return -int(best)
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
        ("return int(math.log(a))", "log has no finite result"),
        ("return max(x for x in range(a))", "ValueError"),
        ("return int((a + 2**53 + 1) / 3)", "OverflowError: a number past 53 bits"),
        ("return a + 2**53 + 1 == float(a + 2**53 + 1)", "OverflowError: a number past 53 bits"),
        ("return int((2**53 - 1 if a == 0 else 0.5) + 2)", "OverflowError: a number past 53 bits"),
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
        ("print(a)", r"print\(\) works only with `backend: reference`"),
        ("GRID[0][0] = a", "constants.*node.memory"),
        ("c = [a]; c *= 2", "count in a bitboard or in node.memory"),
        ("c = [1]; c[0] += 5", "constants.*node.memory"),
        ("c = [a]; c.append(b)", "cannot compile the method append"),
        ("return spread(q * 2 for q in (1, 2, 3))", "directly inside sum, min, max"),
        ("c = squares(a)", "directly after the `in`"),
        ("yield a", "`yield`; return a bitboard"),
        ("return (a & 1) is True", "use == or !="),
        ("if a:\n    c = 1\nreturn c", "'c' may have no value here; set it first"),
        ("return Same(a) == Same(b)", r"Same\(\) cannot be compiled"),
        ("return CENTRE[0]", "a set has no order"),
        ("return ~FLAG", r"convert it with int\(\)"),
        ("return COUNTS[a]", r"convert it with dict\(\)"),
        ("return cached(a)", "remove its decorator"),
        ("return int(sum(x / 3 for x in GRID[1]))", r"add them with `\+=`"),
        ("return int(a / 2 // 3)", r"round with int\(\)"),
        ("return a in [0.5, 1]", "take integers"),
        ("return max(GRID[1], default=a)", "only a constant for `default`"),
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


def counted(folder, source):
    found = Searcher(depth=1, plugin=write_plugin(folder, source)).search(chess.Board(ONE_MOVE))
    return found.plugin_n


@pytest.mark.parametrize("gap", ["\f\n" * 3, "# \u2028\u2028\u2028\n", "# \x1c\x85\v\n"])
def test_only_a_line_break_ends_a_line(tmp_path, gap):
    functions = "def _other(node, move):\n    node.counters.n = 1\n    return 0\n"
    functions += "def order(node, move):\n    node.counters.n = 2\n    return 0\n"
    assert counted(tmp_path, f"COUNTERS = 'n'\n{gap}{functions}") == 2


def test_the_left_of_a_mask_is_worked_out_first(tmp_path):
    source = """
        COUNTERS = "n"
        MEMORY = 1
        def bump(node):
            node.memory[0] = 6
            return 7
        def order(node, move):
            node.counters.n = bump(node) & node.memory[0]
            return 0
    """
    assert counted(tmp_path, source) == 6


def test_a_hook_that_is_called_as_a_helper_gives_its_own_result(tmp_path):
    source = """
        COUNTERS = "n"
        def reduce(node, move):
            return 2**70 if node.ply == 0 else 0
        def order(node, move):
            node.counters.n = reduce(node, move) >> 68
            return 0
    """
    assert counted(tmp_path, source) == 4


def test_helpers_of_helpers_are_not_copied_along_every_path(tmp_path):
    """There are 3**12 paths, so code for each would never be finished."""
    source = "COUNTERS = 'n'\ndef h12(x):\n    return x % 7\n"
    source += "".join(f"def h{n}(x):\n    return h{n + 1}(x) + h{n + 1}(x + 1) ^ h{n + 1}(x + 2)\n" for n in range(12))
    names = {}
    exec(source, names)
    source += "def order(node, move):\n    node.counters.n = h0(move.to_square)\n    return 0\n"
    assert counted(tmp_path, source) == names["h0"](chess.G2)


@pytest.mark.parametrize(
    "damage", [lambda code: b"", lambda code: code[: len(code) // 2], lambda code: code[:99] + bytes(len(code) - 99)]
)
def test_a_damaged_file_in_the_cache_is_compiled_again(tmp_path, monkeypatch, damage):
    monkeypatch.setattr("engine.plugins.native.CACHE", tmp_path)
    source = "COUNTERS = 'n'\ndef order(node, move):\n    node.counters.n = move.to_square\n    return 0\n"
    counted(tmp_path, source)
    (path,) = tmp_path.glob("*.o")
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    assert counted(tmp_path, source + "# The same code.") == chess.G2 and path.read_bytes() == whole
