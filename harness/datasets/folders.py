"""The runs that a command reads games from, and the places where it may write."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from harness.errors import InputError
from harness.running.progress import say
from harness.store import layout
from harness.store.manifest import is_run
from harness.store.reader import Run


def open_runs(folders: Sequence[Path]) -> list[Run]:
    """Raises `InputError`. Lesser damage is a warning."""
    runs = [Run(folder) for folder in folders]
    for first, second in combinations(runs, 2):
        if first.folder.samefile(second.folder):
            raise InputError("this run is given twice", second.folder)
    for run in runs:
        for text in run.warnings:
            say(f"Warning: {run.folder}: {text}.")
        if not any(map(len, run.audit.sources[layout.GAMES].tables(["game_id"]))):
            fix = "let it play some" if run.config["matches"] else "its config needs a matches section"
            raise InputError(f"this run has no games; {fix}", run.folder)
    return runs


def require_place(out: Path, what: str) -> None:
    """Raises `InputError` unless the file can be made, outside every run."""
    for folder in out.resolve().parents:
        if folder.is_file():
            raise InputError("it is a file, not a folder; choose another --out", folder)
        if is_run(folder):
            raise InputError(f"{what} is never written into a run's folder ({folder}); choose another --out", out)
