"""The search: simulate until a limit is reached."""

from engine.core.board.movegen import is_checkmate
from engine.core.jit import compiled
from engine.core.jit.intrinsics import signed
from engine.core.jit.records import Array
from engine.core.mcts.answer import answer, answer_so_far
from engine.core.mcts.back_up import back_up
from engine.core.mcts.expand import expand, plant
from engine.core.mcts.playout import playout
from engine.core.mcts.proofs import prove
from engine.core.mcts.results import DRAW
from engine.core.mcts.select import select
from engine.core.mcts.tree import ROOT, vertex_at
from engine.core.search.limits import is_last_iteration, must_stop
from engine.core.search.tree import node_at, play
from engine.core.search.tree_draws import is_drawn
from engine.core.state import State

MAX_SIMULATIONS = 10**9
"""So that visits fit their 32 bits."""


@compiled
def _simulate(state: State) -> bool:
    """Go down to a leaf, and bring its result back. Returns whether that has decided the search."""
    vertex, node, drawn = vertex_at(state, signed(ROOT)), state.stack[0], False
    while vertex.children:
        if must_stop(state):
            return False
        # Step 1. Select a move, and make it.
        index, child = select(state, vertex), node_at(state, node.ply + 1)
        vertex = vertex_at(state, index)
        play(state, node, signed(vertex.move), child)
        node, state.tree.descent[child.ply] = child, index
        state.result.seldepth = max(state.result.seldepth, node.ply)
        # Step 2. Expand a leaf that has been seen before, and go on into it.
        drawn = is_drawn(state, node)
        if not drawn:
            expand(state, vertex, node)
    ply, mates = node.ply, (node.ply == 1 or state.options.sure_mates != 0) and is_checkmate(node)
    # Step 3. Play out.
    result = signed(DRAW) if drawn else playout(state, node)
    # Step 4. Back up, unless a limit cut the playout short.
    if not state.status:
        back_up(state, ply, result)
    return mates and prove(state, ply)


def search(states: Array[State]) -> int:
    """Run the prepared search, and return its status."""
    state = states[0]
    plant(state)
    while not state.status and state.counters.simulations < MAX_SIMULATIONS:
        if _simulate(state) or is_last_iteration(state):
            break
        answer_so_far(state)
    answer(state)
    return state.status
