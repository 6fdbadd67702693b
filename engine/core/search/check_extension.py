"""Check extension: a check leaves few replies and often decides a line, so it costs no depth."""

from engine.core.jit import technique
from engine.core.state import Node, State


@technique(otherwise=0)
def check_extension(state: State, node: Node) -> int:
    """Plies to add on entering a node below the root."""
    extended = state.options.check_extension != 0 and node.position.checkers != 0 and not node.picker.trial
    state.counters.extensions += extended
    return int(extended)
