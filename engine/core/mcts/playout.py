"""Step 3. Play out: guess how the game ends from a leaf."""

from engine.core.board.attacks import PAWN, QUEEN, ROOK
from engine.core.board.movegen import count_moves, list_all_moves
from engine.core.board.position import is_capture, piece_of
from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import popcount, signed
from engine.core.mcts.chance import random_below
from engine.core.mcts.results import DRAW, LOSS, WIN, result_of
from engine.core.search.limits import must_stop
from engine.core.search.tree import evaluate_node, node_at, play
from engine.core.state import FIFTY_MOVES, Node, Position, State
from engine.options import code_of

_RANDOM = code_of("playout", "random")


@inlined
def _evaluated(state: State, leaf: Node) -> int:
    if not count_moves(leaf):
        return LOSS if leaf.position.checkers else DRAW
    state.counters.leaves += 1
    return result_of(evaluate_node(state, leaf))


@inlined
def _is_dead(position: Position) -> bool:
    """The kings, and at most one knight or bishop."""
    pieces = position.pieces
    return not pieces[PAWN] | pieces[ROOK] | pieces[QUEEN] and popcount(position.us | position.them) <= 3


@compiled
def _random_game(state: State, leaf: Node) -> int:
    """It may last hundreds of plies, so two nodes of the stack take turns. If it is stopped, the result is void."""
    plies, halfmoves = 0, leaf.halfmoves
    while True:
        node, child = node_at(state, leaf.ply + (plies & 1)), node_at(state, leaf.ply + (~plies & 1))
        list_all_moves(node)
        if not node.count and node.position.checkers:
            return WIN if plies & 1 else LOSS
        if not node.count or halfmoves >= FIFTY_MOVES or _is_dead(node.position) or must_stop(state):
            return DRAW
        move = signed(node.moves[random_below(state, node.count)])
        halfmoves = 0 if piece_of(move) == PAWN or is_capture(node.position, move) else halfmoves + 1
        play(state, node, move, child)
        state.counters.playout_nodes += 1
        plies += 1


@inlined
def playout(state: State, leaf: Node) -> int:
    """The result for the side to move. The leaf's position may be overwritten."""
    return _random_game(state, leaf) if state.options.playout == _RANDOM else _evaluated(state, leaf)
