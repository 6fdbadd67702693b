"""Run experiments, load their data, and do their statistics.

Names load on first use, so that `--help` does not wait for pandas or Numba.
"""

import importlib
from typing import TYPE_CHECKING, Any

from harness.clashes import guard_imports
from harness.version import __version__ as __version__

if TYPE_CHECKING:
    from harness import plots
    from harness.api import Run, load, run
    from harness.errors import InputError, RunError
    from harness.players.protocol import Limit, Player, Reply
    from harness.stats.pentanomial import Elo, elo
    from harness.stats.sprt import llr
    from harness.traces.frame import trace

__all__ = [
    "Elo",
    "InputError",
    "Limit",
    "Player",
    "Reply",
    "Run",
    "RunError",
    "elo",
    "llr",
    "load",
    "plots",
    "run",
    "trace",
]

_HOMES = {
    "api": ("Run", "load", "run"),
    "errors": ("InputError", "RunError"),
    "players.protocol": ("Limit", "Player", "Reply"),
    "stats.pentanomial": ("Elo", "elo"),
    "stats.sprt": ("llr",),
    "traces.frame": ("trace",),
}


def __getattr__(name: str) -> Any:
    if name == "plots":
        return importlib.import_module("harness.plots")
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"harness.{module}"), name)
    raise AttributeError(f"module 'harness' has no attribute '{name}'")


guard_imports()
