"""Moves and positions.

A position is always seen from the side to move: `make_move` turns the board over. So no code asks
whose turn it is, Black's squares ascend from a8 as the base order wants, and a position and its colour
mirror are the same thing to the search.
"""

import hashlib

import numpy as np

from engine.constants import MIXER
from engine.core.board.attacks import (
    BISHOP,
    EMPTY,
    KING,
    KING_ATTACKS,
    KNIGHT,
    PAWN,
    PAWN_ATTACKS,
    QUEEN,
    RANK_1,
    RANK_6,
    RANK_8,
    ROOK,
    attackers,
    bitboard,
)
from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import bit, flip, lowest, popcount, signed, without_lowest
from engine.core.jit.records import Array, Bitboard, constant
from engine.core.state import Position, Request
from engine.core.weights import Weights

# A move's bits: from (6), to (6), promotion (3), the moving piece (3), and a flag for root moves.
NO_MOVE = 0
TO_SHIFT, PROMOTION_SHIFT, PIECE_SHIFT = 6, 12, 15
FROM_TO = (1 << PROMOTION_SHIFT) - 1
IDENTITY = (1 << PIECE_SHIFT) - 1
DRAWS = 1 << 18
NULL_MOVE = 1 << 19
OTHER_VIEW = 56 | 56 << TO_SHIFT

# From a hash, not a random generator, so that no library update can change a count.
_RANDOM = np.frombuffer(hashlib.shake_128(b"plyground").digest(8 * 769), "<u8")
_PIECE_KEYS: Array[Array[Array[Bitboard]]] = constant(_RANDOM[:768].reshape(2, 6, 64), np.uint64)
_SIDE_KEY = bitboard(int(_RANDOM[768]))


@inlined
def encode(piece: int, origin: int, target: int) -> int:
    return origin | target << TO_SHIFT | piece << PIECE_SHIFT


@inlined
def origin_of(move: int) -> int:
    return move & 63


@inlined
def target_of(move: int) -> int:
    return move >> TO_SHIFT & 63


@inlined
def promotion_of(move: int) -> int:
    """The new piece, or 0."""
    return move >> PROMOTION_SHIFT & 7


@inlined
def piece_of(move: int) -> int:
    return move >> PIECE_SHIFT & 7


@inlined
def fixed_view(position: Position, move: int) -> int:
    """(from, to, promotion) in squares that do not turn with the board. It is its own inverse."""
    return (move & IDENTITY) ^ OTHER_VIEW * position.side


@inlined
def piece_on(position: Position, square: int) -> int:
    """The kind of piece on a square. An empty square gives `PAWN`, the victim of en passant."""
    pieces = position.pieces
    ones = (pieces[KNIGHT] | pieces[ROOK] | pieces[KING]) >> square
    twos = (pieces[BISHOP] | pieces[ROOK]) >> square
    fours = (pieces[QUEEN] | pieces[KING]) >> square
    return signed(ones) & 1 | (signed(twos) & 1) << 1 | (signed(fours) & 1) << 2


@inlined
def is_capture(position: Position, move: int) -> bool:
    victims = position.them | position.passant if piece_of(move) == PAWN else position.them
    return bool(victims & bit(target_of(move)))


@inlined
def is_quiet(position: Position, move: int) -> bool:
    """Neither a capture nor a promotion."""
    return not (is_capture(position, move) or promotion_of(move))


@inlined
def is_castling(position: Position, move: int) -> bool:
    """As in UCI, the king moves two squares, or in Chess960 onto its own rook."""
    return piece_of(move) == KING and (
        abs(target_of(move) - origin_of(move)) == 2 or bool(position.us & bit(target_of(move)))
    )


@inlined
def landings(king: int, toward: int) -> tuple[int, int]:
    """Where the king and the rook stand after castling."""
    return (6, 5) if toward > king else (2, 3)


@inlined
def castling_rook(position: Position, move: int) -> int:
    """Its square before the move."""
    target = target_of(move)
    return target if position.us & bit(target) else 7 if target > origin_of(move) else 0


@inlined
def find_checkers(position: Position) -> Bitboard:
    return attackers(position, lowest(position.pieces[KING] & position.us), position.us | position.them)


@inlined
def make_move(weights: Weights, position: Position, move: int, child: Position) -> None:
    """Write the position after a legal move into `child`, seen from the side that replies."""
    origin, target, piece = origin_of(move), target_of(move), piece_of(move)
    placed = max(piece, promotion_of(move))
    side, us, them, score, key = position.side & 1, position.us, position.them, position.score, position.key
    castling = position.castling & ~(bit(origin) | bit(target))
    passant, taken = EMPTY, them & bit(target)
    for kind in range(6):
        child.pieces[kind] = flip(position.pieces[kind])

    if piece == PAWN:
        if bit(target) & position.passant:
            taken = bit(target) >> 8
        elif target - origin == 16 and PAWN_ATTACKS[(origin + 8) & 63] & position.pieces[PAWN] & them:
            passant = bit(origin + 8)
    elif piece == KING:
        castling &= ~RANK_1
        if is_castling(position, move):
            corner = castling_rook(position, move)
            target, beside = landings(origin, target)
            us ^= bit(corner) ^ bit(beside)
            child.pieces[ROOK] ^= flip(bit(corner) ^ bit(beside))
            score += weights.squares[ROOK][beside] - weights.squares[ROOK][corner]
            key ^= _PIECE_KEYS[side][ROOK][corner] ^ _PIECE_KEYS[side][ROOK][beside]

    us ^= bit(origin) ^ bit(target)
    score += weights.squares[placed][target] - weights.squares[piece][origin]
    key ^= _SIDE_KEY ^ _PIECE_KEYS[side][piece][origin] ^ _PIECE_KEYS[side][placed][target]
    phase = position.phase + weights.phase[placed] - weights.phase[piece]

    if taken:
        victim, their_square = piece_on(position, lowest(taken)), lowest(taken) ^ 56
        them ^= taken
        child.pieces[victim] ^= bit(their_square)
        score += weights.squares[victim][their_square]
        key ^= _PIECE_KEYS[side ^ 1][victim][their_square]
        phase -= weights.phase[victim]

    child.pieces[piece] ^= bit(origin ^ 56)
    child.pieces[placed] ^= bit(target ^ 56)
    child.us, child.them = flip(them), flip(us)
    child.castling, child.passant = flip(castling), flip(passant)
    child.key, child.score, child.phase, child.side = key, -score, phase, side ^ 1
    child.checkers = find_checkers(child)


@inlined
def pass_turn(position: Position, child: Position) -> None:
    """Like `make_move`, for a side that is not in check and does not move."""
    for kind in range(6):
        child.pieces[kind] = flip(position.pieces[kind])
    child.us, child.them = flip(position.them), flip(position.us)
    child.castling, child.passant, child.checkers = flip(position.castling), EMPTY, EMPTY
    child.key, child.score = position.key ^ _SIDE_KEY, -position.score
    child.phase, child.side = position.phase, position.side ^ 1


@inlined
def take_back(position: Position, move: int, earlier: Position) -> None:
    """The key and the kinds of pieces before a reversible move of the side that waits. The two may be one record."""
    pass_turn(position, earlier)
    origin, target = origin_of(move), target_of(move)
    piece, side = piece_on(earlier, target), earlier.side & 1
    earlier.pieces[piece] ^= bit(origin) ^ bit(target)
    earlier.key ^= _PIECE_KEYS[side][piece][origin] ^ _PIECE_KEYS[side][piece][target]


@inlined
def _facing(squares: Bitboard, turned: int) -> Bitboard:
    return flip(squares) if turned else squares


@compiled
def _place(request: Request, position: Position, swap: int) -> None:
    turned = request.black ^ swap
    for kind in range(6):
        position.pieces[kind] = _facing(request.pieces[kind], turned)
    position.us = _facing(request.them if swap else request.us, turned)
    position.them = _facing(request.us if swap else request.them, turned)


@compiled
def load_position(weights: Weights, request: Request, position: Position) -> bool:
    """Set up the requested position. False if it is one that unchecked indexing could not survive."""
    kings = request.pieces[KING]
    if popcount(kings & request.us) != 1 or popcount(kings & request.them) != 1:
        return False
    if popcount(request.us) > 16 or popcount(request.them) > 16 or request.pieces[PAWN] & (RANK_1 | RANK_8):
        return False
    _place(request, position, signed(1))
    if find_checkers(position) or KING_ATTACKS[lowest(kings)] & kings:
        return False
    _place(request, position, signed(0))
    pawns, occupied = position.pieces[PAWN], position.us | position.them
    passant = _facing(request.passant, request.black)
    if passant & ~(RANK_6 & ~occupied & (pawns & position.them) << 8):
        return False
    capturable = passant and flip(PAWN_ATTACKS[lowest(passant) ^ 56]) & pawns & position.us
    position.passant = passant if capturable else EMPTY
    position.castling = _facing(request.castling, request.black)
    position.checkers = find_checkers(position)
    position.side = request.side
    position.key = _SIDE_KEY if request.side else EMPTY
    position.score = position.phase = 0
    while occupied:
        square = lowest(occupied)
        occupied = without_lowest(occupied)
        piece, theirs = piece_on(position, square), signed(position.them >> square) & 1
        square ^= 56 * theirs
        position.score += (1 - 2 * theirs) * weights.squares[piece][square]
        position.key ^= _PIECE_KEYS[request.side ^ theirs][piece][square]
        position.phase += weights.phase[piece]
    return True


_MIXER = bitboard(MIXER)


@inlined
def mix(value: Bitboard) -> Bitboard:
    """Spread a few set bits over a whole key."""
    value = (value ^ value >> 32) * _MIXER
    return (value ^ value >> 29) * _MIXER


@inlined
def full_key(position: Position) -> Bitboard:
    """The key with castling rights and the en passant square."""
    return position.key ^ mix(position.castling | position.passant)
