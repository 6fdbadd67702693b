"""What a search says of itself beside its counts: the principal variation, and how deep it went. Neither steers it."""

from engine.constants import MATE, MAX_STATIC
from engine.core.board.position import DRAWS, IDENTITY, NO_MOVE, make_move
from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import signed, unsigned
from engine.core.search.memo import MEMO, memo_move
from engine.core.search.table import proven_move
from engine.core.search.tree import node_at
from engine.core.state import MAX_PLY, MAX_TREE_PLY, Node, State


@inlined
def extend_line(node: Node, move: int, child: Node) -> None:
    """The node's best line is now this move, and then the child's."""
    node.line[0], node.line_length = move, child.line_length + 1
    for at in range(child.line_length):
        node.line[unsigned(at + 1)] = child.line[unsigned(at)]


@compiled
def keep_line(state: State, depth: int, score: int) -> None:
    """After an iteration, save the root's line.

    A table hit cuts a line short, and a null window yields none. The rest is then read from the table.
    A mate that the table knew may lie past the horizon, and its line goes on to there.
    """
    root, kept = state.stack[0], state.lines[depth]
    length, plies = root.line_length, depth
    if abs(score) > MAX_STATIC and state.options.table != MEMO:
        plies = min(MATE - abs(score), MAX_TREE_PLY)
    if state.options.table and length < plies and not root.line[0] & DRAWS:
        for ply in range(plies):
            node = node_at(state, ply)
            if ply == length:
                value = -score if ply & 1 else score
                if state.options.table == MEMO:
                    root.line[ply] = memo_move(state, node, ply, depth - ply, value)
                else:
                    root.line[ply] = proven_move(state, node, ply, depth - ply, value)
                if root.line[ply] == NO_MOVE:
                    break
                length += 1
            make_move(state.weights, node.position, signed(root.line[ply]), node_at(state, ply + 1).position)
    kept.length = length
    for at in range(length):
        kept.moves[at] = root.line[at] & IDENTITY


@inlined
def unmark_plies(state: State) -> None:
    """Before a search. `play` leaves a `last_move` at each ply that it enters, so `seldepth` costs a node nothing."""
    for ply in range(1, state.result.seldepth + 1):
        node_at(state, ply).last_move = NO_MOVE
    state.result.seldepth = 0


@inlined
def note_seldepth(state: State) -> None:
    result = state.result
    while result.seldepth + 1 < MAX_PLY and node_at(state, result.seldepth + 1).last_move != NO_MOVE:
        result.seldepth += 1
