"""What the report says of a busy machine. The rows are made up, so that nothing depends on this machine's load."""

import csv

from harness.report.analysis.study import RunStudy
from harness.report.topics import method, warnings
from harness.store.reader import Run
from tests.boards import NAMED
from tests.harness.report.runs import run
from tests.runs import rows


def test_a_timed_entrant_s_waits_and_unsearched_moves_are_counted_and_its_nodes_are_not_called_safe(tmp_path):
    entrants = [{"name": "timed", "time_ms": 2}, {"name": "fixed", "depth": 1}, {"algorithm": "random"}]
    fens = [NAMED["start"], "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "k7/8/2K5/8/8/8/8/7R w - - 0 1"]
    searches = rows(run({"entrants": entrants, "positions": {"fens": fens}}, tmp_path).folder, "positions.csv")
    (tmp_path / "checksums.txt").unlink()
    timed = [row for row in searches if row["entrant"] == "timed"]

    def study():
        with (tmp_path / "positions.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(searches[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(searches)
        return RunStudy(Run(tmp_path))

    for row in searches:
        row.update(time_ns=2_000_000, cpu_ns=2_000_000, waited_ns=0)
    for row in timed:
        row.update(depth=3)
    assert warnings.warnings(study()) == []
    timed[0].update(depth=0, score="", time_ns=6_000_000, cpu_ns=1_000, waited_ns=5_999_000)
    waiting, unsearched = warnings.warnings(busy := study())
    assert "timed spent 60% of their time" in waiting and "fewer nodes, and its moves and results are" in waiting
    assert "unsearched" in unsearched and ": 1 of 3 by timed." in unsearched
    assert "Of 3 built-in searches with a time limit, 1 waited" in method.measures(busy)
    assert "Other programs interrupted" not in method.measures(busy)
