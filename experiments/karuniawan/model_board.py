"""The board of Karuniawan's program, faults included. This is a model of that program, and is not chess.

Moves are pseudo-legal, with no castling, en passant or promotion, and a king can be taken. The paper gives
the evaluation. The order of directions and the short ray toward the h-file come from a version of the first
author's app; the order of the piece lists was fitted to the paper's tables.
"""

from collections.abc import Sequence

import chess

Move = tuple[int, int]
"""From square and to square, with a1 as 0."""
Ray = tuple[int, ...]

EMPTY, WHITE, BLACK = 0, 8, 16
"""A square holds a side plus one of python-chess's piece types."""
KIND = 7
PRINTED_QUEEN, QUEEN = 625, 27 * 25
"""The paper prints the first as the result of the second."""

_EAST, _NORTH = (1, 0), (0, 1)
_BISHOP = ((1, 1), (-1, 1), (1, -1), (-1, -1))
_ROOK = (_EAST, _NORTH, (0, -1), (-1, 0))
_DIRECTIONS = {
    chess.KNIGHT: ((-1, 2), (1, 2), (-1, -2), (1, -2), (-2, 1), (2, 1), (-2, -1), (2, -1)),
    chess.BISHOP: _BISHOP,
    chess.ROOK: _ROOK,
    chess.QUEEN: _BISHOP + _ROOK,
    chess.KING: (_EAST, (-1, 0), _NORTH, (0, -1), (1, 1), (1, -1), (-1, -1), (-1, 1)),
}


def _ray(square: int, direction: tuple[int, int], reach: int) -> Ray:
    places = ((square % 8 + step * direction[0], square // 8 + step * direction[1]) for step in range(1, reach + 1))
    return tuple(8 * rank + file for file, rank in places if 0 <= file < 8 and 0 <= rank < 8)


def _piece_rays(kind: int, square: int) -> list[tuple[Ray, bool]]:
    """Each ray, and whether it is the faulty one: a rook's or queen's toward the h-file."""
    slides = kind not in (chess.KNIGHT, chess.KING)
    rays = ((_ray(square, way, 7 if slides else 1), slides and way == _EAST) for way in _DIRECTIONS[kind])
    return [(ray, faulty) for ray, faulty in rays if ray]


def _pawn_rays(side: int, square: int) -> tuple[Ray, Ray]:
    """Pushes, then captures."""
    forward, home = (1, 1) if side == WHITE else (-1, 6)
    pushes = _ray(square, (0, forward), 2 if square // 8 == home else 1)
    return pushes, _ray(square, (-1, forward), 1) + _ray(square, (1, forward), 1)


def _square_value(square: int) -> int:
    file, rank = (min(line, 7 - line) for line in (square % 8, square // 8))
    return 1 if rank == 0 else max(2, 1 + min(file, rank))


_RAYS = {kind: [_piece_rays(kind, square) for square in chess.SQUARES] for kind in _DIRECTIONS}
_PAWN_RAYS = {side: [_pawn_rays(side, square) for square in chess.SQUARES] for side in (WHITE, BLACK)}
_SQUARE_VALUES = [_square_value(square) for square in chess.SQUARES]


class ModelBoard:
    """The starting position, with a list of pieces for each side whose order decides the order of moves."""

    def __init__(self, queen: int = QUEEN) -> None:
        self.values = (0, 100, 200, 325, 375, queen, 100_000)
        self.squares = bytearray(64)
        for square, piece in chess.Board().piece_map().items():
            self.squares[square] = (WHITE if piece.color else BLACK) + piece.piece_type
        self.pieces = {WHITE: [*range(8, 16), *range(8)], BLACK: [*range(56, 64), *range(48, 56)]}

    def targets(self, square: int) -> list[int]:
        squares = self.squares
        kind = squares[square] & KIND
        side = squares[square] - kind
        found = []
        if kind == chess.PAWN:
            pushes, captures = _PAWN_RAYS[side][square]
            for target in pushes:
                if squares[target]:
                    break
                found.append(target)
            for target in captures:
                if squares[target] and not squares[target] & side:
                    found.append(target)
            return found
        for ray, faulty in _RAYS[kind][square]:
            for target in ray:
                if not squares[target]:
                    found.append(target)
                    continue
                if not squares[target] & side:
                    if faulty and target != ray[0]:
                        found.pop()  # The fault: the empty square before a capture is lost.
                    found.append(target)
                break
            else:
                if faulty and len(ray) == 7 and square < 56 and not squares[square + 8] & side:
                    found.pop()  # So is the last of seven, if the piece can also step toward rank 8.
        return found

    def moves(self, side: int) -> list[Move]:
        return [(square, target) for square in self.pieces[side] for target in self.targets(square)]

    def make(self, move: Move) -> int:
        """Returns what `undo` needs: the piece that was taken, or `EMPTY`."""
        origin, target = move
        piece, victim = self.squares[origin], self.squares[target]
        own = self.pieces[piece & ~KIND]
        own[own.index(origin)] = target
        if victim:
            self.pieces[victim & ~KIND].remove(target)
        self.squares[origin], self.squares[target] = EMPTY, piece
        return victim

    def undo(self, move: Move, victim: int) -> None:
        """A victim returns to the end of its list, so searching changes the order of later moves."""
        origin, target = move
        piece = self.squares[target]
        own = self.pieces[piece & ~KIND]
        own[own.index(target)] = origin
        if victim:
            self.pieces[victim & ~KIND].append(target)
        self.squares[origin], self.squares[target] = piece, victim

    def score(self) -> int:
        """Black minus White of piece values, square values and numbers of moves."""
        return self._worth(self.pieces[BLACK]) - self._worth(self.pieces[WHITE])

    def _worth(self, pieces: Sequence[int]) -> int:
        squares, values, targets = self.squares, self.values, self.targets
        return sum([values[squares[at] & KIND] + _SQUARE_VALUES[at] + len(targets(at)) for at in pieces])
