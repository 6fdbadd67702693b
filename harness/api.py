"""Run an experiment from Python, and read its data and its tables."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import pandas as pd

from engine.values import nearest
from harness.errors import InputError
from harness.store import reader

if TYPE_CHECKING:
    from harness.config.experiment import ConfigSource


class _Tables(dict[str, pd.DataFrame]):
    def __missing__(self, name: str) -> NoReturn:
        known = f"this run's tables are {', '.join(self)}" if self else "this run has no tables yet"
        raise KeyError("; ".join(filter(None, (f"there is no table '{name}'", known, nearest(name, self)))))

    def __repr__(self) -> str:
        return f"<Tables {', '.join(self)}>"


class Run(reader.Run):
    """A run's rows and its report's tables as DataFrames, each made on first use."""

    @cached_property
    def tables(self) -> Mapping[str, pd.DataFrame]:
        """The data of the report's `NAME.csv` files, by name. It writes no file and draws no chart."""
        from harness.report.analysis.study import study_of
        from harness.report.contents import TOPICS, items_of
        from harness.report.exhibits.table import Table
        from harness.report.exhibits.topic import Tables

        parts = (part for topic in TOPICS for part in topic.parts if isinstance(part, Tables))
        items = (item for part in parts for item in items_of(part, study_of(self)))
        return _Tables({item.id: item.data.reset_index(drop=True) for item in items if isinstance(item, Table)})


load = Run.load


def run(
    config: "ConfigSource",
    out: str | Path | None = None,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    quiet: bool = False,
    report: bool = True,
    extend: bool = False,
    repair: bool = False,
) -> Run:
    """Play what is missing, write the report, and return the loaded run.

    `config` is a path, a shipped config's name, or a mapping shaped like the YAML. Without `out`, the run goes to
    `results/NAME`. A mapping with no `name` leaves the working folder alone, and goes to the user's data folder.
    `config` may also be a run's folder, which is then resumed, or rebuilt in `out`.
    Bad input raises `InputError`. `extend` and `repair` are the flags of `run`.
    It works in a notebook, and a script needs no `__main__` guard.
    """
    from harness.running.setup import open_run

    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, got {workers}")
    folder = None if out is None else Path(out)
    with open_run(config, folder, workers, cluster, quiet, extend=extend, repair=repair) as runner:
        runner.play()
        finished = Run(runner.folder)
        if report:
            from harness.report import write_report

            write_report(finished, quiet=quiet)
    return finished
