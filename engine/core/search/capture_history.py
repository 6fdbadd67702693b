"""Capture history: a capture gains for a cut-off, and those listed before a move that cuts off lose as much."""

import numpy as np

from engine.constants import EXCHANGE_VALUES
from engine.core.board.position import NO_MOVE, is_capture, piece_of, piece_on, target_of
from engine.core.jit import inlined, technique
from engine.core.jit.intrinsics import clear, signed, unsigned
from engine.core.jit.records import Array, constant
from engine.core.search.quiets import bonus_for, nudged
from engine.core.state import Node, State

_HEAD_STARTS: Array[int] = constant([20_000 + 32 * value for value in EXCHANGE_VALUES], np.int64)
"""By victim. With any merit, a capture stays ahead of the other moves, whose key is 0."""


@inlined
def _cell(node: Node, move: int) -> int:
    victim = piece_on(node.position, target_of(move))
    return unsigned(((node.position.side * 6 + piece_of(move)) * 6 + victim) * 64 + target_of(move))


@technique(otherwise=0)
def capture_key(state: State, node: Node, move: int) -> int:
    """To sort by, or 0 without the option."""
    if not state.options.capture_history:
        return 0
    return _HEAD_STARTS[unsigned(piece_on(node.position, target_of(move)))] + state.captures.merits[_cell(node, move)]


@technique(otherwise=None)
def reward_capture(state: State, node: Node, depth: int, move: int) -> None:
    """After any move that cut off below the root."""
    if state.options.capture_history:
        merits, bonus = state.captures.merits, bonus_for(state, depth)
        for at in range(node.picker.given):
            own = signed(node.moves[unsigned(at)])
            if own != NO_MOVE and is_capture(node.position, own):
                merits[_cell(node, own)] = nudged(signed(merits[_cell(node, own)]), bonus if own == move else -bonus)


@technique(otherwise=None)
def forget_captures(state: State) -> None:
    if state.options.capture_history:
        clear(state.captures)
