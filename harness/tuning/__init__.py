"""Fit an evaluation to the results of games, by Texel's method: `games`, then `samples`, `fit` and `output`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import harness.figures  # noqa: F401  It imports Matplotlib, whatever MPLBACKEND says.
from engine.evaluations.presets import PRESETS
from harness.tuning.drawing import draw_tables
from harness.tuning.fit import fit
from harness.tuning.games import choose_games, open_runs
from harness.tuning.output import Errors, check_targets, drawing_of, summary, write
from harness.tuning.penalty import penalty_matrix
from harness.tuning.quiet_positions import read_samples
from harness.tuning.targets import fit_steepness


def tune(
    folders: Sequence[Path], out: Path, *, decay: float = 1, seed: int = 1, overwrite: bool = False, quiet: bool = False
) -> str:
    """Write the fitted evaluation and a drawing of its tables, and return the summary. Raises `InputError`."""
    check_targets(out, overwrite)
    runs = open_runs(folders)
    games = choose_games(runs, seed)
    standard = PRESETS["standard"]
    start = replace(standard, drawish=True)
    training, held_out = read_samples(runs, games, start, decay, quiet)
    steepness = fit_steepness(training.scores(standard), training.results())  # It stays, and so does the unit.
    fitted = fit(training, start, steepness, penalty_matrix(training.games, decay), quiet)
    errors = [
        Errors(own.games, own.positions, own.error(standard, steepness), own.error(fitted, steepness))
        for own in (training, held_out)
    ]
    lines = summary([run.name for run in runs], games, seed, decay, steepness, *errors)
    write(out, fitted, lines, draw_tables(fitted))
    use = f"Play with it: evaluation: {{file: {out.name}}}, in a config in the same folder"
    return "\n".join([*lines, "", f"Evaluation: {out}", f"Drawing: {drawing_of(out)}", use])
