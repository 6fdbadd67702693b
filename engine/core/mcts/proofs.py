"""`sure_mates`: a move that is proven to lose is not selected again, and one that is proven to win is played.

After Winands, Björnsson and Saito, "Monte-Carlo Tree Search Solver".
"""

from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import signed
from engine.core.mcts.tree import Vertex, vertex_at
from engine.core.state import State

_PROVEN = 2_000_000_000
"""A proven vertex has this `mean` less the plies to mate, its own move included. If it loses, the sign is turned."""


@inlined
def proof_of(vertex: Vertex) -> int:
    """0 for none. Otherwise it is the higher, the better for the side that made the move."""
    return signed(vertex.mean) if vertex.visits and abs(vertex.mean) > _PROVEN // 2 else 0


@inlined
def plies_to_mate(proof: int) -> int:
    return _PROVEN - abs(proof)


@compiled
def prove(state: State, mate_ply: int) -> bool:
    """After a simulation that ended in checkmate has been backed up. Returns whether the root is decided."""
    proof = signed(_PROVEN - 1)
    for ply in range(mate_ply, 0, -1):
        vertex = vertex_at(state, state.tree.descent[ply])
        vertex.mean, vertex.doubt = proof, 0
        parent = vertex_at(state, state.tree.descent[ply - 1])
        for index in range(parent.first_child, parent.first_child + parent.children if proof < 0 else 0):
            proof = max(proof, proof_of(vertex_at(state, index)))
        if not proof:
            return False
        proof = 1 - proof if proof > 0 else -1 - proof
    return True
