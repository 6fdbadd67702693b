"""Positions to learn from: packed, and as the evaluation counts them. Importing this module compiles it or loads it."""

from typing import Annotated

import numba
import numpy as np

from engine.core.board.attacks import RANK_8
from engine.core.board.exchange import exchange
from engine.core.board.movegen import find_pins, generate
from engine.core.board.position import load_position, piece_on
from engine.core.evaluation.drawish import divisor_for
from engine.core.evaluation.scales import Tally
from engine.core.evaluation.score import mop_up_lead
from engine.core.evaluation.total import positional_lead
from engine.core.jit import entry_point, inlined
from engine.core.jit.intrinsics import bit, clear, lowest, signed, unsigned, without_lowest
from engine.core.jit.records import Array, Bitboard, constant, dtype_of
from engine.core.state import Node, Request
from engine.core.weights import Weights

_MEN = constant(["PNBRQKpnbrqk".find(chr(code)) for code in range(256)], np.int8)
_SPACE, _SLASH, _ZERO, _BLACK = b" /0b"


class Board:
    """The men, turned so that the mover plays up the board."""

    occupied: Bitboard
    men: Annotated[Array[Bitboard], 2]
    """Four bits for each occupied square, from the lowest: the piece, plus 6 if it is the opponent's."""


class Reading:
    """Of a FEN. It starts zeroed."""

    board: Board
    rights: int
    """A hash of the side to move, the castling rights and the en passant square."""
    is_black: int
    is_sound: int
    is_quiet: int


class Sample:
    """From the side to move. It starts zeroed."""

    phase: int
    mop_up: int
    our_divisor: int
    their_divisor: int
    squares: Annotated[Array[Annotated[Array[Annotated[int, np.int16]], 64]], 6]
    """Our men less theirs, each on its square as a table lists it."""
    ours: Tally
    theirs: Tally


@inlined
def _is_quiet(node: Node) -> bool:
    """Not in check, and no capture or promotion wins material."""
    find_pins(node)
    node.count = 0
    generate(node, node.position.them, node.position.them | RANK_8)
    gains = 0
    for index in range(node.count):
        gains += exchange(node.position, signed(node.moves[index]), signed(0), signed(1))
    return not (gains or node.position.checkers)


@inlined
def _put(request: Request, man: int, square: int) -> None:
    request.pieces[man % 6] |= bit(square)
    if man // 6 == request.black:
        request.us |= bit(square)
    else:
        request.them |= bit(square)


@inlined
def _parse(text: Array[int], start: int, end: int, request: Request, reading: Reading) -> bool:
    """No term depends on castling or en passant, so the request has neither. False unless there are 64 squares."""
    while start < end and text[start] == _SPACE:
        start += 1
    gap = start
    while gap < end and text[gap] != _SPACE:
        gap += 1
    clear(request)
    request.black = reading.is_black = gap + 1 < end and text[gap + 1] == _BLACK
    spaces = cell = 0
    for at in range(gap, end):
        spaces += text[at] == _SPACE
        if spaces <= 3:
            reading.rights = (reading.rights * 131 + signed(text[at])) % 65521
    for at in range(start, gap):
        letter = signed(text[at])
        if _MEN[letter] >= 0 and cell < 64:
            _put(request, signed(_MEN[letter]), cell ^ 56)
            cell += 1
        elif 1 <= letter - _ZERO <= 8:
            cell += letter - _ZERO
        elif letter != _SLASH:
            return False
    return cell == 64


def _arrays_of(*kinds: type) -> list[object]:
    return [numba.from_dtype(dtype_of(kind))[::1] for kind in kinds]


@entry_point(*_arrays_of(Weights, Node, Request, Reading, int), numba.types.Array(numba.uint8, 1, "C", readonly=True))
def read_fens(
    weights: Array[Weights],
    nodes: Array[Node],
    requests: Array[Request],
    readings: Array[Reading],
    starts: Array[int],
    text: Array[int],
) -> None:
    """Fill a reading for the FEN from each start to the next. The node and the request are room to work in."""
    position = nodes[0].position
    for at in range(len(readings)):
        reading = readings[at]
        is_whole = _parse(text, starts[at], starts[at + 1], requests[0], reading)
        reading.is_sound = is_whole and load_position(weights[0], requests[0], position)
        if not reading.is_sound:
            continue
        reading.is_quiet = _is_quiet(nodes[0])
        reading.board.occupied = men = position.us | position.them
        count = 0
        while men:
            man = piece_on(position, lowest(men)) + 6 * (signed(position.them >> lowest(men)) & 1)
            reading.board.men[count // 16] |= unsigned(man) << unsigned(count % 16 * 4)
            men, count = without_lowest(men), count + 1


@entry_point(*_arrays_of(Weights, Node, Request, Board, Sample))
def take_samples(
    weights: Array[Weights], nodes: Array[Node], requests: Array[Request], boards: Array[Board], samples: Array[Sample]
) -> None:
    """Fill a sample for each sound board. The weights give the phase."""
    position = nodes[0].position
    for at in range(len(boards)):
        sample, men, count = samples[at], boards[at].occupied, 0
        clear(requests[0])
        while men:
            man, square = signed(boards[at].men[count // 16] >> unsigned(count % 16 * 4)) & 15, lowest(men)
            _put(requests[0], man, square)
            sample.squares[man % 6][square ^ 56 * (man < 6)] += 1 if man < 6 else -1
            men, count = without_lowest(men), count + 1
        load_position(weights[0], requests[0], position)
        sample.phase, sample.mop_up = position.phase, mop_up_lead(position)
        sample.our_divisor = divisor_for(position, position.us)
        sample.their_divisor = divisor_for(position, position.them)
        positional_lead(sample.ours, sample.theirs, position)
