"""Game clocks. The players here say how long they took, so no test depends on the machine's speed."""

import io

import chess
import chess.pgn
import pytest

import harness
from engine.time_manager import Clock, allot, share_ms
from harness import InputError, Limit
from harness.config import load_config
from harness.matches.clocks import SideClock
from harness.matches.referee import Rules, play_game
from harness.players.time_control import TimeControl, read_time_control
from tests.harness.matches.test_referee import QUIET, Script
from tests.runs import rows


class Timed(Script):
    """Takes the given milliseconds for each ply, and notes the clocks that it is shown."""

    def __init__(self, moves, times):
        super().__init__(moves)
        self.times, self.shown = times, []

    def play(self, board, clock=None):
        self.shown.append(clock)
        self.spent_ns = round(self.times[len(board.move_stack)] * 1e6)
        return super().play(board)


def play(times, white, black, moves=QUIET, fen=chess.STARTING_FEN):
    script = Timed(moves, times)
    return play_game(script, script, fen, Rules(len(times)), 0, None, (white, black)), script.shown


@pytest.mark.parametrize(
    ("typed", "expected", "written"),
    [
        ("10+0.1", (10_000, 100, None), "10+0.1"),
        (" 10s + .10 s", (10_000, 100, None), "10+0.1"),
        ("40/60", (60_000, 0, 40), "40/60"),
        ("40/2:30+1", (150_000, 1000, 40), "40/150+1"),
        ("0+1", (0, 1000, None), "0+1"),
        (60, (60_000, 0, None), "60"),
        ("0.57+0", (570, 0, None), "0.57"),
    ],
)
def test_a_time_control_is_read_as_people_type_it(typed, expected, written):
    control = read_time_control(typed)
    assert (control[:3], str(control)) == (expected, written)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"tc": "10+0,1"}, "decimals with a point"),
        ({"tc": "blitz"}, "like 10\\+0.1"),
        ({"tc": "-5"}, "no time control"),
        ({"tc": None}, "tc has no value"),
        ({"tc": []}, "no time control"),
        ({"tc": "0+0"}, "use time_ms"),
        ({"tc": "0/60"}, "period of no moves"),
        ({"tc": "1+0.0005"}, "finer than a millisecond"),
        ({"tc": "99999999"}, "past the limit"),
        ({"margin_ms": 5}, "goes with a game clock"),
        ({"tc": 1, "backend": "reference"}, "cannot keep to a clock"),
    ],
)
def test_a_bad_clock_is_refused_with_its_cause(entry, cause):
    with pytest.raises(InputError, match=cause):
        load_config({"entrants": [entry, {"depth": 1}], "matches": {}})


def test_each_side_has_its_own_increment_and_period():
    game, shown = play([300, 100.5, 200, 100.5, 50, 700], TimeControl(1000, 10), TimeControl(500, 0, 2))
    assert [(ply.clock_ms, ply.clock_after_ms) for ply in game.plies] == [
        *((1000, 710), (500, 399), (710, 520), (399, 799), (520, 480), (799, 99))
    ]
    assert shown[2:4] == [Clock(710, 10, None, 399, 0), Clock(399, 0, 1, 520, 10)]
    assert (shown[5].moves_to_go, game.termination) == (2, "max_plies")


def test_without_a_base_time_the_first_move_has_the_increment():
    control = read_time_control("0+1")
    game, _ = play([400, 1000, 1600, 1051], control, control)
    assert [(ply.clock_ms, ply.clock_after_ms) for ply in game.plies] == [(1000, 1600), (1000, 1000), (1600, 1000)]
    assert (game.white_score, game.termination) == (1, "time_forfeit")


def test_a_clock_for_the_whole_match_is_pointed_to_the_entrants():
    with pytest.raises(InputError, match="tc belongs in each entrant"):
        load_config({"entrants": [{"depth": [1, 2]}], "matches": {"tc": "10+0.1"}})


def test_a_side_without_a_clock_takes_any_time():
    game, shown = play([1, 10**9], TimeControl(1000), None)
    assert (shown, game.termination) == ([Clock(1000), None], "max_plies")


def test_the_flag_falls_only_past_the_games_margin_and_the_late_move_is_not_played():
    control = TimeControl(100, 20, margin_ms=30)
    game, _ = play([110, 0, 40.1, 0], control, control)
    assert (len(game.plies), game.white_score, game.termination) == (2, 0, "time_forfeit")
    assert game.detail == "white: took 40.1 ms with 20 ms on its clock and a margin of 20 ms"


@pytest.mark.parametrize(
    ("fen", "expected"),
    [
        ("4k3/8/8/8/8/8/P7/4K3 w - - 0 1", (0.5, "time_without_material")),
        ("4kn2/8/8/8/8/8/P7/4K3 w - - 0 1", (0, "time_forfeit")),  # The pawn can hem its own king in.
        ("4kn2/8/8/8/8/8/8/3QK3 w - - 0 1", (0.5, "time_without_material")),
        ("4k3/p7/8/8/8/8/8/3QK3 w - - 0 1", (0, "time_forfeit")),
    ],
)
def test_a_fallen_flag_is_a_draw_if_the_other_side_cannot_mate(fen, expected):
    game, _ = play([500], TimeControl(100), None, "Kf1", fen)
    assert (game.white_score, game.termination) == expected


@pytest.mark.parametrize("control", ["1+0.01", "0.2+0.002", "60", "40/1", "1/0.1", "1+5"])
def test_a_player_that_always_takes_its_hard_limit_never_runs_out(control):
    class Slowest:
        def play(self, board, clock):
            self.spent_ns = int(allot(clock).hard_ms * 1e6)

    clock, lowest = SideClock(read_time_control(control)._replace(margin_ms=0)), []
    for _ in range(80):
        clock.ask(Slowest(), None, None)
        lowest.append(clock.left_ms)
    assert min(lowest) > 0


def test_a_class_that_knows_no_clocks_is_given_a_time_for_the_move():
    clock = Clock(3030, 40)
    assert share_ms(clock) == 3000 / 30 + 30
    assert (Limit(4).under(clock), Limit(time_ms=7).under(clock)) == ((4, None, 130), (None, None, 7))
    assert (Limit(4).under(clock).clock, Limit(4).under(None).clock) == (clock, None)


CONFIG = {
    "entrants": [
        {"depth": 2, "tc": ["3600+1.5", "2/600"]},
        {"depth": 1},
        {"name": "paced", "tc": "0.1+0.001", "margin_ms": 10**6},
    ],
    "matches": {"pairing": "round_robin", "games": 2, "max_plies": 8},
    "positions": {"fens": [chess.STARTING_FEN]},
}


def test_a_run_records_its_clocks_and_a_lost_pgn_comes_back_with_them(tmp_path, inline):
    run = harness.run(CONFIG, tmp_path, quiet=True, report=False)
    controls = dict(zip(run.entrant_names, ["3600+1.5", "2/600", "-", "0.1+0.001"], strict=True))
    assert run.entrant_names == ["alphabeta-d2-tc3600+1.5", "alphabeta-d2-tc2/600", "alphabeta-d1", "paced"]
    assert run.entrants["nodes"].isna().all() and run.entrants["depth"].isna().tolist() == [False] * 3 + [True]
    assert set(run.moves.query("entrant == 'alphabeta-d2-tc2/600'")["depth"]) <= {1, 2}
    assert run.positions["move"].notna().all()

    text = (tmp_path / "games.pgn").read_text()
    stream, moves = io.StringIO(text), iter(rows(tmp_path, "moves.csv"))
    for _ in range(12):
        game = chess.pgn.read_game(stream)
        for side in ("White", "Black"):
            assert game.headers[f"{side}TimeControl"] == controls[game.headers[side]]
        for node, row in zip(game.mainline(), moves, strict=False):
            assert (node.clock() is None) == (row["entrant"] == "alphabeta-d1") == (row["clock_ms"] == "")
            assert node.clock() is None or round(1000 * node.clock()) == int(row["clock_after_ms"])
            assert row["pv"].split()[:1] == [row["move"]]

    for damage in (lambda path: None, lambda path: path.unlink()):
        damage(tmp_path / "games.pgn")
        harness.run(CONFIG, tmp_path, quiet=True, report=False)
        assert (tmp_path / "games.pgn").read_text() == text
    assert not (tmp_path / "set-aside").exists()


def test_a_flag_is_in_the_rows_and_the_pgn_in_the_standards_words(tmp_path, inline, monkeypatch):
    monkeypatch.setattr("harness.players.builtin.BuiltinPlayer.spent_ns", 400 * 10**6)
    config = {"entrants": [{"depth": [1, 2], "tc": "1"}], "matches": {"games": 2, "openings": "start"}}
    run = harness.run(config, tmp_path, quiet=True, report=False)
    assert run.games[["termination", "plies", "white_score"]].to_numpy().tolist() == [["time_forfeit", 4, 0]] * 2
    game = chess.pgn.read_game(io.StringIO((tmp_path / "games.pgn").read_text()))
    assert [game.headers[tag] for tag in ("TimeControl", "Termination", "Result")] == ["1", "time forfeit", "0-1"]
    assert [node.clock() for node in game.mainline()] == [0.6, 0.6, 0.2, 0.2]
    with pytest.raises(InputError, match="tc was 1 and is now 2"):
        harness.run(config | {"entrants": [{"depth": [1, 2], "tc": "2"}]}, tmp_path, quiet=True)
