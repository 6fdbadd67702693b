"""Run an experiment from Python."""

from pathlib import Path
from typing import TYPE_CHECKING

from harness.config.experiment import ConfigSource, load_config
from harness.errors import InputError
from harness.running.setup import open_run

if TYPE_CHECKING:
    from harness.store.reader import Run


def run(
    config: ConfigSource,
    out: str | Path | None = None,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    quiet: bool = False,
    report: bool = True,
    extend: bool = False,
    repair: bool = False,
) -> "Run":
    """Play what is missing, write the report, and return the loaded run.

    `config` is a path, a shipped config's name, or a mapping shaped like the YAML. Bad input raises
    `InputError`. `extend` and `repair` are the flags of `run`.
    It works in a notebook, and a script needs no `__main__` guard.
    """
    from harness.store.reader import Run

    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, got {workers}")
    experiment, folder = load_config(config, quiet=quiet), None if out is None else Path(out)
    with open_run(experiment, folder, workers, cluster, quiet, extend=extend, repair=repair) as runner:
        runner.play()
        finished = Run(runner.folder)
        if report:
            from harness.report import write_report

            write_report(finished, quiet=quiet)
    return finished
