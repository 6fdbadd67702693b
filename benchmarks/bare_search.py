"""Alpha-beta with no switches and no limits, from the engine's own parts: what the options cost when off."""

from time import perf_counter_ns

import chess

from engine import Options
from engine.backends.compiled import CompiledSearch
from engine.constants import INFINITY, MATE
from engine.core.board.movegen import list_all_moves
from engine.core.board.position import make_move
from engine.core.entry import STATES
from engine.core.jit import compiled, entry_point
from engine.core.jit.intrinsics import signed, unsigned
from engine.core.jit.records import Array
from engine.core.search.quick_leaf import has_quick_leaves, is_quick_leaf, play_quick_leaf
from engine.core.search.tree import leaf_score
from engine.core.state import State


@compiled
def _alphabeta(state: State, ply: int, depth: int, alpha: int, beta: int) -> int:
    node, child = state.stack[unsigned(ply)], state.stack[unsigned(ply + 1)]
    list_all_moves(node)
    best = signed(-INFINITY if node.count else ply - MATE if node.position.checkers else 0)
    quick = has_quick_leaves(state, node, depth)
    for index in range(node.count):
        move = signed(node.moves[unsigned(index)])
        if quick and is_quick_leaf(node, move):
            best = max(best, play_quick_leaf(state, node, move, child, alpha, beta))
        else:
            make_move(state.weights, node.position, move, child.position)
            state.counters.nodes += 1
            if depth == 1:
                best = max(best, -leaf_score(state, child, ply + 1))
            else:
                best = max(best, -_alphabeta(state, ply + 1, depth - 1, -beta, -max(alpha, best)))
        if best >= beta:
            break
    return best


@entry_point(STATES)
def _search(states: Array[State]) -> int:
    _alphabeta(states[0], signed(0), states[0].request.depth, signed(-INFINITY), signed(INFINITY))
    return signed(states[0].counters.nodes)


class BareSearch(CompiledSearch):
    def __init__(self, depth: int) -> None:
        super().__init__(Options.parse({"depth": depth}))

    def nodes_and_time(self, board: chess.Board) -> tuple[int, int]:
        self.legal_moves(board)  # which sets the position up
        start = perf_counter_ns()
        return _search(self._states), perf_counter_ns() - start
