"""Released module names still import. Each gives the public names of the modules that took its place."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, cast

MOVED = {
    "config.programs": ["players.uci.program", "players.python.source"],
    "entrant": ["players.uci.program", "players.python.source", "players.entrant"],
    "executors": ["running.executors"],
    "executors.cluster": ["running.executors.cluster"],
    "executors.local": ["running.executors.local"],
    "executors.worker": ["running.executors.worker"],
    "game": ["matches.referee", "players.termination"],
    "jobs": ["running.jobs"],
    "machine": ["store.machine"],
    "openings": ["matches.openings", "running.work"],
    "preflight": ["running.preflight"],
    "progress": ["running.progress"],
    "report.charts": ["report.exhibits.cost_charts", "report.exhibits.saving_charts", "report.exhibits.result_charts"],
    "report.contents": ["report.exhibits.prose", "report.exhibits.method", "report.write"],
    "report.cost_tables": [
        "report.analysis.costs",
        "report.analysis.trees",
        "report.exhibits.wording",
        "report.exhibits.tree_tables",
        "report.exhibits.cost_tables",
    ],
    "report.design": ["report.exhibits.wording", "report.analysis.design"],
    "report.formats": ["report.render.csv", "report.render.markdown", "report.render.latex", "report.render.terminal"],
    "report.page": ["report.exhibits.page", "report.render.folder"],
    "report.result_tables": [
        "report.analysis.strength",
        "report.exhibits.ending_tables",
        "report.exhibits.result_tables",
    ],
    "report.saving_tables": [
        "report.analysis.savings",
        "report.exhibits.saving_charts",
        "report.exhibits.saving_tables",
    ],
    "report.searches": ["report.exhibits.table", "report.analysis.searches"],
    "report.study": ["report.exhibits.wording", "report.analysis.study"],
    "report.style": ["report.exhibits.style"],
    "report.table": ["report.exhibits.numbers", "report.exhibits.table"],
    "runner": ["running.setup", "running.runner"],
    "sampling": ["running.work"],
    "schedule": ["matches.schedule"],
    "stopping": ["running.stopping"],
    "textfiles": ["files.text"],
    "web.tail": ["store.tail"],
}
_HOMES = {f"harness.{old}": [f"harness.{home}" for home in homes] for old, homes in MOVED.items()}


class _Forwarder:
    """A finder and a loader. It has no base class, as importing `importlib.abc` would slow `--help`."""

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(fullname, cast(Any, self), is_package=True) if fullname in _HOMES else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for home in map(importlib.import_module, _HOMES[module.__name__]):
            vars(module).update({name: value for name, value in vars(home).items() if not name.startswith("_")})


def forward_old_names() -> None:
    # First in line, as an upgraded clone may still have an old name's folder, with only a cache in it.
    sys.meta_path.insert(0, _Forwarder())
