"""FEN, UCI and SAN as ASCII bytes. python-chess takes longer over these than a shallow search takes.

Each writer puts its text at `text[at:]` and returns the next free index.
"""

import numpy as np

from engine.core.board.attacks import BETWEEN, KING, PAWN, QUEEN, RAY_THROUGH, ROOK
from engine.core.board.movegen import is_checkmate, passant_pawns
from engine.core.board.position import is_capture, is_castling, origin_of, piece_of, piece_on, promotion_of, target_of
from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import bit, lowest, signed
from engine.core.jit.records import Array, constant
from engine.core.state import Node, Position

Text = Array[int]

_LETTERS: Text = constant(list(b"PNBRQKpnbrqk"), np.uint8)
_CASTLES: Text = constant(list(b"O-O-O"), np.uint8)
_FILE_A, _ZERO, _SLASH, _DASH, _WHITE, _BLACK, _TAKES, _BECOMES, _CHECK, _MATE, _SPACE = b"a0/-wbx=+# "


@inlined
def put(text: Text, at: int, byte: int) -> int:
    text[at] = byte
    return at + 1


@compiled
def put_number(text: Text, at: int, number: int) -> int:
    unit = 1
    while unit <= number // 10:
        unit *= 10
    while unit:
        at = put(text, at, _ZERO + number // unit % 10)
        unit //= 10
    return at


@inlined
def _put_square(text: Text, at: int, square: int) -> int:
    text[at], text[at + 1] = _FILE_A + (square & 7), _ZERO + 1 + (square >> 3)
    return at + 2


@compiled
def _put_rights(text: Text, at: int, position: Position, black: int) -> int:
    """As X-FEN has them: a rook is named by its file only if another stands farther from the king."""
    for color in range(2):
        own, rank = (position.us, 0) if color == black else (position.them, 56)
        king = lowest(position.pieces[KING] & own)
        for square in range(rank + 7, rank - 1, -1):
            if position.castling & bit(square):
                beyond = RAY_THROUGH[king][square] & ~(BETWEEN[king][square] | bit(square))
                letter = _LETTERS[6 * color + (KING if square > king else QUEEN)]
                text[at] = (
                    _FILE_A - 32 * (1 - color) + square - rank if beyond & position.pieces[ROOK] & own else letter
                )
                at += 1
    return at


@compiled
def put_position(text: Text, at: int, node: Node, black: int) -> int:
    """A FEN's first four fields. The en passant square shows only if the capture is legal."""
    position, view = node.position, 56 * black
    for rank in range(7, -1, -1):
        empty = 0
        for file in range(8):
            square = (8 * rank + file) ^ view
            if not (position.us | position.them) & bit(square):
                empty += 1
                continue
            if empty:
                at, empty = put(text, at, _ZERO + empty), 0
            text[at] = _LETTERS[piece_on(position, square) + 6 * ((signed(position.them >> square) & 1) ^ black)]
            at += 1
        if empty:
            at = put(text, at, _ZERO + empty)
        at = put(text, at, _SLASH if rank else _SPACE)
    text[at], text[at + 1] = _BLACK if black else _WHITE, _SPACE
    at += 2
    at = _put_rights(text, at, position, black) if position.castling else put(text, at, signed(_DASH))
    at = put(text, at, signed(_SPACE))
    if position.passant and passant_pawns(node):
        return _put_square(text, at, lowest(position.passant) ^ view)
    return put(text, at, signed(_DASH))


@inlined
def put_uci(text: Text, at: int, move: int, black: int) -> int:
    at = _put_square(text, _put_square(text, at, origin_of(move) ^ 56 * black), target_of(move) ^ 56 * black)
    text[at] = _LETTERS[6 + promotion_of(move)]
    return at + (promotion_of(move) != 0)


@compiled
def put_san(text: Text, at: int, node: Node, move: int, child: Node, black: int) -> int:
    """`node` has its moves listed, and `child` is the position after the move."""
    piece, origin, target = piece_of(move), origin_of(move) ^ 56 * black, target_of(move) ^ 56 * black
    if is_castling(node.position, move):
        for index in range(3 if target > origin else 5):
            at = put(text, at, signed(_CASTLES[index]))
    else:
        takes = is_capture(node.position, move)
        rival = same_file = same_rank = False
        for index in range(node.count if piece != PAWN else 0):
            other = signed(node.moves[index])
            if other != move and piece_of(other) == piece and target_of(other) == target_of(move):
                apart = origin_of(other ^ move)
                rival, same_file, same_rank = True, same_file or apart & 7 == 0, same_rank or apart < 8
        if piece != PAWN:
            at = put(text, at, signed(_LETTERS[piece]))
        if (piece == PAWN and takes) or (rival and (same_rank or not same_file)):
            at = put(text, at, _FILE_A + (origin & 7))
        if same_file:
            at = put(text, at, _ZERO + 1 + (origin >> 3))
        at = _put_square(text, put(text, at, signed(_TAKES)) if takes else at, target)
        if promotion_of(move):
            at = put(text, put(text, at, signed(_BECOMES)), signed(_LETTERS[promotion_of(move)]))
    if child.position.checkers:
        at = put(text, at, _MATE if is_checkmate(child) else _CHECK)
    return at
