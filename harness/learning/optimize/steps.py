"""The record of a tuning. All follows from the pairs' results, so a tuning resumes by learning them again."""

import re
from pathlib import Path
from typing import NamedTuple

from harness.learning.optimize.course import Course
from harness.store import edits
from harness.store.durable import write_whole
from harness.store.layout import csv_line

STEPS, RESULTS = "steps.csv", "pairs.log"
"""People open the first, and may save it in another form. So only the second is read to resume."""
_RESULT = re.compile(rb"(\d+) (-?[0-2]) ([0-2])\r?\n")


class Outcome(NamedTuple):
    result: int
    """The wins of the pair's first player, less its losses."""
    forfeits: int


class Steps:
    def __init__(self, folder: Path, course: Course) -> None:
        """Takes a new course as far as the folder's results go. One that is damaged ends them. It writes nothing."""
        self.course, self._folder, self._kept = course, folder, []
        self.rows = [csv_line(["step", "games", *Outcome._fields, *(own.key for own in course.parameters)])]
        self.rows.append(self._row(None))
        for line in self._read(RESULTS).splitlines(keepends=True)[: course.pairs]:
            if not (found := _RESULT.fullmatch(line)) or int(found[1]) != course.learnt + 1:
                break
            self._learn(Outcome(int(found[2]), int(found[3])))
            self._kept.append(line)

    def restore(self) -> None:
        """Before the first `add`. A file that holds more than a line cut by a kill is kept under another name."""
        for name, data in {RESULTS: b"".join(self._kept), STEPS: "".join(self.rows).encode()}.items():
            found = self._read(name)
            if not data.startswith(found[: found.rfind(b"\n") + 1]):
                edits.set_aside(self._folder / name)
            if found != data:
                write_whole(self._folder / name, [data])

    def add(self, outcome: Outcome) -> None:
        self._learn(outcome)
        line = f"{self.course.learnt} {outcome.result} {outcome.forfeits}\n"
        for name, text in {RESULTS: line, STEPS: self.rows[-1]}.items():
            with (self._folder / name).open("ab") as file:
                file.write(text.encode())

    def _learn(self, outcome: Outcome) -> None:
        self.course.learn(outcome.result)
        self.rows.append(self._row(outcome))

    def _row(self, outcome: Outcome | None) -> str:
        step, values = self.course.learnt, (float(f"{value:.6g}") for value in self.course.method.estimate)
        return csv_line([step, 2 * step, *(outcome or (None, None)), *values])

    def _read(self, name: str) -> bytes:
        return (self._folder / name).read_bytes() if (self._folder / name).exists() else b""
