import math

import pytest
from scipy.stats import binomtest

import harness
from harness import plots
from harness.config import load_config
from harness.report.analysis.comparisons import find_comparisons
from harness.report.analysis.joint_study import JointStudy
from harness.report.analysis.pooled_runs import Pool
from harness.report.analysis.study import RunStudy
from harness.report.analysis.sweeps import find_curves
from harness.report.contents import page_of
from harness.report.topics.sweeps import exhibits_of
from tests.harness.report.runs import items_of, run, values
from tests.runs import rows

pytestmark = pytest.mark.usefixtures("inline")
KEY = "evaluation.pieces.pawn"
MATES = ["6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;", "k7/8/2K5/8/8/8/8/7R w - - bm Kb6 Kc7;"]


def described(*entries):
    return load_config({"entrants": list(entries), "matches": {}}).resolved()["entrants"]


def pawns(worths, **more):
    entrants = [{"name": "plain", "depth": 2}, {"name": "q", "depth": 2, "sweep": {KEY: worths}}]
    adjudication = {"resign": {"plies": 2, "score": 300}}
    matches = {"pairing": "gauntlet", "games": 8, "max_plies": 40, "adjudication": adjudication}
    return {"entrants": entrants, "matches": matches, **more}


def test_a_line_for_each_combination_of_all_else_with_numbers_and_clocks_in_order():
    entry = {"name": "pvs", "sweep": {"algorithm": ["pvs", "mtdf"], "nodes": [20, 3], "tc": ["10+0", "9+1", "2+0"]}}
    algorithm, nodes, tc = find_curves(described(entry))
    assert [list(own.values) for own in (algorithm, nodes, tc)] == [["pvs", "mtdf"], ["3", "20"], ["2", "10", "9+1"]]
    assert [own.numeric for own in (algorithm, nodes, tc)] == [False, True, False]
    assert [len(own.lines) for own in (algorithm, nodes, tc)] == [6, 6, 4]
    assert algorithm.lines["pvs-n3-tc9+1"] == {"pvs": "pvs+pvs-n3-tc9+1", "mtdf": "pvs+mtdf-n3-tc9+1"}
    assert list(nodes.lines["pvs+mtdf-tc2"].values()) == ["pvs+mtdf-n3-tc2", "pvs+mtdf-n20-tc2"]


def test_swept_entrants_differ_in_one_option():
    found = find_comparisons(described({"name": "k", "sweep": {"killer": ["recent", "off"]}}), None)
    assert [(own.names, own.option) for own in found] == [(("k+killer=off-d4", "k+killer=recent-d4"), "killer")]


def test_a_grown_sweep_is_rated_against_the_gauntlets_first_entrant(tmp_path):
    run(pawns([10]), tmp_path)
    before = (tmp_path / "games.csv").read_bytes()
    grown = harness.run(pawns([500, 10]), tmp_path, workers=1, quiet=True, report=False, extend=True)
    assert (tmp_path / "games.csv").read_bytes().startswith(before)
    study = RunStudy(grown)
    exhibit, _ = items_of(page_of(study), "sweeps")
    table = exhibit.data.to_dict("records")
    assert not study.repeated_games
    assert [(row["value"], row["games"]) for row in table] == [("10", 8), ("500", 8)]
    for row in table:
        name = row["entrant"]
        games = [game for game in rows(tmp_path, "games.csv") if name in (game["white"], game["black"])]
        score = sum(abs((game["black"] == name) - float(game["white_score"])) for game in games) / len(games)
        assert row["elo"] == pytest.approx(400 * math.log10(score / (1 - score)), abs=0.01)
        nodes = values(tmp_path, "moves.csv", name, "nodes")
        assert row["mean_nodes"] == pytest.approx(sum(nodes) / len(nodes))
    assert "Elo is relative to plain." in exhibit.note
    line = plots.sweep(grown, KEY).axes[0].lines[0]
    assert list(line.get_xdata()) == [10, 500]
    assert list(line.get_ydata()) == pytest.approx([row["elo"] for row in table])
    with pytest.raises(ValueError, match="did you mean"):
        plots.sweep(grown, "evaluation.pawn")


def test_against_a_baseline_the_interval_is_that_of_the_difference(tmp_path):
    study = RunStudy(run(pawns([10], baseline="q+pawn=10-d2"), tmp_path))
    assert exhibits_of(study)[0].measures["elo"]["q+pawn=10-d2"].value == 0
    (pairing,) = study.pairings.values()
    found = harness.elo(pairing.pentanomial)
    assert study.ratings[0].elo == pytest.approx((found.elo, found.low, found.high))


def test_positions_alone_show_cost_and_the_share_solved_in_a_comparison_too(tmp_path):
    config = {"entrants": [{"sweep": {"depth": [1, 2, 4]}}], "positions": {"fens": MATES}}
    first, second = (run(config, tmp_path / name) for name in "ab")
    (exhibit,) = exhibits_of(RunStudy(first))
    assert list(exhibit.measures) == ["solved_percent", "mean_nodes", "mean_time_ms", "mean_memory_kb"]
    for name, found in exhibit.measures["solved_percent"].items():
        solved = sum(values(first.folder, "positions.csv", name, "solved"))
        assert found == pytest.approx([50 * solved, *(100 * end for end in binomtest(solved, 2).proportion_ci())])
    assert "Elo" not in exhibit.table().to_markdown()
    assert exhibit.chart().figure.axes[0].get_xscale() == "log"
    page = page_of(JointStudy(Pool([first, second])))
    assert {"sweep_depth_1", "sweep_depth_plot_2"} <= {item.id for item in items_of(page, "sweeps")}
