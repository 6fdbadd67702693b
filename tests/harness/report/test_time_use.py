from types import SimpleNamespace

import chess
import pandas as pd
import pytest

from harness import plots
from harness.config import load_config
from harness.languages.limits import limit_of
from harness.report.analysis import clocks
from harness.report.analysis.comparisons import differing, find_comparisons, fixed_depth, limits
from harness.report.analysis.study import RunStudy, Study
from harness.report.contents import page_of
from harness.report.topics.time_use import time_use
from tests.harness.report.runs import items_of, run, values

BLACK_TO_MOVE = chess.STARTING_FEN.replace(" w ", " b ")


def described(*entries):
    return load_config({"entrants": list(entries), "matches": {}}).resolved()["entrants"]


def scripted(tc, games, moves):
    """A study of `a`, which has the clock and White, against `b`. `moves` are a's."""
    entrants = described({"name": "a", "tc": tc}, {"name": "b"})
    games = pd.DataFrame(games, columns=["game_id", "opening_fen", "plies", "termination"]).assign(white="a", black="b")
    moves = pd.DataFrame(moves, columns=["game_id", "ply", "clock_ms", "time_ms", "clock_after_ms", "depth"])
    moves = moves.assign(entrant="a", time_ns=moves["time_ms"] * 1e6)
    source = {"config": {"entrants": entrants}, "entrant_names": ["a", "b"], "games": games}
    return Study(SimpleNamespace(**source, read_moves=lambda columns: moves[["game_id", *columns]]))


def test_the_lowest_clock_is_before_the_increment_and_the_new_period():
    games = [(1, chess.STARTING_FEN, 5, "checkmate"), (2, BLACK_TO_MOVE, 2, "checkmate")]
    moves = [
        (1, 5, 1110, 200, 1010, 6),
        (1, 1, 1000, 400, 700, 4),
        (1, 3, 700, 690, 1110, 5),
        (2, 2, 1000, 10, 1090, 1),
    ]
    (own,) = clocks.clocked(scripted("2/1+0.1", games, moves))
    assert clocks.time_use(own) == (2, 4, 325, 690, 10, 1050, 0, 4)
    assert clocks.by_move_number(own).to_dict("index") == {
        1: {"games": 2, "clock_ms": 1000, "lowest": 1000, "time_ms": 205, "longest": 400}
    }


def test_a_flag_is_that_of_the_side_to_move_even_in_a_draw():
    games = [
        (1, chess.STARTING_FEN, 2, "time_forfeit"),
        (2, BLACK_TO_MOVE, 1, "time_without_material"),
        (3, BLACK_TO_MOVE, 2, "time_without_material"),
    ]
    table = time_use(scripted("1", games, [(1, 1, 1000, 100, 900, 1), (3, 2, 1000, 400, 600, 1)]))
    assert table.data.loc[0, ["flags", "lowest_clock_ms", "mean_final_clock_ms"]].tolist() == [2, 0, 200]
    assert "a in 2 of 3 games" in table.reading


def test_an_entrant_that_never_moved_has_a_row():
    table = time_use(scripted("1", [(1, chess.STARTING_FEN, 0, "time_forfeit")], []))
    assert table.cells() == [["a", "1", "1", "0", "0", "1"]]


def test_a_clock_is_a_limit_and_a_budget():
    plain, slower, killer, lenient, capped = entrants = described(
        {"tc": ["1+0.1", "2+0.1"]},
        {"tc": "1+0.1", "killer": "on"},
        {"name": "lenient", "tc": "1+0.1", "margin_ms": 500},
        {"tc": "40/60", "depth": 3},
    )
    assert limits(plain) == limits(killer) == limits(lenient) < limits(slower)
    assert differing(plain, lenient) == find_comparisons(entrants, None) == []
    assert (fixed_depth(capped), limit_of(capped), limit_of(plain)) == (None, "3, tc 40/60", "tc 1+0.1")


def test_a_run_reports_the_time_use_of_those_with_a_clock(tmp_path, inline):
    entrants = [{"name": "timed", "depth": 1, "tc": "1000+1"}, {"depth": 1}]
    timed = run({"entrants": entrants, "matches": {"games": 2, "max_plies": 6}}, tmp_path)
    table, _ = items_of(page_of(RunStudy(timed)), "time_use")
    assert table.data["entrant"].tolist() == ["timed"]
    assert table.data.loc[0, "lowest_clock_ms"] == min(values(tmp_path, "moves.csv", "timed", "clock_after_ms")) - 1000
    left = plots.time_by_move(timed).axes[0].lines[0]
    assert (list(left.get_xdata()), left.get_ydata()[0]) == ([1, 2, 3], pytest.approx(1000))
