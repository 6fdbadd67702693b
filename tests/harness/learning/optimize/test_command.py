"""Whole tunings."""

import contextlib
import shutil

import psutil
import pytest
import yaml

import harness
from harness.cli import main
from harness.config import load_config, shipped_folder
from harness.learning.optimize import games
from tests.harness.learning.optimize.test_plan import PLUGIN
from tests.runs import is_gone, line_count, mock, rows, start, wait_for, write_config

KNIGHT = "evaluation.pieces.knight"
SMALL = {
    "entrants": [{"depth": 1, "quiescence": True, "captures": "mvv_lva"}],
    "optimize": {"games": 120, "vary": {KNIGHT: {"start": 50, "min": 0, "max": 600}}},
    "matches": {"games": 4, "max_plies": 30, "adjudication": {"resign": {"score": 200}}},
}


def optimize(config, out, *flags):
    return main(["optimize", str(config), "--out", str(out), "--quiet", *flags])


def changed(config, **section):
    return config | {"optimize": config["optimize"] | section}


def test_piece_values_that_start_far_off_come_back(tmp_path, inline, capsys):
    """The shipped config, cut to a quarter of its games and one ply."""
    config = yaml.safe_load((shipped_folder() / "piece-values.yaml").read_text("utf-8"))
    config["entrants"][0]["depth"], config["matches"]["games"] = 1, 40
    assert optimize(write_config(tmp_path, changed(config, games=1000)), tmp_path / "out") == 0
    best = load_config(tmp_path / "out" / "best.yaml").entrants[0].player.evaluation.opening.pieces
    _, knight, bishop, rook, queen, _ = best
    assert max(knight, bishop) < rook < queen
    assert [knight, bishop, rook, queen] == pytest.approx([300, 300, 500, 900], rel=1 / 3)
    steps = rows(tmp_path / "out", "steps.csv")
    assert (len(steps), float(steps[0][KNIGHT]), round(float(steps[-1][KNIGHT]))) == (501, 150, knight)
    assert "stronger than the start" in capsys.readouterr().out
    assert harness.load(tmp_path / "out" / "match").entrant_names == ["best", "start"]


def test_a_tuning_that_is_killed_and_resumed_with_other_workers_takes_the_same_steps(tmp_path, inline):
    config, out = write_config(tmp_path, changed(SMALL, method="genetic", games=400)), tmp_path / "killed"
    process = start("optimize", config, "--out", out, "--workers", 2, "--quiet")
    wait_for(lambda: line_count(out / "pairs.log") > 40 or process.poll() is not None)
    process.kill()
    process.communicate()
    assert 40 < line_count(out / "pairs.log") < 200
    with (out / "pairs.log").open("ab") as file:
        file.write(b"7")
    assert optimize(config, out) == optimize(config, tmp_path / "whole") == 0
    assert len({row[KNIGHT] for row in rows(out, "steps.csv")}) > 10
    for name in ("steps.csv", "best.yaml"):
        assert (out / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert not list(out.glob("*.kept-*"))


def test_the_match_has_openings_of_a_small_book_that_the_tuning_never_saw(tmp_path, inline, monkeypatch, capsys):
    lines = (shipped_folder() / "middlegames.epd").read_text().split("\n")[2:8]
    (tmp_path / "book.epd").write_text("\n".join(lines))
    seen, run = set(), games.PairJob.run
    monkeypatch.setattr(games.PairJob, "run", lambda job, roster: seen.add(job.opening.fen) or run(job, roster))
    config = SMALL | {"matches": SMALL["matches"] | {"games": 20, "openings": "book.epd"}}
    assert optimize(write_config(tmp_path, config), tmp_path / "out") == 0
    fresh = {row["opening_fen"] for row in rows(tmp_path / "out" / "match", "games.csv")}
    assert (len(seen), len(fresh), len(seen | fresh)) == (3, 3, 6)
    printed = capsys.readouterr()
    assert "the final match has 6 games" in printed.err
    assert "No gain was shown: the interval includes 0" in printed.out
    assert len(load_config(tmp_path / "out" / "best.yaml").book) == 6


def test_nothing_of_a_user_s_is_lost_and_no_other_tuning_is_mixed_in(tmp_path, inline, capsys):
    config, out = changed(SMALL, games=8), tmp_path / "out"
    assert optimize(path := write_config(tmp_path, config), tmp_path) == 2
    assert "it holds test.yaml, which optimize did not write" in capsys.readouterr().err
    assert optimize(path, out) == 0
    written = {name: (out / name).read_text() for name in ("steps.csv", "best.yaml")}
    others = {
        "optimize.games was 8 and is now 10": changed(config, games=10),
        "seed was 1 and is now 2": config | {"seed": 2},
        "depth was 1 and is now 2": config | {"entrants": [config["entrants"][0] | {"depth": 2}]},
        "run its best.yaml": config | {"matches": config["matches"] | {"games": 6}},
    }
    for message, other in others.items():
        assert optimize(write_config(tmp_path, other, "other.yaml"), out) == 2
        assert message in capsys.readouterr().err
    for name, text in written.items():
        (out / name).write_text(text.replace(",", ";"))
    assert optimize(path, out) == 0
    for name, text in written.items():
        assert (out / name).read_text() == text
        assert (out / name.replace(".", ".kept-1.")).read_text() == text.replace(",", ";")
    assert "Each search below is run at" in (out / "report" / "index.html").read_text("utf-8")
    shutil.rmtree(out / "report")
    assert main(["report", str(out), "--language", "id"]) == 0
    assert "Nilai hasil penalaan" in (out / "report" / "index.html").read_text("utf-8")


def test_a_plug_in_is_compiled_once_and_may_not_change(tmp_path, inline, monkeypatch, capsys):
    from engine.plugins.native import _compile

    (plugin := tmp_path / "idea.py").write_text(PLUGIN)
    config = changed(SMALL, games=8, vary=["params.bonus"]) | {"entrants": [{"depth": 1, "plugin": "idea.py"}]}
    config, before = write_config(tmp_path, config), _compile.cache_info().misses
    assert optimize(config, tmp_path / "a" / "b") == 0
    assert _compile.cache_info().misses == before + 1
    assert load_config(tmp_path / "a" / "b" / "best.yaml").entrants[0].player.plugin.source == PLUGIN
    run = games.PairJob.run
    monkeypatch.setattr(games.PairJob, "run", lambda *given: plugin.write_text(PLUGIN[:-1] + " + 1\n") and run(*given))
    assert optimize(config, tmp_path / "edited") == 1
    assert line_count(tmp_path / "edited" / "pairs.log") == 0
    assert optimize(config, tmp_path / "edited") == 2
    assert "idea.py has changed" in capsys.readouterr().err


def test_an_engine_gets_each_value_leaves_no_process_and_its_lines_come_back(tmp_path, inline, capsys):
    log, out = tmp_path / "engine.log", tmp_path / "out"
    config = changed(SMALL, games=4, vary="Hash, int, 30.0, 1.0, 64.0, 10, 0.002")
    config |= {"entrants": [{"uci": mock("fine", log), "depth": 1}], "matches": {"max_plies": 2}}
    assert optimize(write_config(tmp_path, config), out) == 0
    lines = log.read_text().splitlines()
    sent = [int(line.split()[-1]) for line in lines if line.startswith("setoption name Hash")]
    assert sorted(sent[-2:]) == [20, 40]
    for line in lines:
        with contextlib.suppress(psutil.NoSuchProcess):
            assert not line.startswith("started") or is_gone(psutil.Process(int(line.split()[1])))
    assert (out / "spsa-input.txt").read_text() == "Hash, int, 30, 1.0, 64.0, 10, 0.002\n"
    assert (out / "spsa-output.txt").read_text() == "Hash, 30\n"
    assert "the tuning ended at its start" in capsys.readouterr().out
