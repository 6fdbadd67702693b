"""Karuniawan's "history heuristic": remember our best answer to each reply, and play it unsearched.

Answers found two plies down collect in `seen`. They pass to `best` when their root move becomes the best, and to
`kept` when the iteration finishes.
"""

from engine.core.board.movegen import legal_form
from engine.core.board.position import IDENTITY, NO_MOVE, full_key
from engine.core.jit import compiled, inlined
from engine.core.state import Node, Position, Replies, State


@inlined
def _find(replies: Replies, position: Position) -> int:
    at, key = 0, full_key(position)
    while at < replies.count and replies.keys[at] != key:
        at += 1
    return at


@compiled
def _add(replies: Replies, position: Position, move: int) -> None:
    at = _find(replies, position)
    replies.keys[at], replies.moves[at] = full_key(position), move & IDENTITY
    replies.count = max(replies.count, at + 1)


@compiled
def _copy(source: Replies, target: Replies) -> None:
    target.count = source.count
    for at in range(source.count):
        target.keys[at], target.moves[at] = source.keys[at], source.moves[at]


@inlined
def note_reply(state: State, node: Node, ply: int, move: int) -> None:
    """On leaving a node whose best move beat alpha."""
    if state.options.recall and ply == 2 and move != NO_MOVE:
        _add(state.recall.seen, node.position, move)


@inlined
def clear_seen_replies(state: State) -> None:
    state.recall.seen.count = 0


@inlined
def prefer_seen_replies(state: State) -> None:
    if state.options.recall:
        _copy(state.recall.seen, state.recall.best)


@inlined
def keep_best_replies(state: State) -> None:
    if state.options.recall:
        _copy(state.recall.best, state.recall.kept)


@inlined
def take_recalled_move(state: State, root: Node) -> int:
    """The last search's answer to this position, or `NO_MOVE`. Either way its answers are used up."""
    if not state.options.recall:
        return NO_MOVE
    kept = state.recall.kept
    at = _find(kept, root.position)
    move = legal_form(root, kept.moves[at]) if at < kept.count and not state.request.banned_count else NO_MOVE
    kept.count = 0
    return move
