"""Costs and tree measures against plain recomputation from the CSV files."""

import math
import statistics

import pytest

import harness
from harness.report.analysis.study import study_of
from tests.harness.report.runs import values
from tests.runs import rows


def test_the_summary_equals_means_recomputed_from_moves_csv(folder):
    summary = rows(folder, "report/summary.csv")
    assert len(summary) == 4
    for row in summary:
        nodes, times = (values(folder, "moves.csv", row["entrant"], column) for column in ("nodes", "time_ns"))
        assert (int(row["games"]), int(row["moves"])) == (12, len(nodes))
        assert float(row["mean_nodes"]) == pytest.approx(statistics.mean(nodes))
        assert float(row["median_nodes"]) == statistics.median(nodes)
        assert float(row["mean_time_ms"]) == pytest.approx(statistics.mean(times) / 1e6)
        assert float(row["mean_nodes_low"]) < float(row["mean_nodes"]) < float(row["mean_nodes_high"])


def test_tree_measures_equal_recomputed_ones(folder):
    row = rows(folder, "report/tree_shape.csv")[2]
    nodes, moves, cuts, first = (
        values(folder, "positions.csv", "alphabeta-d3", key)
        for key in ("nodes", "legal_moves", "cutoffs", "first_move_cutoffs")
    )
    assert float(row["branching_factor"]) == pytest.approx(statistics.geometric_mean(nodes) ** (1 / 3))
    assert float(row["first_move_cutoff_percent"]) == pytest.approx(100 * sum(first) / sum(cuts))
    assert float(row["times_minimal_tree"]) == pytest.approx(
        sum(nodes) / sum(b + (2 * b - 1) + (b * b + b - 1) for b in moves)
    )
    assert row["table_hit_percent"] == ""


def test_intervals_rest_on_pairs_of_games_and_not_moves(folder):
    loaded = harness.load(folder)
    moves = loaded.moves[loaded.moves["entrant"] == "alphabeta-d3"].merge(loaded.games, on="game_id")
    pairs = moves.groupby("pair_id")["nodes"].agg(["sum", "count"]).astype(float)
    mean = pairs["sum"].sum() / pairs["count"].sum()
    error = math.sqrt(((pairs["sum"] - mean * pairs["count"]) ** 2).sum() * 6 / 5) / pairs["count"].sum()
    found = study_of(loaded).matches.mean("alphabeta-d3", "nodes")
    assert 1 < found.margin / (2.571 * error) < 2  # Student's t for six pairs, which is then widened
