"""UCI engines and Python classes as entrants."""

import sys

import chess
import psutil
import pytest

import harness
from engine import Searcher
from harness import InputError
from harness.config import shipped_folder
from harness.players.python.instance import Answer
from tests.boards import NAMED
from tests.harness.players.players import player_of
from tests.runs import contents, is_gone, mock, rows, write_config


def duel(tmp_path, entrant, games=2, **extra):
    config = {
        "entrants": [{"name": "guest", **entrant}, {"depth": 1}],
        "matches": {"games": games, "max_plies": 12},
        **extra,
    }
    return harness.run(write_config(tmp_path, config), tmp_path / "out", workers=1, quiet=True, report=False)


def guest_points(run):
    return run.games["white_score"].where(run.games["white"] == "guest", 1 - run.games["white_score"]).tolist()


def started(log):
    return [int(line.split()[1]) for line in log.read_text().splitlines() if line.startswith("started")]


def test_an_engine_gets_its_options_its_limits_and_a_new_game_each_time(tmp_path):
    log = tmp_path / "log"
    run = duel(
        tmp_path,
        {"uci": mock("good", log), "depth": 2, "nodes": 500, "time_ms": 40, "options": {"hash": 16, "Careful": "no"}},
        4,
    )
    sent = log.read_text().rpartition("started")[2].splitlines()
    assert {"setoption name hash value 16", "setoption name careful value false"} <= {line.lower() for line in sent}
    assert {line for line in sent if line.startswith("go")} == {"go depth 2 nodes 500 movetime 40"}
    assert sent.count("ucinewgame") == 4
    assert len(started(log)) == 2, "once to check its options, and once to play"
    own = run.moves[run.moves["entrant"] == "guest"]
    assert (set(own["nodes"]), set(own["score"]), own["leaves"].count(), own["cpu_ns"].count()) == ({1234}, {17}, 0, 0)
    assert run.manifest["id_names"] == {"guest": "Mock 1.0"}
    assert [row["id_name"] for row in rows(run.folder, "entrants.csv")] == ["Mock 1.0", ""]
    assert run.entrants["node_source"].tolist() == ["the engine's own count", "plyground"]


@pytest.mark.parametrize(
    ("behaviour", "termination"),
    [
        ("exit", "crash"),
        ("silent", "timeout"),
        *((name, "illegal_move") for name in ("illegal", "impossible", "null", "none")),
    ],
)
def test_a_failing_engine_loses_that_game_is_restarted_and_is_not_left_running(tmp_path, behaviour, termination):
    log = tmp_path / "log"
    run = duel(tmp_path, {"uci": mock(behaviour, log), "depth": 2, "timeout_s": 1 if behaviour == "silent" else 60})
    assert run.games["termination"].tolist() == [termination] * 2
    assert guest_points(run) == [0, 0]
    assert run.games["detail"].str.len().min() > 10
    assert len(started(log)) == 3
    assert all(not psutil.pid_exists(pid) or is_gone(psutil.Process(pid)) for pid in started(log))


def test_start_up_is_not_held_to_the_move_timeout(tmp_path):
    run = duel(tmp_path, {"uci": mock("slow"), "depth": 1, "timeout_s": 1.4})
    assert run.games["detail"].isna().all()


def test_what_an_engine_does_not_report_is_empty(tmp_path):
    run = duel(tmp_path, {"uci": mock("terse"), "depth": 1})
    assert run.moves.groupby("entrant")[["nodes", "score", "depth"]].count().loc["guest"].tolist() == [0, 0, 0]
    assert run.games[["white_nodes", "black_nodes"]].isna().sum().tolist() == [1, 1]


@pytest.mark.parametrize(
    ("entrant", "cause"),
    [
        ({"uci": mock("good"), "depth": 1, "options": {"Hsh": 1}}, "no option 'Hsh'"),
        ({"uci": mock("good"), "depth": 1, "options": {"Hash": 65}}, "at most 64"),
        ({"uci": mock("good"), "depth": 1, "options": {"Careful": "maybe"}}, "on or off"),
        ({"uci": mock("good")}, "needs a limit"),
        (
            {"uci": mock("dead"), "depth": 1},
            r"cannot start: .* code 3; its last words: libnet.so: no such",
        ),
        ({"python": "player.py:Missing"}, "no class Missing"),
        ({"python": "player.py:Mute"}, "no method play"),
        ({"python": "player.py:Mute", "options": {"size": 1}}, "TypeError"),
    ],
)
def test_a_player_that_cannot_work_is_refused_before_game_1(tmp_path, entrant, cause):
    (tmp_path / "player.py").write_text("class Mute: pass")
    with pytest.raises(InputError, match=rf"line \d+: .*{cause}"):
        duel(tmp_path, entrant)
    assert not (tmp_path / "out").exists()


def test_stockfish_plays_the_same_games_with_one_worker_and_two(tmp_path, stockfish):
    config = {
        "entrants": [{"name": "guest", "uci": stockfish, "depth": 5, "options": {"Hash": 1}}, {"depth": 1}],
        "matches": {"games": 4},
        "positions": {"fens": [NAMED["back-rank"]]},
    }
    one, two = (harness.run(config, tmp_path / str(n), workers=n, quiet=True, report=False) for n in (1, 2))
    assert contents(one.folder) == contents(two.folder)
    assert guest_points(one) == [1] * 4
    assert one.positions["score"].tolist() == [29_999] * 2


PLAYER = """
from __future__ import annotations
import dataclasses, random, sys
import chess
from harness import Reply

@dataclasses.dataclass
class Guest:
    bonus: int = 0
    calls: int = 0

    def play(self, board, limit):
        self.calls += 1
        print("chatter on stdout")
        move = random.choice(sorted(board.legal_moves, key=str))
        board.clear()
        if self.calls == 3:
            {third}
        return Reply(move, nodes=self.calls + self.bonus, depth=limit.depth)
"""


def test_a_python_class_is_seeded_fresh_for_each_game_and_cannot_harm_the_board(tmp_path):
    runs = []
    for folder in (tmp_path / "a", tmp_path / "b"):
        folder.mkdir()
        (folder / "player.py").write_text(
            PLAYER.format(third="return Reply(move, float('inf'), limit.depth, nodes=103)")
        )
        runs.append(duel(folder, {"python": "player.py:Guest", "depth": 7, "options": {"bonus": 100}}))
    assert contents(runs[0].folder) == contents(runs[1].folder)
    own = runs[0].moves[runs[0].moves["entrant"] == "guest"]
    assert own["score"].dropna().tolist() == [30_000] * 2
    assert own["nodes"].tolist() == [101, 102, 103, 104, 105, 106] * 2
    assert (set(own["depth"]), own["leaves"].count(), own["time_ns"].count()) == ({7}, 0, 12)


@pytest.mark.parametrize(
    ("third", "termination", "detail"),
    [
        ("raise KeyError('a,\\nb')", "exception", "KeyError: 'a,\\nb' (player.py, line 18)"),
        ("sys.exit(4)", "exception", "SystemExit: 4"),
        ("return chess.Move.from_uci('a1h8')", "illegal_move", "played a1h8"),
        ("return 'e2e4'", "illegal_move", "not a chess.Move"),
        ("return chess.Move(99, 3)", "illegal_move", "does not exist"),
        ("return Reply(move, nodes=-5)", "exception", "nodes cannot be -5"),
    ],
)
def test_a_python_fault_loses_that_game_with_its_reason(tmp_path, third, termination, detail):
    (tmp_path / "player.py").write_text(PLAYER.format(third=third))
    run = duel(tmp_path, {"python": "player.py:Guest"})
    assert (run.games["termination"].tolist(), guest_points(run)) == ([termination] * 2, [0, 0])
    assert detail in run.games["detail"][0]


@pytest.mark.parametrize("wall_ns", [1_000, 1_000_000_000])
def test_only_a_short_call_on_windows_has_no_cpu_time(tmp_path, monkeypatch, wall_ns):
    (tmp_path / "player.py").write_text(PLAYER.format(third="pass"))
    with player_of({"python": f"{tmp_path}/player.py:Guest"}) as player:
        monkeypatch.setattr(player, "ask", lambda *_: Answer("e2e4", None, {}, [], wall_ns, 700))
        reply = player.play(chess.Board())
    assert (reply.time_ns, reply.cpu_ns) == (wall_ns, None if (sys.platform, wall_ns) == ("win32", 1_000) else 700)


def test_an_edited_player_does_not_mix_into_its_old_run(tmp_path):
    (tmp_path / "player.py").write_text(PLAYER.format(third="pass"))
    duel(tmp_path, {"python": "player.py:Guest"})
    (tmp_path / "player.py").write_text(PLAYER.format(third="self.bonus = 1"))
    with pytest.raises(InputError, match=r"player\.py has changed"):
        duel(tmp_path, {"python": "player.py:Guest"})


def test_the_shipped_example_changes_the_cost_and_not_the_score(tmp_path):
    entrant = {"python": f"{shipped_folder()}/countermove.py:Countermove", "depth": 3}
    config = {"entrants": [entrant], "positions": {"fens": [NAMED["italian"]]}}
    found = harness.run(config, tmp_path, quiet=True, report=False).positions.iloc[0]
    plain = Searcher(depth=3).search(chess.Board(NAMED["italian"]))
    assert (found["move"], found["score"]) == (plain.move.uci(), plain.score)
    assert found["nodes"] < plain.nodes


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"nodes": 500}, "Countermove ignores nodes"),
        ({"tc": 60}, "Countermove ignores tc"),
        ({"depth": 2, "options": {"futility": True}}, "the reference search has no futility"),
    ],
)
def test_a_subclass_of_the_reference_is_refused_what_it_would_ignore(tmp_path, entry, cause):
    with pytest.raises(InputError, match=rf"line \d+: .*{cause}"):
        duel(tmp_path, {"python": f"{shipped_folder()}/countermove.py:Countermove", **entry})
    assert not (tmp_path / "out").exists()


DEEPENING = """
from engine import Options
from engine.reference import ReferenceSearch

class Deepening(ReferenceSearch):
    def __init__(self):
        super().__init__(Options())

    def play(self, board, limit):
        nodes = depth = 0
        while nodes < limit.nodes and depth < (limit.depth or 9):
            depth += 1
            self.options = Options.parse({"depth": depth})
            found = self.search(board)
            nodes += found.nodes
        return found._replace(nodes=nodes)
"""


def test_a_subclass_that_returns_a_bare_move_cannot_ignore_its_budget_either(tmp_path):
    ignoring = DEEPENING.replace("nodes < limit.nodes and ", "").replace("found._replace(nodes=nodes)", "found.move")
    (tmp_path / "player.py").write_text(ignoring)
    with pytest.raises(InputError, match="Deepening ignores nodes"):
        duel(tmp_path, {"python": "player.py:Deepening", "nodes": 5, "depth": 2})


def test_a_subclass_of_the_reference_may_keep_a_budget_itself(tmp_path):
    (tmp_path / "player.py").write_text(DEEPENING)
    assert duel(tmp_path, {"python": "player.py:Deepening", "nodes": 5}).games["plies"].tolist() == [12, 12]
