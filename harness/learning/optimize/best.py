"""The result in the forms that people use: a config, and the lines of OpenBench."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from harness.learning.optimize.course import Course
from harness.learning.optimize.plan import BEST, START, Plan
from harness.store.edits import write_keeping_edits
from harness.store.own_config import config_text, relocated

_HEADING = """\
# The entrant `best` has the tuned values. Copy its entry into your own configs, or give this file to `run`
# for one more match against the start. Paths start from this file's folder.
"""


def write_best(folder: Path, plan: Plan, course: Course) -> None:
    experiment, best = plan.experiment, course.best
    config = plan.match_of({BEST: plan.entry(best) if course.has_moved else plan.start, START: plan.start}).data
    heading = {"name": f"{experiment.name[:90]}-best", "seed": experiment.seed + 1}
    config = heading | {key: part for key, part in config.items() if key not in heading}
    names = {*_paths_in(config), *(file.name for files in experiment.files.values() for file in files)}
    homes = {name: plan.document.folder / name for name in names if not Path(name).is_absolute()}
    moves = {name: _path_from(folder, home) for name, home in homes.items() if home.exists()}
    files = {"best.yaml": _HEADING + config_text(relocated(config, moves))}
    if lines := [(own.cells, str(value)) for own, value in zip(plan.section.vary, best, strict=True) if own.cells]:
        files["spsa-input.txt"] = "".join(", ".join([*own[:-5], value, *own[-4:]]) + "\n" for own, value in lines)
        files["spsa-output.txt"] = "".join(f"{own[0]}, {value}\n" for own, value in lines)
    for name, text in files.items():
        write_keeping_edits(folder / name, text.encode())


def _paths_in(config: Any) -> Iterator[str]:
    """Those that are no player's or book's own."""
    for key, part in config.items() if isinstance(config, Mapping) else enumerate(config):
        if isinstance(part, Mapping | list):
            yield from _paths_in(part)
        elif key in ("file", "tablebase"):
            yield str(part)


def _path_from(folder: Path, path: Path) -> str:
    """On Windows, no relative path leads to another drive."""
    here, there = folder.resolve(), path.parent.resolve() / path.name
    return Path(os.path.relpath(there, here) if there.drive == here.drive else there).as_posix()
