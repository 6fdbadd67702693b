"""What a Python entrant prints is shown at once, and never costs it a game."""

import os
import subprocess
import sys

from tests.runs import ROOT, command, rows, wait_for, write_config

PLAYER = """
import pathlib, sys, time

class Chatty:
    def __init__(self):
        print("made →")

    def play(self, board, limit):
        print("e2 → e4 \\ud800", file=sys.stderr)
        print("thinking → ", end="")
        while not pathlib.Path(__file__).with_name("seen").exists():
            time.sleep(0.01)
        return next(iter(board.legal_moves))
"""
ENVIRONMENT = os.environ | {"PYTHONUNBUFFERED": "", "PYTHONIOENCODING": "cp1252"}


def chatty(folder):
    (folder / "player.py").write_text(PLAYER, "utf-8")
    entrants = [{"python": "player.py:Chatty"}, {"algorithm": "random"}]
    return write_config(folder, {"entrants": entrants, "matches": {"games": 2, "max_plies": 2}})


def terminations(folder):
    return [row["termination"] for row in rows(folder / "out", "games.csv")]


def test_prints_are_shown_while_the_entrant_still_thinks(tmp_path):
    words = command("run", chatty(tmp_path), "--out", tmp_path / "out", "--workers", 1, "--no-report")
    log = tmp_path / "log"
    with log.open("wb") as file, subprocess.Popen(words, cwd=ROOT, env=ENVIRONMENT, stderr=file) as process:
        try:
            wait_for(lambda: "thinking → ".encode() in log.read_bytes() or process.poll() is not None)
        finally:
            (tmp_path / "seen").touch()
    assert terminations(tmp_path) == ["max_plies"] * 2
    shown = log.read_bytes()
    assert [shown.count(text.encode()) for text in ("made →", "e2 → e4 \\ud800", "thinking → ")] == [4, 3, 3]


def test_prints_that_nobody_reads_lose_no_game(tmp_path):
    (tmp_path / "seen").touch()
    script = "import harness, sys; harness.run(*sys.argv[1:], workers=1, quiet=True, report=False)"
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        words = [sys.executable, "-c", script, chatty(tmp_path), tmp_path / "out"]
        subprocess.run(words, cwd=ROOT, env=ENVIRONMENT, stderr=closed, timeout=300, check=False)
    assert terminations(tmp_path) == ["max_plies"] * 2
