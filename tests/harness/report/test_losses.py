"""The section on move quality, against the same numbers worked out from the run's files."""

import shutil
import statistics

import pandas as pd
import pytest

import harness
from harness.figures.chart import Chart
from harness.report import contents
from harness.report.analysis.joint_study import JointStudy
from harness.report.analysis.losses import losses_of
from harness.report.analysis.pooled_runs import Pool
from harness.report.analysis.searches import Searches, Unit
from harness.report.analysis.study import RunStudy
from harness.report.exhibits.table import Table
from harness.report.topics import move_quality
from tests.harness.books.test_every import random_games
from tests.harness.running.test_judge import inline_judging, judge_in
from tests.runs import rows


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("losses")
    (folder / "games.pgn").write_text(random_games(12))
    config = {
        "entrants": [{"depth": [1, 2], "killer": ["off", "on"]}, {"nodes": 300, "captures": ["off", "mvv_lva"]}],
        "positions": {"file": folder / "games.pgn", "every": 5, "sample": 40, "judge": judge_in(folder)},
    }
    with inline_judging():
        return harness.run(config, folder / "out", quiet=True, report=False).folder


def items_of(folder):
    study = RunStudy(harness.load(folder))
    items = [item for part in move_quality.TOPIC.parts for item in contents.items_of(part, study)]
    tables = {item.id: item for item in items if isinstance(item, Table)}
    return tables, [item for item in items if isinstance(item, Chart)], " ".join(i for i in items if isinstance(i, str))


def test_the_tables_and_the_plot_hold_what_the_files_do(folder):
    tables, (chart,), text = items_of(folder)
    best = {row["fen"]: row["best_move"] for row in rows(folder, "judgements.csv")}
    means = {}
    for found in tables["loss_by_entrant"].data.itertuples():
        own = [row for row in rows(folder, "positions.csv") if row["entrant"] == found.entrant]
        losses = [int(row["loss_cp"]) for row in own]
        means[found.entrant] = statistics.mean(losses)
        assert found.mean_loss_cp_low < found.mean_loss_cp == pytest.approx(means[found.entrant])
        assert found.blunder_percent == pytest.approx(2.5 * sum(loss >= 200 for loss in losses))
        assert found.agreement_percent == pytest.approx(2.5 * sum(row["move"] == best[row["fen"]] for row in own))
    drawn = [y for bars in chart.figure.axes[0].containers for y in bars[0].get_ydata()]
    assert sorted(drawn) == pytest.approx(sorted(means.values()))

    pairs = tables["loss_differences"].data.set_index(["base", "variant"])
    assert pairs["loss_change_cp"].tolist() == pytest.approx([means[b] - means[a] for a, b in pairs.index])
    assert ("alphabeta-d1", "alphabeta-d2") in pairs.index
    assert any("-n300" in base and "-n300" in variant for base, variant in pairs.index)
    same_moves = pairs.loc["alphabeta-d2", "alphabeta+killer-d2"]
    assert (same_moves["better"], same_moves["worse"], same_moves.isna()["loss_change_cp_low"]) == (0, 0, True)
    assert "(depth 7)" in move_quality.rule(RunStudy(harness.load(folder)))
    assert "Warning" not in text


@pytest.mark.parametrize("lines_kept", [1, 8])
def test_an_unfinished_judge_is_reported(folder, tmp_path, lines_kept):
    out = shutil.copytree(folder, tmp_path / "out")
    lines = (out / "judgements.csv").read_bytes().splitlines(keepends=True)
    (out / "judgements.csv").write_bytes(b"".join(lines[:lines_kept]))
    judged = {(row["fen"], row["move"]) for row in rows(out, "judgements.csv")}
    missing = sum((row["fen"], row["move"]) not in judged for row in rows(out, "positions.csv"))
    tables, _, text = items_of(out)
    assert f"not scored the moves of {missing} of 240 searches" in text
    assert (
        sum(table.data["positions"].sum() for id, table in tables.items() if id == "loss_by_entrant") == 240 - missing
    )


def test_the_positions_of_one_game_are_one_cluster_in_a_run_and_in_a_comparison(folder, tmp_path):
    games = {row["position_id"].partition("-")[0] for row in rows(folder, "positions.csv")}
    assert 3 < len(games) <= 12
    assert f"intervals rest on {len(games)} games" in items_of(folder)[0]["loss_by_entrant"].note
    joint = JointStudy(Pool([harness.load(own) for own in (folder, shutil.copytree(folder, tmp_path / "copy"))]))
    assert joint.positions.rows["cluster"].nunique() == len(games)


def test_a_judge_that_ignored_its_limit_is_reported(folder, tmp_path):
    out = shutil.copytree(folder, tmp_path / "out")
    manifest = out / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"depth": 7', '"depth": 20'))
    assert "the judge did not keep to depth, but used a median of 7" in items_of(out)[2]


def test_no_interval_reaches_past_the_greatest_possible_loss():
    cells = {"entrant": "a", "nodes": 1, "time_ns": 1, "move": "e2e4", "best_move": "d2d4", "cluster": range(8)}
    searches = Searches(pd.DataFrame(cells | {"loss_cp": [560.0, 9, 2, 0, 0, 0, 0, 0]}), ["a"], Unit.POSITIONS)
    assert searches.mean("a", "loss_cp").high > losses_of(searches, "a").mean_loss_cp.high == 2000
