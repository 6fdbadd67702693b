"""`api.Node` on a python-chess board."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import chess

from engine import values
from engine.evaluations.exchange import exchange
from engine.plugins.api import Move, Piece, checked_color, checked_piece, checked_square, phase_of, require_offered


def _integer(value: object) -> int:
    if not isinstance(value, Integral):
        raise TypeError(f"an integer is needed here, not {value!r}")
    return int(value)


class Numbers:
    """`node.params` or `node.counters`."""

    def __init__(self, title: str, numbers: Mapping[str, int]) -> None:
        vars(self).update(numbers, _title=title)

    def __getattr__(self, name: str) -> int:
        known = [own for own in vars(self) if own != "_title"]
        raise AttributeError(f"{vars(self).get('_title')} has no '{name}'; {values.suggest(name, known)}")

    def __setattr__(self, name: str, value: int) -> None:
        getattr(self, name)
        if vars(self)["_title"] == "node.params":
            raise AttributeError("node.params cannot be changed; keep what changes in node.memory")
        vars(self)[name] = _integer(value)

    def __repr__(self) -> str:
        return repr({name: value for name, value in vars(self).items() if name != "_title"})


class Memory(list[int]):
    def __getitem__(self, index: Any) -> Any:
        return super().__getitem__(self._checked(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(self._checked(index), _integer(value))

    def _checked(self, index: Any) -> Any:
        if isinstance(index, int) and not -len(self) <= index < len(self):
            raise IndexError(f"index {index} is out of range, as node.memory has {len(self)} items")
        return index


@dataclass(frozen=True)
class PlainNode:
    _board: chess.Board
    _offered: chess.Move
    ply: int
    depth: int
    alpha: int
    beta: int
    moves_searched: int
    static_score: int
    params: Numbers
    counters: Numbers
    memory: Memory

    def __repr__(self) -> str:
        return f"<Node {self._board.fen()}, ply {self.ply}, depth {self.depth}, window {self.alpha} to {self.beta}>"

    @property
    def turn(self) -> chess.Color:
        return self._board.turn

    @property
    def in_check(self) -> bool:
        return self._board.is_check()

    @property
    def last_move(self) -> Move:
        return move_of(self._board.peek() if self.ply else chess.Move.null())

    @property
    def phase(self) -> int:
        return phase_of(self._board.knights | self._board.bishops, self._board.rooks, self._board.queens)

    @property
    def occupied(self) -> chess.Bitboard:
        return self._board.occupied

    @property
    def occupied_co(self) -> tuple[chess.Bitboard, chess.Bitboard]:
        return self._board.occupied_co[chess.BLACK], self._board.occupied_co[chess.WHITE]

    def pieces(self, piece_type: chess.PieceType, color: chess.Color) -> chess.Bitboard:
        return self._board.pieces_mask(checked_piece(piece_type, color), color)

    def king(self, color: chess.Color) -> chess.Square:
        return chess.lsb(self._board.pieces_mask(chess.KING, checked_color(color)))

    def piece_type_at(self, square: chess.Square) -> chess.PieceType:
        return self._board.piece_type_at(checked_square(square)) or 0

    def color_at(self, square: chess.Square) -> int:
        color = self._board.color_at(checked_square(square))
        return -1 if color is None else color

    def piece_at(self, square: chess.Square) -> Piece:
        return Piece(self.piece_type_at(square), self.color_at(square))

    def move_count(self, color: chess.Color) -> int:
        board = self._board.copy(stack=False)
        if checked_color(color) != board.turn:
            board.push(chess.Move.null())
        return board.legal_moves.count()

    def has_kingside_castling_rights(self, color: chess.Color) -> bool:
        return self._board.has_kingside_castling_rights(checked_color(color))

    def has_queenside_castling_rights(self, color: chess.Color) -> bool:
        return self._board.has_queenside_castling_rights(checked_color(color))

    def attackers(self, color: chess.Color, square: chess.Square) -> chess.Bitboard:
        return self._board.attackers_mask(checked_color(color), checked_square(square))

    def is_attacked_by(self, color: chess.Color, square: chess.Square) -> bool:
        return self.attackers(color, square) != 0

    def attacks(self, square: chess.Square) -> chess.Bitboard:
        return self._board.attacks_mask(checked_square(square))

    def is_capture(self, move: Move) -> bool:
        return self._board.is_capture(self._own(move))

    def gives_check(self, move: Move) -> bool:
        return self._board.gives_check(self._own(move))

    def see(self, move: Move) -> int:
        return exchange(self._board, self._own(move))

    def _own(self, move: Move) -> chess.Move:
        require_offered(move, move_of(self._offered))
        return self._offered


def move_of(move: chess.Move) -> Move:
    return Move(move.from_square, move.to_square, move.promotion or 0)
