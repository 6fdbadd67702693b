"""Fit an evaluation to the results of games, by Texel's method: `sources`, then `samples`, `fit` and `output`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

import harness.figures  # noqa: F401  It imports Matplotlib, whatever MPLBACKEND says.
from engine.evaluations.presets import PRESETS
from harness.learning.drawing import draw_tables
from harness.learning.fit import fit
from harness.learning.output import Errors, check_targets, drawing_of, summary, write
from harness.learning.penalty import penalty_matrix
from harness.learning.samples import take_samples
from harness.learning.sources import games_in, read_sources, worth_in_games
from harness.learning.sources.part import Recipe
from harness.learning.targets import fit_steepness


def tune(
    sources: Sequence[Path], out: Path, *, decay: float = 1, seed: int = 1, overwrite: bool = False, quiet: bool = False
) -> str:
    """Write the fitted evaluation and a drawing of its tables, and return the summary. Raises `InputError`."""
    check_targets(out, overwrite)
    examples = read_sources(sources, Recipe(seed, decay), quiet)
    sides = [rows for _, rows in examples.rows.groupby("held_out")]
    standard = PRESETS["standard"]
    start = replace(standard, drawish=True)
    with tqdm(total=len(examples.rows), desc="positions", disable=quiet, mininterval=1) as bar:
        training, held_out = (take_samples(rows, start, bar.update) for rows in sides)
    steepness = fit_steepness(training.scores(standard), training.results())  # It stays, and so does the unit.
    fitted = fit(training, start, steepness, penalty_matrix(worth_in_games(sides[0]), decay), quiet)
    errors = [
        Errors(games_in(rows), own.positions, own.error(standard, steepness), own.error(fitted, steepness))
        for rows, own in zip(sides, (training, held_out), strict=True)
    ]
    lines = summary(examples, seed, decay, steepness, *errors)
    write(out, fitted, lines, draw_tables(fitted))
    use = f"Play with it: evaluation: {{file: {out.name}}}, in a config in the same folder"
    return "\n".join([*lines, "", f"Evaluation: {out}", f"Drawing: {drawing_of(out)}", use])
