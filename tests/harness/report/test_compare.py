"""One report over several runs, against plain recomputation from their files."""

import json
import shutil
from pathlib import Path

import pytest

import harness
from harness.cli import main
from harness.report import compare_runs
from harness.report.analysis.joint_study import JointStudy
from harness.report.analysis.pooled_runs import Pool, labels_of
from harness.report.topics import method, results, warnings
from harness.report.topics.runs import runs as runs_table
from tests.harness.report.runs import run
from tests.runs import DATA, RELEASE_1, rows

FINISHED, UNFINISHED = (RELEASE_1 / "study" / name for name in ("finished", "unfinished"))


def joint(*folders, baseline=None):
    return JointStudy(Pool([harness.load(folder) for folder in folders]), baseline)


def key(fen):
    return " ".join(fen.split()[:4])


def nodes(folder, entrant):
    return {key(row["fen"]): int(row["nodes"]) for row in rows(folder, "positions.csv") if row["entrant"] == entrant}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def idea(folder, tmp_path_factory):
    """Twenty of `folder`'s positions with other ids and counters, one again, one near the fifty-move rule, one new."""
    keys = sorted(nodes(folder, "alphabeta-d2"))
    fens = [f"{own} 1 77" for own in keys[:20]] + [f"{keys[0]} 2 78", f"{keys[20]} 95 99"]
    config = {
        "entrants": [{"depth": 3}, {"depth": 3, "killer": "recent"}],
        "matches": {"games": 4, "max_plies": 10},
        "positions": {"fens": [*fens, "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]},
        "seed": 9,
    }
    return run(config, tmp_path_factory.mktemp("compare") / "idea").folder


def test_savings_and_costs_equal_plain_recomputation_and_no_run_is_touched(folder, idea, tmp_path, capsys):
    before = snapshot(folder) | snapshot(idea)
    assert main(["compare", str(folder), str(idea), "--out", str(tmp_path)]) == 0
    shown = capsys.readouterr().out
    assert "20 test positions are shared. 12 others are left out" in shown
    assert not any(text in shown for text in ("different machines", "fingerprints", "nan"))
    assert [(row["left_out"], row["repeats"]) for row in rows(tmp_path, "runs.csv")] == [("10", "0"), ("2", "1")]
    base, variant = nodes(folder, "alphabeta-d3"), nodes(idea, "alphabeta+recent-d3")
    saving = 100 * (1 - sum(variant[own] for own in sorted(base)[:20]) / sum(base[own] for own in sorted(base)[:20]))
    found = {(row["base"], row["variant"]): row for row in rows(tmp_path, "like_for_like.csv")}
    old = f"{folder.name}/alphabeta-d3"
    assert float(found[old, "idea/alphabeta+recent-d3"]["nodes_saving_percent"]) == pytest.approx(saving)
    assert [found[old, "idea/alphabeta-d3"][own] for own in ("positions", "nodes_saving_percent")] == ["20", "0"]
    means = {row["entrant"]: float(row["mean_nodes"]) for row in rows(tmp_path, "summary.csv")}
    for own in (folder, idea):
        counts = [int(row["nodes"]) for row in rows(own, "moves.csv") if row["entrant"] == "alphabeta-d3"]
        assert means[f"{own.name}/alphabeta-d3"] == pytest.approx(sum(counts) / len(counts))
    assert snapshot(folder) | snapshot(idea) == before


def test_each_run_keeps_its_own_results_in_a_group_of_its_own(folder, idea):
    together = results.results(joint(idea, folder)).data.set_index("entrant")
    for own in rows(folder, "report/results.csv"):
        row = together.loc[f"{folder.name}/{own['entrant']}"]
        assert [row["games"], row["elo"], row["group"]] == pytest.approx([int(own["games"]), float(own["elo"]), 2])


def test_positions_of_one_pair_of_games_in_either_run_are_one_cluster(folder, idea):
    pairs = {key(row["fen"]): row["pair_id"] for row in rows(folder, "positions.csv")}
    searches = joint(idea, folder).positions.rows
    assert searches.groupby(searches["position_id"].map(pairs))["cluster"].nunique().max() == 1
    assert 1 < searches["cluster"].nunique() < 20


def test_baseline_is_an_entrant_a_family_or_a_run(folder, idea):
    def bases(baseline):
        return [comparison.names[0] for comparison in joint(folder, idea, baseline=baseline).comparisons]

    assert bases("alphabeta-d3") == [f"{folder.name}/alphabeta-d3"] * 5
    assert bases("idea/alphabeta") == ["idea/alphabeta-d3"] * 3
    assert bases("idea")[0] == "idea/alphabeta-d3"
    with pytest.raises(harness.InputError, match="no entrant or run is named 'ida'"):
        bases("ida")


def test_equal_folder_names_are_told_apart():
    assert labels_of([Path("may/quick"), Path("june/quick"), Path("idea")]) == ["quick-1", "quick-2", "idea-3"]
    assert labels_of([Path("may/quick"), Path("may/idea")]) == ["quick", "idea"]


def test_another_host_search_file_or_setting_is_announced(tmp_path):
    copy = shutil.copytree(FINISHED, tmp_path / "copy")
    assert not [text for text in warnings.warnings(joint(FINISHED, copy)) if "differ" in text]
    (copy / "games.csv").write_text((copy / "games.csv").read_text().replace(",example,", ",laptop,"))
    manifest = json.loads((copy / "manifest.json").read_text())
    manifest["config"]["entrants"][0]["history"] = True
    manifest |= {"inputs": {"guest.py": "0"}, "search_signature": "1", "stages": [dict(manifest)] * 3}
    (copy / "manifest.json").write_text(json.dumps(manifest))
    study = joint(FINISHED, copy)
    shown = " ".join([*warnings.warnings(study), *method.history(study.by_run["copy"])])
    for text in ("different machines", "and #2 (", "fingerprints", "guest.py differs", "(history)", "extended 2 time"):
        assert text in shown


@pytest.mark.parametrize(
    ("hosts", "cpus", "known"),
    [
        (("laptop", "machine-0123abcd"), ("Abacus", "Abacus"), False),
        (("laptop", "machine-0123abcd"), ("Abacus", "Slide rule"), True),
        (("machine-4567abcd", "machine-0123abcd"), ("Abacus", "Abacus"), True),
    ],
)
def test_machines_are_called_different_only_if_that_is_known(hosts, cpus, known):
    loaded = [harness.load(FINISHED), harness.load(FINISHED)]
    for own, host, cpu in zip(loaded, hosts, cpus, strict=True):
        for frame in (own.games, own.positions):
            frame["host"], frame["cpu"] = host, cpu
    study = JointStudy(Pool(loaded))
    assert any("different machines" in text for text in warnings.warnings(study)) == known
    assert ("may be one machine" in runs_table(study).note) != known


def test_old_and_unfinished_runs_that_share_nothing_say_so(tmp_path):
    shown = compare_runs([FINISHED, harness.load(UNFINISHED), DATA / "format-1"], tmp_path)
    assert "The runs share no test position" in shown and "unfinished: The run is unfinished" in shown
    assert not (tmp_path / "like_for_like.csv").exists()
    games = sum(len(rows(folder, "games.csv")) for folder in (FINISHED, DATA / "format-1"))
    played = sum(int(row["games"]) for row in rows(tmp_path, "results.csv"))
    assert played == 2 * (games + len(harness.load(UNFINISHED).games))


@pytest.mark.parametrize(
    ("runs", "out", "cause"),
    [
        (["a"], "out", "at least two"),
        (["a", "b/../a"], "out", "given twice"),
        (["a", "c"], "out", "no such folder"),
        (["a", "b"], "b", "run's folder"),
        (["a", "b"], "a/report", "run's folder"),
        (["a", "b"], "index.html", "it is a file"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(tmp_path, capsys, runs, out, cause):
    for name in "ab":
        shutil.copytree(FINISHED, tmp_path / name)
    (tmp_path / "index.html").write_text("mine")
    before = snapshot(tmp_path)
    assert main(["compare", *(str(tmp_path / name) for name in runs), "--out", str(tmp_path / out)]) == 2
    assert cause in capsys.readouterr().err
    assert snapshot(tmp_path) == before
