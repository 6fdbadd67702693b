"""`api.Node` on the engine's own state, and the functions that the engine calls.

Python never calls them: `compiler` turns it into machine code, with the user's functions and the engine's board inside.
The engine sees every position from the side to move, so Black's squares are turned back here.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import chess

from engine.constants import INFINITY, MAX_DEPTH
from engine.core.board.attacks import (
    BISHOP,
    KING,
    KING_ATTACKS,
    KNIGHT,
    KNIGHT_ATTACKS,
    PAWN,
    PAWN_ATTACKS,
    QUEEN,
    ROOK,
    bishop_attacks,
    piece_attacks,
    rook_attacks,
)
from engine.core.board.checks import gives_check
from engine.core.board.exchange import exchange
from engine.core.board.movegen import count_moves
from engine.core.board.position import (
    FROM_TO,
    NO_MOVE,
    is_capture,
    origin_of,
    pass_turn,
    piece_on,
    promotion_of,
    target_of,
)
from engine.core.hooks import PRUNED
from engine.core.jit.intrinsics import flip, lowest
from engine.core.state import Node, State
from engine.plugins.api import (
    MEMBERS,
    Move,
    Piece,
    checked_color,
    checked_piece,
    checked_square,
    phase_of,
    require_offered,
)
from engine.plugins.compiler.kinds import FACES, Face

Hook = Callable[..., Any]
_PLACES = 511
"""A mask that tells the optimiser how small a place in a list of moves is."""


class NativeNode(NamedTuple):
    own: Any
    node: Node
    turn: bool
    offered: int
    depth: int
    alpha: int
    beta: int
    moves_searched: int
    static_score: int

    @property
    def ply(self) -> int:
        return self.node.ply

    @property
    def in_check(self) -> bool:
        return self.node.position.checkers != 0

    @property
    def last_move(self) -> Move:
        return _absolute(self.node.last_move, not self.turn) if self.node.last_move & FROM_TO else Move(0, 0, 0)

    @property
    def phase(self) -> int:
        men = self.node.position.pieces
        return phase_of(men[KNIGHT] | men[BISHOP], men[ROOK], men[QUEEN])

    @property
    def occupied(self) -> int:
        return self.turned(self.node.position.us | self.node.position.them)

    @property
    def occupied_co(self) -> tuple[int, int]:
        position = self.node.position
        return (position.them, position.us) if self.turn else (flip(position.us), flip(position.them))

    @property
    def params(self) -> Any:
        return self.own.params

    @property
    def counters(self) -> Any:
        return self.own.counters

    @property
    def memory(self) -> Any:
        return self.own.memory

    def pieces(self, piece_type: int, color: bool) -> int:
        position = self.node.position
        found = position.pieces[checked_piece(piece_type, color) - 1]
        return self.turned(found & (position.us if color == self.turn else position.them))

    def king(self, color: bool) -> int:
        return lowest(self.pieces(chess.KING, checked_color(color)))

    def piece_type_at(self, square: int) -> int:
        position, seen = self.node.position, checked_square(square) ^ _view(self.turn)
        return piece_on(position, seen) + 1 if (position.us | position.them) >> seen & 1 else 0

    def color_at(self, square: int) -> int:
        black, white = self.occupied_co
        return white >> square & 1 if (black | white) >> checked_square(square) & 1 else -1

    def piece_at(self, square: int) -> Piece:
        return Piece(self.piece_type_at(square), self.color_at(square))

    def move_count(self, color: bool) -> int:
        """It notes the pins in the node, as the search does, and with the same result."""
        node = self.node
        if checked_color(color) != self.turn:
            node = self.own.passed
            node.chess960 = self.node.chess960
            pass_turn(self.node.position, node.position)
        return count_moves(node)

    def has_kingside_castling_rights(self, color: bool) -> bool:
        return self.castling_rooks(color) >> self.king(color) != 0

    def has_queenside_castling_rights(self, color: bool) -> bool:
        return self.castling_rooks(color) & (1 << self.king(color)) - 1 != 0

    def attackers(self, color: bool, square: int) -> int:
        position, is_ours = self.node.position, checked_color(color) == self.turn
        men, seen, occupied = position.pieces, checked_square(square) ^ _view(self.turn), position.us | position.them
        found = (flip(PAWN_ATTACKS[seen ^ 56]) if is_ours else PAWN_ATTACKS[seen]) & men[PAWN]
        found |= KNIGHT_ATTACKS[seen] & men[KNIGHT] | KING_ATTACKS[seen] & men[KING]
        found |= bishop_attacks(seen, occupied) & (men[BISHOP] | men[QUEEN])
        found |= rook_attacks(seen, occupied) & (men[ROOK] | men[QUEEN])
        return self.turned(found & (position.us if is_ours else position.them))

    def is_attacked_by(self, color: bool, square: int) -> bool:
        return self.attackers(color, square) != 0

    def attacks(self, square: int) -> int:
        position, seen = self.node.position, checked_square(square) ^ _view(self.turn)
        occupied, piece = position.us | position.them, piece_on(position, seen)
        if not occupied >> seen & 1:
            return 0
        if piece != PAWN:
            return self.turned(piece_attacks(piece, seen, occupied))
        return self.turned(PAWN_ATTACKS[seen] if position.us >> seen & 1 else flip(PAWN_ATTACKS[seen ^ 56]))

    def is_capture(self, move: Move) -> bool:
        return is_capture(self.node.position, self.code_of(move))

    def gives_check(self, move: Move) -> bool:
        return gives_check(self.node.position, self.code_of(move))

    def see(self, move: Move) -> int:
        return exchange(self.node.position, self.code_of(move), -INFINITY, INFINITY)

    def castling_rooks(self, color: bool) -> int:
        return self.turned(self.node.position.castling) & self.pieces(chess.ROOK, checked_color(color))

    def turned(self, squares: int) -> int:
        return squares if self.turn else flip(squares)

    def code_of(self, move: Move) -> int:
        require_offered(move, _absolute(self.offered, self.turn))
        return self.offered


FACES[NativeNode] = Face("node", MEMBERS)
FACES[Piece] = Face("a piece", Piece._fields, is_tuple=True)
FACES[Move] = Face("a move", Move._fields, is_tuple=True)


def _view(turn: bool) -> int:
    return 0 if turn else 56


def _absolute(move: int, turn: bool) -> Move:
    promotion = promotion_of(move)
    return Move(origin_of(move) ^ _view(turn), target_of(move) ^ _view(turn), promotion + 1 if promotion else 0)


def _turn(state: State, node: Node) -> bool:
    return not (state.request.black ^ node.ply) & 1


def _ask(hook: Hook, own: Any, state: State, node: Node, move: int, alpha: int, searched: int) -> Any:
    turn = _turn(state, node)
    seen = NativeNode(own, node, turn, move, node.depth, alpha, node.beta, searched, node.cached_score)
    return hook(seen, _absolute(move, turn))


def nothing(_node: NativeNode, _move: Move) -> int:
    """Stands for a `prune` or a `reduce` that the file lacks."""
    return 0


def order(hook: Hook, own: Any, state: State, node: Node, start: int, _a: int, _b: int) -> int:
    at, end = start & _PLACES, node.count & _PLACES
    while at < end:
        state.sort_keys[at] = _ask(hook, own, state, node, node.moves[at], node.alpha, 0)
        at = at + 1 & _PLACES
    return 0


def on_cutoff(hook: Hook, own: Any, state: State, node: Node, move: int, alpha: int, searched: int) -> int:
    _ask(hook, own, state, node, move, alpha, searched)
    return 0


def evaluate(hook: Hook, own: Any, state: State, node: Node, score: int, _a: int, _b: int) -> int:
    term: int = hook(NativeNode(own, node, _turn(state, node), NO_MOVE, 0, -INFINITY, INFINITY, 0, score))
    return max(-2 * INFINITY, min(2 * INFINITY, term))


def weigh(prune: Hook, reduce: Hook, own: Any, state: State, node: Node, move: int, alpha: int, searched: int) -> int:
    if searched and _ask(prune, own, state, node, move, alpha, searched):
        return PRUNED
    plies: int = _ask(reduce, own, state, node, move, alpha, searched)
    return max(-2 * MAX_DEPTH, min(2 * MAX_DEPTH, plies))
