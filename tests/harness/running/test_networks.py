"""A network is one of a run's inputs."""

import math
import re
import shutil

import chess
import pytest

import harness
from configs.networks import effects
from engine import Searcher
from harness.cli import main
from harness.report.analysis.comparisons import compare
from harness.report.analysis.study import RunStudy
from harness.report.exhibits.vocabulary import difference
from harness.report.topics.conclusion import confound
from tests.networks import write_network
from tests.runs import ROOT, TIMES, cli, write_config

CONFIG = """
entrants:
  - {depth: 2, evaluation: {network: nets/first.npz}}
  - {preset: modern, depth: 2, table_mb: 1, sweep: {evaluation.network: [nets/first.npz, OUTSIDE]}}
matches: {games: 4, max_plies: 12}
"""


@pytest.fixture
def config(tmp_path):
    (tmp_path / "study" / "nets").mkdir(parents=True)
    (tmp_path / "someone").mkdir()
    write_network(tmp_path / "study" / "nets" / "first.npz")
    outside = write_network(tmp_path / "someone" / "second.npz", seed=1)
    return write_config(tmp_path / "study", CONFIG.replace("OUTSIDE", outside.as_posix()))


def moves(run):
    return run.moves.drop(columns=TIMES, errors="ignore").sort_values(["game_id", "ply"], ignore_index=True)


def test_a_folder_with_networks_is_enough_to_report_and_to_rebuild(config, tmp_path):
    run = harness.run(config, tmp_path / "run", quiet=True, report=False)
    row = run.moves[run.moves["entrant"] == "alphabeta+first-d2"].iloc[0]
    alone = Searcher(depth=2, evaluation={"network": config.parent / "nets" / "first.npz"}).search(chess.Board(row.fen))
    assert (row.move, row.score, row.nodes) == (alone.move.uci(), alone.score, alone.nodes)
    shutil.rmtree(config.parent), shutil.rmtree(tmp_path / "someone")
    assert cli("report", tmp_path / "run").returncode == 0
    page = (tmp_path / "run" / "report" / "index.html").read_text("utf-8")
    assert "the neural network nets/first.npz" in page and "second.npz" in page
    assert not [own for own in (tmp_path / "run").rglob("*.*") if b"someone" in own.read_bytes()]
    assert moves(harness.run(tmp_path / "run", tmp_path / "again", quiet=True, report=False)).equals(moves(run))


def test_a_run_does_not_resume_with_another_network(config, tmp_path):
    harness.run(config, tmp_path / "run", quiet=True, report=False)
    write_network(config.parent / "nets" / "first.npz", seed=2)
    with pytest.raises(harness.InputError, match=r"first\.npz has changed") as refusal:
        harness.run(config, tmp_path / "run", quiet=True, report=False)
    assert "version" not in str(refusal.value)


def test_a_bad_network_is_named_at_its_line(config):
    (config.parent / "nets" / "first.npz").write_bytes(b"\x80")
    assert f"{config.name}, line 3" in (error := cli("check", config).stderr) and "expected a .npz file" in error


def test_the_configs_of_the_findings_check_once_their_networks_are_trained(tmp_path):
    assert main(["init", str(tmp_path)]) == 0
    configs = sorted((tmp_path / "networks").glob("*.yaml"))
    assert len(configs) >= 5
    for config in configs:
        for name in re.findall(r"network: (\S+\.npz)", config.read_text()):
            shutil.copy(ROOT / "engine" / "neural.npz", config.with_name(name))
        assert main(["check", str(config)]) == 0


def test_the_effect_of_a_technique_is_the_score_of_the_side_that_has_it(tmp_path, capsys):
    entrants = [{"preset": "modern", "nodes": 400, "table_mb": 1, "check_extension": ["off", "on"]}]
    run = harness.run({"entrants": entrants, "matches": {"games": 12}}, tmp_path, workers=1, quiet=True, report=False)
    games = run.games.to_dict("records")
    points = sum(own["white_score"] if "checkext" in own["white"] else 1 - own["white_score"] for own in games)
    effects.main(str(tmp_path))
    lead = 400 * math.log10(points / (12 - points))
    assert lead and f"check_extension 12 games {lead:+.0f} " in " ".join(capsys.readouterr().out.split())


def test_the_presets_margins_count_as_a_part_of_their_technique(tmp_path):
    entrants = [{"preset": "neural", "nodes": 300, "table_mb": 1, "futility": ["on", "off"]}]
    run = harness.run({"entrants": entrants, "matches": {"games": 2}}, tmp_path, workers=1, quiet=True, report=False)
    study = RunStudy(run)
    assert confound(study, compare(*study.entrants)) == ""


def test_a_margin_that_is_set_back_to_its_default_is_told_with_both_values(tmp_path):
    entrants = [{"preset": "neural", "nodes": 300, "table_mb": 1, "futility_margin": [71, 90]}]
    run = harness.run({"entrants": entrants, "matches": {"games": 2}}, tmp_path, workers=1, quiet=True, report=False)
    study = RunStudy(run)
    told = difference(study, compare(*study.entrants), ("A", "B"))
    assert told == "B is A with futility_margin = 90 in place of futility_margin = 71."
