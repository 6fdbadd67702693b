"""What a plug-in sees. The functions here are compiled with it, so both backends run the same lines."""

from collections.abc import Iterator, MutableSequence
from typing import Any, NamedTuple, Protocol

import chess


class Move(NamedTuple):
    """The null move, which also stands for no move, is all 0 and counts as false."""

    from_square: chess.Square
    to_square: chess.Square
    promotion: chess.PieceType
    """0 for none."""

    def __bool__(self) -> bool:
        return self.from_square != self.to_square


class Piece(NamedTuple):
    """What stands on a square. For an empty one it is `(0, -1)`, and counts as false."""

    piece_type: chess.PieceType
    color: int

    def __bool__(self) -> bool:
        return self.piece_type != 0


class Node(Protocol):
    """A position in the tree. Squares, colours and piece types are those of python-chess."""

    @property
    def turn(self) -> chess.Color:
        """The side to move."""

    @property
    def ply(self) -> int:
        """0 at the root."""

    @property
    def depth(self) -> int:
        """The plies left; 0 in `evaluate`."""

    @property
    def alpha(self) -> int:
        """What the side to move is sure of so far; -32,000 if nothing, and in `evaluate`."""

    @property
    def beta(self) -> int:
        """A score this high cuts off; 32,000 if none can, and in `evaluate`."""

    @property
    def in_check(self) -> bool: ...

    @property
    def moves_searched(self) -> int:
        """At this node so far. In `on_cutoff` it includes the move."""

    @property
    def last_move(self) -> Move:
        """The move that led here. It is false at the root and after a null move."""

    @property
    def static_score(self) -> int:
        """For the side to move, with the plug-in's term. In `evaluate` it is without."""

    @property
    def phase(self) -> int:
        """From 24 at the start to 0: both sides' knights and bishops count 1, rooks 2 and queens 4."""

    @property
    def occupied(self) -> chess.Bitboard: ...

    @property
    def occupied_co(self) -> tuple[chess.Bitboard, chess.Bitboard]:
        """Each side's men, by colour."""

    @property
    def params(self) -> Any:
        """An integer for each name in `PARAMS`."""

    @property
    def counters(self) -> Any:
        """An integer for each name in `COUNTERS`, which starts every search at 0."""

    @property
    def memory(self) -> MutableSequence[int]:
        """`MEMORY` integers, which are zeroed when killers are."""

    def pieces(self, piece_type: chess.PieceType, color: chess.Color) -> chess.Bitboard: ...

    def king(self, color: chess.Color) -> chess.Square: ...

    def piece_type_at(self, square: chess.Square) -> chess.PieceType:
        """0 for none."""

    def color_at(self, square: chess.Square) -> int:
        """-1 for none, which equals neither colour."""

    def piece_at(self, square: chess.Square) -> Piece: ...

    def move_count(self, color: chess.Color) -> int:
        """The legal moves. For the side that is not to move, those that it would have after a null move."""

    def has_kingside_castling_rights(self, color: chess.Color) -> bool: ...

    def has_queenside_castling_rights(self, color: chess.Color) -> bool: ...

    def attackers(self, color: chess.Color, square: chess.Square) -> chess.Bitboard:
        """That side's men that attack or defend the square. Pins are ignored."""

    def is_attacked_by(self, color: chess.Color, square: chess.Square) -> bool: ...

    def attacks(self, square: chess.Square) -> chess.Bitboard:
        """What the man on the square attacks, its own side's men included. Pins are ignored."""

    def is_capture(self, move: Move) -> bool:
        """Like the two below, it is for the move that the function was given."""

    def gives_check(self, move: Move) -> bool: ...

    def see(self, move: Move) -> int:
        """The static exchange evaluation: what the move wins on its square, in centipawns."""


MEMBERS = tuple(name for name in vars(Node) if not name.startswith("_"))


def distance(first: chess.Square, second: chess.Square) -> int:
    """A king's moves between two squares."""
    first, second = checked_square(first), checked_square(second)
    return max(abs((first & 7) - (second & 7)), abs((first >> 3) - (second >> 3)))


def popcount(bitboard: chess.Bitboard) -> int:
    """The number of squares in a bitboard."""
    return (bitboard & chess.BB_ALL).bit_count()


def squares(bitboard: chess.Bitboard) -> Iterator[chess.Square]:
    """Those of a bitboard, from a1 to h8."""
    yield from chess.scan_forward(bitboard & chess.BB_ALL)


def phase_of(minors: chess.Bitboard, rooks: chess.Bitboard, queens: chess.Bitboard) -> int:
    return min(popcount(minors) + 2 * popcount(rooks) + 4 * popcount(queens), 24)


def checked_square(square: int) -> chess.Square:
    if not 0 <= square < 64:
        raise IndexError(f"{square} is no square; they run from 0 to 63")
    return square & 63


def checked_piece(piece_type: int, color: int) -> chess.PieceType:
    if not chess.PAWN <= piece_type <= chess.KING:
        raise IndexError(f"{piece_type} is no piece type; they run from chess.PAWN, 1, to chess.KING, 6")
    checked_color(color)
    return piece_type & 7


def checked_color(color: int) -> chess.Color:
    if not 0 <= color <= 1:
        raise IndexError(f"{color} is no colour; give chess.WHITE, chess.BLACK, node.turn or `not node.turn`")
    return color & 1 == 1


def require_offered(move: Move, offered: Move) -> None:
    if not move or move != offered:
        raise ValueError("is_capture, gives_check and see are only for the move that the function was given")
