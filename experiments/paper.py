"""What a paper's module provides. Measuring comes first, and is never shown a printed value."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from tqdm import tqdm

from experiments.comparison import Comparison, Values
from harness.report.exhibits.page import Section

T = TypeVar("T")
Measured = TypeVar("Measured")


@dataclass(frozen=True)
class Work:
    """Where and how to run one paper."""

    folder: Path
    workers: int | None = None
    quiet: bool = True

    def track(self, steps: Sequence[T], label: str) -> Iterable[T]:
        """The steps, behind a progress bar. They differ too much in cost for an estimate of the time left."""
        layout = "{desc}: {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} [{elapsed}]"
        return tqdm(steps, desc=label, disable=self.quiet, bar_format=layout, mininterval=0.5)


@dataclass(frozen=True)
class Paper(Generic[Measured]):
    title: str
    citation: str
    measure: Callable[[Work], Measured]
    """Run the searches."""
    values: Callable[[Measured], Values]
    """Our value for each cell and claim."""
    sections: Callable[[Measured, Comparison], list[Section]]
    """The paper's page, with the printed values beside ours."""
    kind: Callable[[str, str], str] = lambda table, cell: "printed values"
    """From a table and a cell, the line of the score that it counts toward."""
    cell_ids: str = ""
    """How to read the ids of its cells."""
