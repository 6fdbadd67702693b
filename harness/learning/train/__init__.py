"""Train a network: `sources` reads the positions, `course` takes the `model` through them, and `output` reports."""

from collections.abc import Sequence
from pathlib import Path

import harness.figures  # noqa: F401  It imports Matplotlib, whatever MPLBACKEND says.
from harness.learning.sources import read_sources
from harness.learning.sources.part import Recipe
from harness.learning.train.checkpoint import Checkpoint
from harness.learning.train.course import Course, Settings
from harness.learning.train.output import check_targets, write
from harness.store.machine import default_workers

_DECAY, _LOOSE_DECAY = 0.7, 0.2
_MOST_HELD_OUT = 1000
"""Openings. They measure the loss well enough, and all others are worth more as data."""


def train(
    sources: Sequence[Path], out: Path, settings: Settings, *, workers: int | None, overwrite: bool, quiet: bool
) -> str:
    """Write the network and its two drawings, and return the summary. Raises `InputError`."""
    checkpoint = Checkpoint(out.with_name(out.name + ".checkpoint"), str(settings))
    check_targets(out, overwrite or checkpoint.path.exists())
    checkpoint.load()  # One of other settings is refused before the wait for the data.
    decays = (_DECAY, _LOOSE_DECAY) if settings.decay is None else (settings.decay,) * 2
    examples = read_sources(sources, Recipe(settings.seed, *decays, _MOST_HELD_OUT), quiet)
    course = Course(examples.rows, settings)
    course.run(checkpoint, workers or default_workers(), quiet)
    summary = write(out, examples, course)
    checkpoint.path.unlink(missing_ok=True)
    return summary
