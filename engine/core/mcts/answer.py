"""Read the move, its score and its line off the tree."""

from engine.constants import MATE, MAX_DEPTH
from engine.core.board.position import IDENTITY
from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import signed
from engine.core.mcts.proofs import plies_to_mate, proof_of
from engine.core.mcts.results import score_of
from engine.core.mcts.tree import ROOT, Vertex, vertex_at
from engine.core.state import State

_PROGRESS_INTERVAL = 256
"""In simulations."""


@compiled
def _favourite(state: State, parent: Vertex) -> Vertex:
    """The best by proof. Then the most visited, since a mean over few visits may be luck, the best, and the first."""
    best = vertex_at(state, signed(parent.first_child))
    for index in range(parent.first_child + 1, parent.first_child + parent.tried):
        child = vertex_at(state, index)
        if (proof_of(child), signed(child.visits), child.total) > (proof_of(best), signed(best.visits), best.total):
            best = child
    return best


@compiled
def _trace_line(state: State) -> int:
    """Follow the favourites into the root's `line`, and return their number."""
    vertex, length = vertex_at(state, signed(ROOT)), 0
    while vertex.children and length < MAX_DEPTH:
        vertex = _favourite(state, vertex)
        if not vertex.visits:
            break
        state.stack[0].line[length] = vertex.move
        length += 1
    return length


@compiled
def _publish(state: State, depth: int, score: int) -> None:
    line, result = state.lines[depth], state.result
    line.length = depth
    for at in range(depth):
        line.moves[at] = state.stack[0].line[at] & IDENTITY
    result.move, result.score, result.depth = line.moves[0], score, depth


@compiled
def answer(state: State) -> None:
    best = _favourite(state, vertex_at(state, signed(ROOT)))
    proof = proof_of(best)
    if proof:
        _publish(state, _trace_line(state), (MATE - plies_to_mate(proof)) * (1 if proof > 0 else -1))
    elif best.visits:
        _publish(state, _trace_line(state), score_of(signed(best.mean)))
    else:
        state.result.move = best.move & IDENTITY


@inlined
def answer_so_far(state: State) -> None:
    """For another thread to read. A line of each length is written once, so that it is not changed under the reader."""
    if state.counters.simulations % _PROGRESS_INTERVAL == 1 and _trace_line(state) > state.result.depth:
        answer(state)
