"""A class in its own process: stopped when it hangs, and otherwise as if it were in ours."""

import contextlib
import random
import sys

import chess
import numpy as np
import psutil
import pytest

from engine.time_manager import Clock
from harness import InputError
from harness.matches.referee import Rules, play_game
from harness.players.outside import Patience
from harness.players.protocol import Forfeit
from harness.players.python.host import Host
from harness.running.preflight import try_players
from tests.harness.players.players import POSITIONS, experiment_of, player_of
from tests.runs import is_gone, start, wait_for, write_config

SOURCE = """
import os, pathlib, random, time
import chess, numpy
from harness import Reply

def hang():
    pathlib.Path(__file__).with_name(f"hung-{os.getpid()}").touch()
    sum(range(10**18))  # One call into C, which holds the GIL.

class Guest:
    def __init__(self, hang_at=None, reply="move"):
        self.hang_at, self.reply = hang_at, reply
        if hang_at == "start":
            hang()

    def play(self, board, limit):
        if board.ply() == self.hang_at:
            hang()
        move = min(board.legal_moves, key=str)
        return eval(self.reply)
"""


@pytest.fixture(scope="module", autouse=True)
def one_host():
    with contextlib.closing(Host.open()):
        yield


@pytest.fixture
def guest(tmp_path):
    (tmp_path / "guest.py").write_text(SOURCE)
    return lambda name="guest", **entry: {"name": name, "python": f"{tmp_path}/guest.py:Guest", **entry}


def hung(folder):
    return [int(path.name.removeprefix("hung-")) for path in folder.glob("hung-*")]


def has_ended(pid):
    try:
        return is_gone(psutil.Process(pid))
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("entry", "termination"), [({"timeout_s": 1}, "timeout"), ({"tc": 0.3}, "time_forfeit")])
def test_a_hung_class_forfeits_with_the_moves_so_far_and_plays_the_next_game(guest, tmp_path, entry, termination):
    with player_of(guest(options={"hang_at": 4}, **entry)) as stuck, player_of(guest("other")) as other:
        game = play_game(stuck, other, chess.STARTING_FEN, Rules(8), 0, controls=(stuck.entrant.control, None))
        assert (game.termination, game.white_score, len(game.plies)) == (termination, 0, 4)
        assert list(map(has_ended, hung(tmp_path))) == [True]
        assert play_game(other, stuck, chess.STARTING_FEN, Rules(8), 0).termination == "max_plies"


@pytest.mark.parametrize("at_import", [False, True])
def test_a_class_that_hangs_before_its_first_move_is_refused(guest, tmp_path, at_import):
    (tmp_path / "guest.py").write_text(SOURCE + "hang()" * at_import)
    with pytest.raises(InputError, match=r"no answer within 0.5 s \(timeout_s\)"):
        try_players(experiment_of(guest(timeout_s=0.5, options={} if at_import else {"hang_at": "start"})), python=True)
    assert all(map(has_ended, hung(tmp_path)))


@pytest.mark.parametrize("hang_at", ["start", 0])
def test_a_hung_class_does_not_outlive_a_killed_run(guest, tmp_path, hang_at):
    if hang_at == "start" and sys.platform not in ("linux", "win32"):
        pytest.skip("this system cannot tie a process's life to its parent's")
    config = write_config(tmp_path, {"entrants": [guest(options={"hang_at": hang_at})], "positions": POSITIONS})
    with start("run", config, "--out", tmp_path / "out") as run:
        wait_for(lambda: hung(tmp_path) or run.poll() is not None)
        run.kill()
    (pid,) = hung(tmp_path)
    wait_for(lambda: has_ended(pid), 30)


def test_without_timeout_s_a_slow_class_is_announced_and_waited_for(guest, monkeypatch, capsys):
    with player_of(guest("slow", options={"reply": "time.sleep(0.3) or move"})) as player:
        monkeypatch.setattr("harness.players.python.host._QUIET_S", 0.01)
        assert player.play(chess.Board()).move.uci() == "a2a3"
        assert "timeout_s" not in player.entrant.describe()
    assert "slow has not answered" in capsys.readouterr().err


def test_both_sides_draw_from_the_generators_that_black_s_seed_set(guest):
    options = {"reply": "Reply(move, nodes=random.randrange(999), leaves=numpy.random.randint(999))"}
    with player_of(guest("a", options=options)) as white, player_of(guest("b", options=options)) as black:
        plies = play_game(white, black, chess.STARTING_FEN, Rules(4), 7).plies
    ours, numpy_s = random.Random(8), np.random.RandomState(8)
    expected = [(ours.randrange(999), numpy_s.randint(999)) for _ in range(4)]
    assert [(ply.reply.nodes, ply.reply.leaves) for ply in plies] == expected


def test_a_class_sees_the_history_and_the_clock(guest):
    reply = "Reply(move, nodes=len(board.move_stack), leaves=limit.clock.time_ms, time_ns=0)"
    board, seen = chess.Board(), []
    with player_of(guest(tc=60, options={"reply": reply})) as player:
        for step in ("e2e4", "e7e5", "g1f3", None, "b1c3"):
            board.push_uci(step) if step else board.pop()
            seen.append(player.play(board, Clock(59_000)))
        assert player.spent_ns > 0, "its own time_ns does not run its clock"
    assert [(own.nodes, own.leaves) for own in seen] == [(plies, 59_000) for plies in (1, 2, 3, 2, 3)]


@pytest.mark.parametrize(
    ("pv", "kept"), [("[move, chess.Move(52, 36)]", ["a2a3", "e7e5"]), ("(move, move)", ["a2a3"]), ("None", [])]
)
def test_a_class_may_give_its_line(guest, pv, kept):
    with player_of(guest(options={"reply": f"Reply(move, pv={pv}, seldepth=5, nodes=2**52)"})) as player:
        reply = player.play(chess.Board())
    assert ([move.uci() for move in reply.pv], reply.seldepth, reply.nodes) == (kept, 5, None)


@pytest.mark.parametrize("pv", ["'a2a3'", "['a2a3']", "move", "[chess.Move(99, 3)]"])
def test_a_line_of_other_things_than_moves_is_the_class_s_fault(guest, pv):
    with player_of(guest(options={"reply": f"Reply(move, pv={pv})"})) as player, pytest.raises(Forfeit, match="pv"):
        player.play(chess.Board())


@pytest.mark.parametrize(
    ("entry", "reply", "warning"),
    [
        ({"nodes": 50}, "Reply(move, nodes=limit.nodes)", None),
        ({"nodes": 50}, "Reply(move, nodes=9000)", "ignores nodes: given 50 nodes in a trial, it went on to 9,000"),
        ({"depth": 1}, "Reply(move, depth=4)", "ignores depth"),
        ({"time_ms": 1}, "time.sleep(0.05) or move", "ignores time_ms"),
    ],
)
def test_a_class_that_overruns_its_limit_is_warned_of(guest, entry, reply, warning):
    warnings = try_players(experiment_of(guest(options={"reply": reply}, **entry)), python=True).warnings
    assert [warning in text for text in warnings] == [True] * bool(warning)


def test_a_class_that_never_moves_does_not_hang_its_trial(guest, monkeypatch):
    monkeypatch.setattr("harness.players.trial.PATIENCE", Patience(0.1))
    (warning,) = try_players(experiment_of(guest(nodes=5, options={"reply": "hang()"})), python=True).warnings
    assert "may ignore nodes" in warning
