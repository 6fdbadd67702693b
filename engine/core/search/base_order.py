"""The order that every heuristic starts from. A saving that holds under one base order alone is luck."""

from engine.core.board.position import IDENTITY, mix
from engine.core.jit import technique
from engine.core.jit.intrinsics import signed, unsigned
from engine.core.search.sorting import sort_moves
from engine.core.state import Node, State
from engine.options import code_of

_REVERSED, _SHUFFLED = code_of("base_order", "reversed"), code_of("base_order", "shuffled")


@technique(otherwise=None)
def put_in_base_order(state: State, node: Node, start: int) -> None:
    """Reorder freshly generated moves. Any two keep their order whichever others are listed with them."""
    if state.options.base_order == _REVERSED:
        for at in range(start, (start + node.count) >> 1):
            other = node.count - 1 - (at - start)
            node.moves[at], node.moves[other] = node.moves[other], node.moves[at]
    elif state.options.base_order == _SHUFFLED:
        # The table's key depends on who moved first, so it will not do.
        salt = mix(node.position.us ^ unsigned(state.options.order_seed))
        for piece in range(6):
            salt = mix(salt ^ node.position.pieces[piece])
        for at in range(start, node.count):
            state.sort_keys[at] = signed(mix(salt ^ unsigned(node.moves[at] & IDENTITY)) >> 1)
        sort_moves(state, node, start)
