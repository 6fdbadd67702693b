"""Step 2. Expand: give a leaf a child for each of its moves."""

from engine.core.board.movegen import list_all_moves
from engine.core.board.position import IDENTITY, NO_MOVE
from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import signed
from engine.core.mcts.tree import ROOT, Vertex, add_vertex, vertex_at
from engine.core.state import MAX_TREE_PLY, Node, State


@inlined
def _is_banned(state: State, move: int) -> bool:
    banned = False
    for at in range(state.request.banned_count):
        banned |= move & IDENTITY == state.banned[at]
    return banned


@compiled
def _add_children(state: State, vertex: Vertex, node: Node) -> None:
    vertex.first_child = state.tree.used
    for at in range(node.count):
        move = signed(node.moves[at])
        if node.ply or not _is_banned(state, move):
            add_vertex(state, move)
            vertex.children += 1


@inlined
def plant(state: State) -> None:
    """A new tree: the root, whose moves are listed already, and its children."""
    state.tree.used = 0
    add_vertex(state, signed(NO_MOVE))
    _add_children(state, vertex_at(state, signed(ROOT)), state.stack[0])


@inlined
def expand(state: State, vertex: Vertex, node: Node) -> None:
    """Most leaves are never seen again, so a leaf waits for its second visit. In a full tree it stays a leaf."""
    if vertex.children or not vertex.visits or node.ply == MAX_TREE_PLY:
        return
    list_all_moves(node)
    if state.tree.used + node.count <= state.tree.size:
        _add_children(state, vertex, node)
    else:
        state.counters.tree_full += 1
