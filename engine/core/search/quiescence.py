"""Quiescence: past the horizon, search captures and promotions until the position is quiet."""

from engine.constants import INFINITY
from engine.core.board.attacks import EVERYWHERE, KING, PAWN, RANK_8
from engine.core.board.movegen import count_moves, find_pins, generate
from engine.core.jit import compiled, technique
from engine.core.jit.intrinsics import signed
from engine.core.search.base_order import put_in_base_order
from engine.core.search.captures import sort_by_mvv_lva
from engine.core.search.limits import must_stop
from engine.core.search.pruning import skips_capture
from engine.core.search.trace import trace_quiescence, trace_score
from engine.core.search.tree import leaf_score, node_at, play, score_without_moves
from engine.core.search.tree_draws import is_drawn
from engine.core.search.window import tie_margin
from engine.core.state import MAX_PLY, Node, State
from engine.options import code_of

_FULL = code_of("quiescence", "full")


@technique(otherwise=False)
def _must_evade(state: State, node: Node) -> bool:
    return state.options.quiescence == _FULL and node.position.checkers != 0


@technique(otherwise=False)
def _is_stalemated(state: State, node: Node) -> bool:
    """Only a king and pawns are at all likely to have no move, so only they pay for the count."""
    position = node.position
    only_pawns = not position.us & ~(position.pieces[PAWN] | position.pieces[KING])
    return state.options.quiescence == _FULL and only_pawns and not position.checkers and count_moves(node) == 0


@technique(otherwise=False)
def _is_last_ply(state: State, ply: int) -> bool:
    """Evasions that give check can go on without a capture, and so without end."""
    return ply >= MAX_PLY - 1


@compiled
def quiesce(state: State, ply: int, alpha: int, beta: int) -> int:
    """Captures by MVV-LVA, then the other promotions. Unless it must evade, the mover may stand pat."""
    node = node_at(state, ply)
    trace_quiescence(state, ply, alpha, beta)
    if _is_stalemated(state, node):
        return 0
    evading = _must_evade(state, node) and not _is_last_ply(state, ply)
    best = standing = signed(-INFINITY) if evading else leaf_score(state, node, ply)
    if best >= beta or _is_last_ply(state, ply):
        return best
    find_pins(node)
    node.count, wanted = 0, EVERYWHERE if evading else node.position.them
    generate(node, wanted, wanted | node.position.passant | RANK_8)
    if evading and not node.count:
        return score_without_moves(node, ply)
    put_in_base_order(state, node, signed(0))
    sort_by_mvv_lva(state, node, signed(0))
    child = node_at(state, ply + 1)
    for index in range(node.count):
        move = signed(node.moves[index])
        alpha = max(alpha, best - tie_margin(state.options))
        if skips_capture(state, node, move, standing, alpha):
            continue
        if must_stop(state):
            return best
        play(state, node, move, child)
        state.counters.qnodes += 1
        score = 0 if is_drawn(state, child) else -quiesce(state, ply + 1, -beta, -alpha)
        trace_score(state, ply + 1, -score)
        best = max(best, score)
        if best >= beta or state.status:
            break
    return best
