"""The reference search has no budgets and few techniques. A subclass of it is refused what it would ignore."""

from collections.abc import Collection
from typing import Any

import chess

from engine import OptionError
from engine.reference import ReferenceSearch
from harness.players.protocol import Forfeit, Limit
from harness.players.python.instance import Instance
from harness.players.python.source import PythonClass
from harness.players.termination import Termination

_TRIAL = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
_TIGHT_AND_LOOSE: dict[str, tuple[Any, ...]] = {
    "nodes": ("nodes", 1, 20_000),
    "time_ms": ("time_ms", 1, 500),
    "tc": ("time_ms", 1, 500),
}


def refuse_what_it_ignores(
    made: Instance, spec: PythonClass, options: dict[str, Any], limit: Limit, keys: Collection[str]
) -> None:
    """Raises `Forfeit` for such an option, or for such a limit among `keys`. Other faults are left to lose games."""

    def nodes_under(limit: Limit) -> int | None:
        instance = Instance(spec, options, 0)
        try:
            counts = instance.play(chess.Board(_TRIAL), limit).counts
        except Forfeit as failure:
            if isinstance(failure.__cause__, OptionError):
                raise Forfeit(failure.termination, str(failure.__cause__), "options") from None
            return None
        return counts.get("nodes", getattr(instance.player, "counts", {}).get("nodes"))

    if not isinstance(made.player, ReferenceSearch):
        return
    nodes_under(Limit(*(value and 1 for value in limit)))
    for key, (field, *budgets) in _TIGHT_AND_LOOSE.items():
        if key in keys and not (key == "tc" and limit.depth):
            tight, loose = (nodes_under(Limit(depth=3)._replace(**{field: budget})) for budget in budgets)
            if tight is not None and tight == loose:
                cause = f"{spec.class_name} ignores {key}, as the reference search has no budgets"
                raise Forfeit(Termination.EXCEPTION, f"{cause}; give it a depth instead", key)
