"""What `train` says and writes, and where it refuses to."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from engine.evaluations.presets import PRESETS
from harness.datasets.folders import require_place
from harness.errors import InputError
from harness.learning.drawing import draw_tables
from harness.learning.samples import take_samples
from harness.learning.sources import Examples, games_in
from harness.learning.sources.part import boards_of
from harness.learning.targets import fit_steepness, mean_error
from harness.learning.train.course import Course, some
from harness.learning.train.pictures import draw_losses, worth_tables
from harness.store.edits import write_keeping_edits

_GAP, _RISE = 2, 1.05
"""A network overfits if its last held-out loss is so many times its training loss, or its least held-out loss."""


def _files(out: Path) -> tuple[Path, Path, Path]:
    return out, out.with_suffix(".loss.png"), out.with_suffix(".squares.png")


def check_targets(out: Path, overwrite: bool) -> None:
    """Raises `InputError`."""
    if out.suffix != ".npz" or any(own.is_dir() for own in _files(out)):
        raise InputError("--out must name a .npz file, like mine.npz", out)
    require_place(out, "a network")
    for target in _files(out):
        if target.exists() and not overwrite:
            raise InputError("this file is already there; choose another --out, or add --overwrite", target)


def write(out: Path, examples: Examples, course: Course) -> str:
    """Returns the summary."""
    rows, held_out = examples.rows, some(course.held_out)
    errors, steepness = {"network": mean_error(course.outputs(held_out), rows["result"].to_numpy()[held_out], 1)}, {}
    sides = [rows.iloc[own] for own in (some(course.training), held_out)]
    for name in ("standard", "tuned"):
        seen, unseen = (take_samples(own, PRESETS[name], lambda _: None) for own in sides)
        steepness[name] = fit_steepness(seen.scores(PRESETS[name]), seen.results())
        errors[name] = unseen.error(PRESETS[name], steepness[name])
    arrays = course.model.arrays(round(1 / steepness["standard"]))  # The search's margins are in that centipawn.
    network, losses, squares = _files(out)
    write_keeping_edits(network, arrays.encoded())
    write_keeping_edits(losses, draw_losses(np.array(course.curve)))
    boards = boards_of(rows, some(course.training))[np.abs(course.outputs(some(course.training))) < 2]  # Undecided.
    write_keeping_edits(squares, draw_tables(worth_tables(arrays, boards)))
    use = f"Play with it: evaluation: {{network: {out.name}}}, in a config in the same folder"
    files = f"Network: {network}", f"Loss curves: {losses}", f"Pieces and squares: {squares}"
    return "\n".join([*_summary(examples, course, errors), "", *files, use])


def _summary(examples: Examples, course: Course, errors: dict[str, float]) -> Iterator[str]:
    _, seen, unseen = course.curve[-1]
    yield f"{examples.title}. Settings: {course.settings}."
    yield from examples.left_out()
    yield f"\n{'games':>19}{'quiet positions':>17}{'loss':>10}"
    for name, side, loss in ("training", course.training, seen), ("held out", course.held_out, unseen):
        games = games_in(examples.rows, side)
        yield f"{name:9}{format(games, ',') if games else '-':>10}{len(side):>17,}{loss:>10.5f}"
    yield (
        "\nError against the held-out results: " + ", ".join(f"{name} {own:.5f}" for name, own in errors.items()) + "."
    )
    if errors["network"] >= errors["standard"]:
        yield "Warning: the network is no better than standard on the held-out games. Give it more games."
    if unseen > _GAP * seen or unseen > _RISE * min(point[2] for point in course.curve):
        yield "Warning: the network overfits: it learns its games by heart. Give it more games, or fewer units."
