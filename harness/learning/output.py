"""What `tune` says and writes, and where it refuses to."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from engine.evaluations.files import fitted_text
from engine.evaluations.terms import Evaluation
from harness.datasets.folders import require_place
from harness.errors import InputError
from harness.learning.sources import Examples
from harness.store.edits import write_keeping_edits

_HEADING = "# An evaluation, fitted by `python -m harness tune`."


class Errors(NamedTuple):
    games: int
    positions: int
    before: float
    after: float


def drawing_of(out: Path) -> Path:
    return out.with_suffix(".png")


def check_targets(out: Path, overwrite: bool) -> None:
    """Raises `InputError`. Only an earlier fit is ever replaced."""
    if out.is_dir() or out.suffix.lower() not in (".yaml", ".yml"):
        raise InputError("--out must name a YAML file, like fitted.yaml", out)
    require_place(out, "a fit")
    if out.exists() and _HEADING.encode() not in out.read_bytes():
        raise InputError("this file is already there, and tune did not write it; choose another --out", out)
    for target in (out, drawing_of(out)):
        if target.exists() and not overwrite:
            raise InputError("this file is already there; choose another --out, or add --overwrite", target)


def summary(
    examples: Examples, seed: int, decay: float, steepness: float, training: Errors, held_out: Errors
) -> list[str]:
    rows = [
        f"{name:9}{format(own.games, ',') if own.games else '-':>10}"
        f"{own.positions:>17,}{own.before:>14.5f}{own.after:>13.5f}"
        for name, own in (("training", training), ("held out", held_out))
    ]
    worse = "Warning: the fit is no better than standard on the held-out games. Play more games."
    return [
        f"{examples.title}. Seed: {seed}. Lambda: {decay:g}.",
        *examples.left_out(),
        f"A lead of {math.log(10) / steepness:.0f} centipawns gives odds of 10 to 1.",
        "",
        f"{'games':>19}{'quiet positions':>17}{'error before':>14}{'error after':>13}",
        *rows,
        *[worse] * (held_out.after >= held_out.before),
    ]


def write(out: Path, evaluation: Evaluation, notes: Sequence[str], drawing: bytes) -> None:
    comments = [f"# {line}".rstrip() for line in notes]
    write_keeping_edits(out, "\n".join([_HEADING, *comments, "", fitted_text(evaluation)]).encode())
    write_keeping_edits(drawing_of(out), drawing)
