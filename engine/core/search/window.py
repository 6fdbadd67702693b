"""How a score narrows the window: alpha-beta itself, and the strict cut-off."""

from engine.core.jit import inlined
from engine.core.state import Node, Switches
from engine.options import code_of

_MINIMAX, _STRICT = code_of("algorithm", "minimax"), code_of("cutoff", "strict")
_PVS = code_of("algorithm", "pvs")


@inlined
def tie_margin(options: Switches) -> int:
    """A strict cut-off keeps each bound one further out, so that a reply that only ties refutes nothing."""
    return 1 if options.cutoff == _STRICT else 0


@inlined
def raised_alpha(options: Switches, alpha: int, best: int) -> int:
    """Minimax never narrows its window, so it never cuts off."""
    return alpha if options.algorithm == _MINIMAX else max(alpha, best - tie_margin(options))


@inlined
def is_principal(options: Switches, alpha: int, beta: int) -> bool:
    """Under PVS, an open window marks the few nodes that may lie on the best line. Other algorithms cannot tell."""
    return options.algorithm == _PVS and beta - alpha > 1 and not options.prune_principal


@inlined
def may_prune(options: Switches, node: Node, alpha: int, beta: int) -> bool:
    """Whether a node may be ended on the word of its static score."""
    return not (node.position.checkers or node.picker.trial or is_principal(options, alpha, beta))
