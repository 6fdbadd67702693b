"""Karuniawan's "history heuristic": remember our best answer to each reply, and play it unsearched.

Answers found two plies down collect in `replies_seen`. They pass to `replies_best` when their root move
becomes the best, and to `replies_kept` when the iteration finishes.
"""

from engine.core.jit import compiled, inlined
from engine.core.movegen import legal_form
from engine.core.position import IDENTITY, NO_MOVE, full_key
from engine.core.state import Node, Position, Record


@inlined
def _find(replies: Record, position: Position) -> int:
    at, key = 0, full_key(position)
    while at < replies.count and replies.keys[at] != key:
        at += 1
    return at


@compiled
def note_reply(replies: Record, position: Position, move: int) -> None:
    at = _find(replies, position)
    replies.keys[at], replies.moves[at] = full_key(position), move & IDENTITY
    replies.count = max(replies.count, at + 1)


@compiled
def copy_replies(source: Record, target: Record) -> None:
    target.count = source.count
    for at in range(source.count):
        target.keys[at], target.moves[at] = source.keys[at], source.moves[at]


@inlined
def recalled_move(replies: Record, node: Node) -> int:
    at = _find(replies, node.position)
    return legal_form(node, replies.moves[at]) if at < replies.count else NO_MOVE
