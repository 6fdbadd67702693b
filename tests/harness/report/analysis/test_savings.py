"""Savings against plain recomputation from the CSV files."""

import statistics

import pandas as pd
import pytest

from harness.report.analysis.searches import Searches, Unit
from tests.boards import NAMED
from tests.harness.report.runs import run, values
from tests.runs import rows


def test_savings_equal_recomputed_ones(folder):
    for table, file in (("match_savings", "moves.csv"), ("like_for_like", "positions.csv")):
        found = rows(folder, f"report/{table}.csv")
        assert [(row["base"], row["variant"]) for row in found] == [
            (f"alphabeta-d{d}", f"alphabeta+killer-d{d}") for d in (2, 3)
        ]
        for row in found:
            base, variant = (values(folder, file, row[side], "nodes") for side in ("base", "variant"))
            assert float(row["nodes_saving_percent"]) == pytest.approx(
                100 * (1 - statistics.mean(variant) / statistics.mean(base))
            )
    assert float(row["nodes_ratio"]) == pytest.approx(
        statistics.geometric_mean(variant) / statistics.geometric_mean(base)
    )
    assert [row["same_move"] for row in rows(folder, "report/paired_tests.csv")] == ["30", "30"]


@pytest.mark.parametrize(("nodes", "p"), [([9, 8, 7, 6, 5, 4, 10], 2 / 2**6), ([10, 10, 10], 1)])
def test_the_signed_rank_test_leaves_out_equal_costs(nodes, p):
    """Six differences that all fall on one side have the chance of six equal tosses of a coin."""
    positions = pd.DataFrame({"position_id": range(len(nodes)), "cluster": range(len(nodes)), "time_ns": 1})
    both = pd.concat([positions.assign(entrant="a", nodes=10.0), positions.assign(entrant="b", nodes=nodes)])
    assert Searches(both, ["a", "b"], Unit.POSITIONS).paired("a", "b", "nodes").p_value() == pytest.approx(p)


def test_the_ladder_s_steps_equal_recomputed_savings(tmp_path):
    steps = [{"algorithm": "minimax"}, {}, {"captures": True}, {"captures": True, "table": True}]
    config = {"entrants": [{"depth": 3, **step} for step in steps], "positions": {"fens": list(NAMED.values())}}
    ladder = rows(run(config, tmp_path, report=True).folder, "report/ladder.csv")
    totals = [sum(values(tmp_path, "positions.csv", row["entrant"], "nodes")) for row in ladder]
    assert [row["step"] for row in ladder] == ["minimax", "alphabeta", "'+ captures: mvv_lva", "'+ table"]
    assert float(ladder[2]["nodes_saving_percent"]) == pytest.approx(100 * (1 - totals[2] / totals[1]))
    assert float(ladder[3]["nodes_times_less"]) == pytest.approx(totals[0] / totals[3])
