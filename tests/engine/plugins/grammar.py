"""Random plug-ins, drawn from all of the language that compiles, and now and then from just outside it.

In a rule, `<I>` is an integer or a truth value, `<F>` any number, `<P>` a pair of integers, `<T>` a table of integers,
`<S>` and `<Z>` what a loop takes integers and pairs from, and `<i>` and `<f>` are variables. A rule whose name
starts with `odd` holds code that Python runs, and the compiler must refuse unless it gives the same result.
"""

import random
import re
import textwrap

TOP = """
import collections, dataclasses, enum, functools, math
from typing import NamedTuple
import chess
import numpy as np
from engine.plugins import Move, distance, popcount, squares

PARAMS = {"one": 1, "big": -123456789012345}
COUNTERS = ("low", "middle", "high", "tally")
MEMORY = 5
ROW, LONG, EMPTY, SPAN = [<n>, <n>, <n>], (<n>, <n>, <k>, <k>, True), [], range(<k>, 9, 2)
RAGGED, STEPS, PAIR = [[], [<n>], (<k>, <k>, <n>)], ((1, <k>), (<k>, 1), (0, <n>)), (<k>, <n>)
MIXED, REALS, BOTH = [<k>, <r>, <k>], (<r>, <r>, <r>, <r>, <r>), (<k>, <r>)
DICT, RUN, KEYED = {<k>: <n>, <k>: <k>, 7: 1}, {1: 100, 2: 300, 3: <n>}, {(0, 1): <n>, (<k>, <k>): 5}
SET, SETS = {<k>, <k>, <n>, 64}, [frozenset({1, <k>}), frozenset()]
ARRAY = np.array([[<k>, 100, <k>], [<k>, <k>, -100]], np.int8)
CUBE, HALVES = np.arange(8).reshape(2, 2, 2), np.array([<r>, <r>])
MODE, NAMED, MASK = "fast", {"pawn": <n>, "table": ROW}, 2**64 - 1

class Weight(NamedTuple):
    early: int
    late: float = 0.25

@dataclasses.dataclass
class Settings:
    bonus: int
    table: list

WEIGHTS, SETTINGS = [Weight(<k>, <r>), Weight(<n>)], Settings(<n>, [<k>, <k>])

def bump(node, by=1):
    node.memory[0] = (node.memory[0] * 3 + by) % 1009
    node.counters.tally += 1
    return node.memory[0]

def total(first, *rest, scale=<k>):
    for own in rest:
        first = first * 2 + own
    return first * scale

def adder(step):
    def add(number):
        return number + step
    return add

def twice(function):
    def both(number):
        return function(function(number))
    return both

@twice
def doubled(number):
    return 2 * number + 1

def apply(function, number):
    return function(number)

plus, USED = adder(<n>), bump
"""
ODD_TOP = """
class Same(NamedTuple):
    a: int
    b: int
    def __eq__(self, other):
        return True
    def __bool__(self):
        return False

class Sly(int):
    def __add__(self, other):
        return 7

class Turned(tuple):
    def __getitem__(self, at):
        return 9

class Counting:
    calls = 0
    @property
    def next(self):
        Counting.calls += 1
        return Counting.calls

FLAG, SLY, TURNED, COUNTING = enum.IntFlag("Flag", "A B").A, Sly(1), Turned((1, 2)), Counting()
LAZY, NAN, HELD = collections.defaultdict(int, {1: 2}), math.nan, Settings(np.int8(100), np.array([100], np.int8))

def spread(items):
    return max(items, default=0) - min(items, default=0)

def grow(items):
    items.append(1)
    return 5

def sometimes(number):
    if number == 0:
        result = 5
    return result

def evens(limit):
    yield from range(0, limit, 2)
"""
HOOK = """
def digest(number):
    return int(math.fmod(number * 2.0**58, 2.0**61)) + int(number > 0) if abs(number) < 1e200 else number == number

def order(node, move):
    which, (a, b, x) = node.memory[4] // len(CASES), CASES[node.memory[4] % len(CASES)]
    node.memory[4] += 1
    for at in range(4):
        node.memory[at] = at
    a, b, c, p, x, y = program(which, node, move, a, b, x)
    result = (a * 3 + b * 5 + c * 7 + p[0] - p[1] & 2**100 - 1) ^ digest(x) ^ digest(y) << 1
    for at in range(4):
        result ^= node.memory[at] >> at
    node.counters.low, node.counters.middle = result % 2**43, result >> 43 & 2**43 - 1
    node.counters.high = result >> 86
    return 0
"""
CASES = 6
_FUNCTION = "def {name}(node, move, a, b, x):\n    c, y, p, fuel = b, x, (a, 1), 5\n{body}\n    return {result}"
_STATE = "a, b, c, p, x, y"
_OF_BITBOARDS = "lsb msb popcount flip_vertical flip_horizontal flip_diagonal rotate_90 shift_up shift_2_left"
_OF_SQUARES = "square square_distance square_manhattan_distance square_knight_distance between ray"


def _rules(text):
    return [rule.strip(" ") for rule in re.split(r" ; |\n", text.strip())]


LEAVES = {
    "k": [str(number) for number in range(-3, 9)],
    "n": ["<k>"] * 9 + _rules("63 ; 64 ; 100 ; -1000 ; 12345 ; True ; False ; <large>"),
    "large": _rules("2**31 ; 2**53 ; (2**53 + 1) ; (-2**53 - 1) ; 2**63 ; -2**63 ; chess.BB_ALL ; 2**64 ; 2**126"),
    "r": _rules("0.0 ; -0.0 ; 0.1 ; 0.5 ; -1.5 ; 2.5 ; 1.0 ; 3.0 ; 0.3 ; -7.75 ; 1e-3 ; 1e9"),
    "i": ["a", "b", "c"],
    "f": ["x", "y"],
    "I": ["<i>"] * 6 + _rules("<n> ; <n> ; <k> ; bump(node) ; node.memory[0] ; p[0] ; <fact>"),
    "fact": _rules("""
        node.turn ; node.in_check ; node.ply ; move.to_square ; move.promotion ; node.params.one ; node.counters.tally
        NAMED["pawn"] ; SETTINGS.bonus ; PAIR[1] ; WEIGHTS[1].early ; (MODE == "fast") ; (MODE != "fast") ; BOTH[0]
        (move == node.last_move) ; (not node.last_move) ; node.is_capture(move) ; len(node.memory) ; node.params.big
    """),
    "F": _rules("<f> ; <f> ; <f> ; <r> ; <r> ; <i> ; <k> ; <real>"),
    "real": _rules("math.pi ; BOTH[1] ; math.inf ; float('-inf') ; 1e308 ; 2.0**53 ; 9007199254740991 ; 5e-324"),
    "P": _rules("p ; p ; PAIR ; (<i>, <k>)"),
    "T": _rules("ROW ; LONG ; SPAN ; NAMED['table'] ; SETTINGS.table ; [<k>, <n>] ; (<i>, <i>, 3) ; [<i>] ; p"),
    "S": _rules("<T> ; range(<k>) ; DICT ; SET"),
    "Z": _rules("STEPS ; DICT.items() ; KEYED"),
    "line": _rules("<i> = <I> ; <i> += <I> ; <f> = <F>"),
    "op": _rules("+ ; - ; * ; & ; | ; ^ ; + ; -"),
    "fop": _rules("+ ; - ; *"),
    "cmp": _rules("< ; <= ; == ; != ; > ; >="),
    "extreme": ["min", "max"],
    "in": ["in", "not in"],
    "of_bitboard": _OF_BITBOARDS.split(),
    "of_squares": _OF_SQUARES.split(),
    "v": ["a", "c", "c"],
}
RULES = {
    "I": _rules("""
        (<I> <op> <I>) ; (<I> <op> <I>) ; (<I> <op> <I>) ; (<I> // <D>) ; (<I> % <D>) ; (-<I>) ; (~(<I> + 0)) ; (+<I>)
        (<I> << <count>) ; (<I> >> <count>) ; ((<I> % 19 - 9) ** (<I> % 12)) ; pow(<I>, <k>) ; abs(<I>) ; (not <C>)
        ((<I> * 0x9E3779B97F4A7C15 * <I> <op> <I>) <mask>) ; (bump(node) <op> node.memory[0]) ; <C> ; <C> ; bool(<C>)
        (<I> and <I>) ; (<I> or <I> or <I>) ; (<I> if <C> else <I>) ; <extreme>(<I>, <I>) ; <extreme>(<I>, <I>, <I>)
        int(<F>) ; round(<F>) ; math.floor(<F>) ; math.ceil(<F>) ; math.trunc(<F>) ; (<I>).bit_count()
        (<I>).bit_length() ; bin(<I>).count("1") ; popcount(<I>) ; distance(<square>, <square>) ; (b := <I>)
        chess.<of_bitboard>(<bitboard>) ; chess.<of_squares>(<square>, <square>) ; chess.square_mirror(<I>)
        <T>[<index>] ; <P>[<index>] ; len(<T>) ; len(DICT) ; len(SETS[<I> & 1]) ; RUN[<I> % 3 + 1] ; DICT[<index>]
        DICT.get(<I>, <I>) ; RUN.get(<I>, 0) ; KEYED.get(<P>, -1) ; {0: <k>, 1: <n>, True: 4}[<I> & 1]
        int(ARRAY[<I> % 2, <index>]) ; int(ARRAY[<I> % 2][<I> % 3]) ; int(CUBE[<I> % 2, 1, <I> % 2])
        WEIGHTS[<index>].early ; Weight(late=<F>, early=<I>).early ; node.memory[<I> % 4] ; node.memory[<I> % 7 - 7]
        sum(<S>) ; sum(<items>) ; sum([<items>]) ; <extreme>(<S>) ; <extreme>((<items>), default=<k>)
        <extreme>([<items>], default=-1) ; bump(node, <I>) ; bump(by=<I>, node=node) ; total(<I>, <I>, <I>)
        total(<I>, scale=<I>) ; plus(<I>) ; doubled(<I>) ; apply(abs, <I>) ; apply(plus, <I>) ; <helper>
        node.piece_type_at(<square>) ; node.king(<C>) ; node.pieces(<I> % 6 + 1, not <I>) ; <board>
    """),
    "board": _rules("""
        node.phase ; node.occupied ; node.occupied_co[<C>] ; node.color_at(<square>) ; node.piece_at(<square>).color
        node.piece_at(<square>)[0] ; (not node.piece_at(<square>)) ; node.attackers(<C>, <square>)
        node.is_attacked_by(<C>, <square>) ; node.has_kingside_castling_rights(<I>) ; node.move_count(<I> % 3)
        node.has_queenside_castling_rights(<C>) ; (node.piece_at(<square>) == (chess.QUEEN, <C>)) ; node.move_count(<C>)
    """),
    "C": _rules("""
        (<I> <cmp> <I>) ; (<I> <cmp> <I>) ; (<F> <cmp> <F>) ; (<I> <cmp> <F> <cmp> <I>) ; (<I> <in> <S>)
        (<I> <in> {<I>, 2}) ; (<P> <in> <Z>) ; (<P> == <P>) ; (<P> != <P>) ; (not <F>) ; (not <T>) ; (<C> and <C>)
        (not (<F> or <T> and <I>)) ; any(<items>) ; all(<items>) ; any([<items>]) ; all([<items>]) ; any(<S>)
        (Move(<I>, <I>, 0) != move) ; bool(Move(<I>, <I>, 0)) ; (<I> <in> range(<I>, <I>, <D>))
    """),
    "F": _rules("""
        (<F> <fop> <F>) ; (<F> <fop> <F>) ; (<F> <fop> <I>) ; (<F> / (<F> or 3)) ; (<I> / <D>) ; (<F> / <F>) ; (-<F>)
        (abs(<F>) ** <r>) ; (<F> ** <k>) ; (2.0 ** <F>) ; abs(<F>) ; float(<F>) ; <extreme>(<F>, <F>) ; <I>
        (<F> if <C> else <F>) ; (<F> or <F>) ; (<F> and <F>) ; MIXED[<index>] ; REALS[<I> % 5] ; BOTH[<I> & 1]
        float(HALVES[<I> % 2]) ; WEIGHTS[<I> & 1].late ; <extreme>(<F> for <v> in <S>) ; <extreme>(MIXED)
        math.sqrt(abs(<F>)) ; math.log(<F>) ; math.log2(1 + abs(<F>)) ; math.log10(1 + abs(<F>)) ; math.fabs(<F>)
        math.exp(-abs(<F>)) ; math.tanh(<F>) ; math.pow(10, <F> / 9) ; math.fmod(<F>, <F> or 2) ; total(<F>, <F>)
        (<F>, <F>)[<I> & 1] ; DICT.get(<I>, <F>) ; doubled(<F>)
    """),
    "D": _rules("(<I> or 7) ; (<I> or -3) ; 8 ; -8 ; 3 ; 1 ; -1 ; <I>"),
    "count": _rules("<I> % 9 ; (<I> & 31) ; (<I> & 63) ; (<I> % 140 - 2) ; 3"),
    "mask": _rules("& MASK ; & chess.BB_ALL ; % 2**64 ; & (1 << 12) - 1 ; % 4096 ; & -1 ; % 1000"),
    "square": ["<I> & 63"] * 7 + ["<I>"],
    "bitboard": ["<I> & MASK"] * 3 + ["<I>"],
    "index": _rules("<I> & 1 ; <I> % 2 - 1 ; <I> % 4 - 2 ; -1 ; 0 ; <I> % 2 ; <I> % 9 - 4"),
    "P": _rules("(<I>, <I>) ; divmod(<I>, <D>) ; STEPS[<index>] ; (<P> if <C> else <P>) ; (<P> or p)"),
    "T": _rules("RAGGED[<I> % 3] ; (ROW if <C> else LONG) ; (<I>, <I>) ; [<I>, <I>, <I>] ; (EMPTY or ROW) ; <P>"),
    "S": _rules("""
        <T> ; <range> ; <range> ; reversed(<range>) ; reversed(<T>) ; reversed(DICT) ; DICT.keys() ; RUN.values()
        squares(<I> & 0x8100000000000F0F) ; squares(~0x7FFFFFFFFFFFFFF0 & <I>) ; SETS[<I> & 1] ; node.memory
        chess.scan_forward(<I> % 200) ; chess.scan_reversed(<I> & 0x8000000000000013) ; EMPTY
    """),
    "range": _rules("range(<I> % 6) ; range(<k>, <I> % 7) ; range(<I> % 9, <I> % 9 - 4, <k>) ; range(5, <k>, -2)"),
    "Z": _rules("""
        enumerate(<S>) ; enumerate(<S>, <I>) ; enumerate(<S>, start=1) ; zip(<S>, <S>) ; (<P>, <P>) ; reversed(STEPS)
    """),
    "items": _rules("""
        <I> + <v> for <v> in <S> ; <I> for <v> in <S> if <C> ; <I> * a - c for a, c in <Z>
        bump(node, c) for c in <S> if <I> if <C> ; <I> + q for a in range(<k>) for q in <S> if a != q
    """),
    "line": _rules("""
        <i> = <I> ; <i> = <I> ; <i> <op>= <I> ; <i> //= <D> ; <i> %= <D> ; <i> >>= <count> ; <f> = <F> ; <f> = <F>
        <f> <fop>= <F> ; <f> /= <F> or 2 ; p = <P> ; <i>, <i> = <P> ; <i>, <i> = <I>, <I> ; <i> = <i> = <I>
        <i>: int = <I> ; (<i>, <i>), <f> = <P>, <F> ; [<i>, <f>] = WEIGHTS[<I> & 1]
        <i>, <i>, <i> = RAGGED[<I> % 2 - 1]
        node.memory[<I> % 4] = <I> ; node.memory[bump(node) % 4] <op>= <I> ; node.memory[0] += bump(node) ; <I> ; pass
        <i>, node.memory[<i> & 3] = <P> ; node.counters.tally += <I> % 9 ; assert <C> or <I>, f"a is {a}"
        if <C>:|<block> ; if <C>:|<block>|else:|<block> ; if <F>:|<block>|elif <I>:|<block>
        if <C>:|    return <result>
        if <C> and <C>:|    raise ValueError("no") ; m = node.memory|m[1] -= <I>
        t = RAGGED[<I> % 3] if <C> else LONG|<i> = t[<index>]
        if <C>:|    d = <I>|else:|    d = <I>|<i> += d ; for <i> in <S>:|<loop> ; for <i>, <i> in <Z>:|<loop>
        for <i> in <S>:|<loop>|else:|<block> ; for <f> in MIXED:|<loop> ; for p in <Z>:|<loop>
        while (fuel := fuel - 1) > 0 and <C>:|<loop>|else:|<block>
        while True:|    fuel -= 1|    if fuel < 0:|        break|<loop>
    """),
    "oddI": _rules("""
        spread(q * 2 for q in (1, 2, <i>)) ; ((<I> & 1) is True) ; (<C> is not False) ; sum(sometimes(q) for q in <S>)
        (Same(<I>, 1) == Same(2, 3)) ; bool(Same(1, <I>)) ; (SLY + <I>) ; TURNED[<I> & 1] ; int(~FLAG) ; SET[0]
        COUNTING.next ; LAZY[<I>] ; (NAN in (NAN, 1.0)) ; ([<I>, 1] == (<I>, 1)) ; ((<I>, 1) < (2, <I>)) ; len(node)
        int(HELD.bonus * 2) ; int(HELD.table[0] * 2) ; sum(evens(<I> % 9)) ; sum(reversed(SET)) ; ROW[0, 1] ; len(move)
        int(<F> // 2) ; int(<F> % 3) ; int(sum(REALS) * 1e9) ; len([q for q in <S>]) ; sum(ROW[1:]) ; node[2]
        isinstance(<C>, bool) ; max(<S>, default=bump(node)) ; sum(<S>, <I>) ; (<I> in ROW in [ROW]) ; DICT.keys()[0]
        (2 ** (<I> % 3 - 1) > 0) ; (2**53 + 1 == float(2**53 + <I> % 2)) ; int((2**60 + <I>) / 3) ; bool(ARRAY)
        int((2**53 - 1 if <C> else 0.5) + <I>) ; int((94906267 if <C> else 0.5) ** 2) ; sum(squares(<I>) and ROW)
        (1 in DICT.items()) ; sum(reversed(squares(<I>))) ; round(<F>, 1) ; int(x=<I>) ; len(range(<I>)) ; (<I> @ 1)
    """),
    "oddline": _rules("""
        l = [1]|l[0] += grow(l)|a = l[0] ; ROW[0] = <I>|a = ROW[0] ; if <C>:|    e = <I>|a = e ; ROW.append(1)
        for e in <S>:|    pass|a = e ; g = (q for q in ROW)|a = sum(g) + sum(g) ; t = ROW|t += [1]|a = len(ROW)
        s = squares(<I>)|a = sum(s) + sum(s) ; a = MASK|if False:|    import math as MASK ; del a ; a, c = DICT
        if False:|    yield ; global MODE|MODE = "slow" ; a = plus(1)|plus = 3 ; SETTINGS.bonus += 1 ; a, c = SET
    """),
    "oddcall": [
        "abs(a) + sum(ROW) + min(a, 1) + len(DICT) + bin(a).count('1') + int(x) + plus(a) + doubled(1) + bump(node)"
        " + sum(q * r for q, r in zip(squares(6), range(3)))"
    ],
    "oddtop": _rules("""
        abs = lambda number: 3 ; def sum(items):|    return 4 ; min, max = max, min ; range = lambda *_: (1, 2, 3)
        def len(items):|    return 1 ; def bin(number):|    return "11" ; squares = chess.scan_reversed ; int = round
        plus, doubled = doubled, plus ; def plus(number):|    return -number ; bump.__defaults__ = (2,)
        doubled = functools.cache(doubled) ; ROW.append(5) ; DICT = collections.OrderedDict(DICT) ; zip = enumerate
        # \f\u2028\x1c\x85 page ; \f|\f|\f|def _skipped(): return 1 ; '''\u2029\v''' ; ROW = np.array(ROW[:2]).tolist()
    """),
}
_DEPTH, _BATCH = 2, 20


def plugin(seed):
    """The source of a file, and how many programs are in it: a batch, or a single odd one, which may be refused.

    Each call of its `order` gives the next of `CASES` to a program, and leaves the result in the counters.
    """
    rng = random.Random(seed)
    odd = ["", "oddI", "oddline", "", "oddI", "oddtop"][seed % 6]
    given = {"helper": "<I>", "result": "<I>"}

    def block(depth, *more):
        lines = [expand("<line>", depth) for _ in range(rng.randint(1, 2))]
        lines.insert(rng.randint(0, len(lines)), expand(rng.choice(more or [""]), 1))
        return textwrap.indent("\n".join(filter(None, lines)), "    ")

    def expand(text, depth):
        def replace(match):
            name = match[1]
            if name in ("block", "loop"):
                exits = ["", "if <C>:|    break", "if <C>:|    continue"] * (name == "loop")
                return block(depth - 1, *exits)
            if name in given:
                return expand(given[name], depth - 1)
            if name in LEAVES and (name not in RULES or depth <= 0 or (name != "line" and rng.random() < 0.3)):
                return expand(rng.choice(LEAVES[name]), 0)
            return expand(rng.choice(RULES[name]), depth - (name in LEAVES or name == "C") * (name != "line"))

        return re.sub(r"<(\w+)>", replace, re.sub(r"(?<=\S)\|(?!=)|(?<=\f)\|", "\n", text))

    def function(name, last=""):
        body = block(_DEPTH) + "\n" + textwrap.indent(expand(last, _DEPTH), "    ")
        return _FUNCTION.format(name=name, body=body, result=expand("<result>", _DEPTH))

    parts = [expand(TOP, 0), ODD_TOP * bool(odd), expand("<oddtop>", 0) * (odd == "oddtop")]
    if not odd:
        parts.append(function("_helper"))
        given["helper"] = "_helper(node, move, <I>, <I>, <F>)"
    given["result"], count = _STATE, 1 if odd else _BATCH
    last = {"oddI": "b = <oddI>", "oddline": "<oddline>", "oddtop": "c = <oddcall>"}.get(odd, "")
    parts += [function(f"_program{at}", last) for at in range(count)]
    parts.append("def program(which, node, move, a, b, x):")
    parts += [f"    if which == {at}:\n        return _program{at}(node, move, a, b, x)" for at in range(count)]
    cases = ", ".join(expand("(<n>, <n>, <r>)", 0) for _ in range(CASES))
    return "\n".join([*parts, "    raise IndexError", f"CASES = [{cases}]", HOOK]), count
