"""UCI's lines, read and written without an engine."""

import chess
import pytest

from engine.time_manager import Clock
from harness import Limit
from harness.players.uci.info import SearchInfo
from harness.players.uci.options import option_commands, read_option
from harness.players.uci.player import go_command

FINISHED = "depth 8 seldepth 11 multipv 1 score cp 31 nodes 900 pv e2e4 e7e5"
ITS_LINE, NO_LINE = (8, 11, 31, ["e2e4", "e7e5"]), (None, None, None, [])


@pytest.mark.parametrize(
    ("lines", "line", "nodes"),
    [
        ([FINISHED, "depth 9 score cp 950 lowerbound nodes 1000 pv d2d4"], ITS_LINE, 1000),
        ([FINISHED, "depth 9 score upperbound cp -950", "pv d2d4"], ITS_LINE, 900),
        ([FINISHED, "depth 9 currmove d2d4 currmovenumber 2"], ITS_LINE, 900),
        ([FINISHED, "depth 9 seldepth 20 currmove d2d4 score cp 5"], ITS_LINE, 900),
        ([FINISHED, "depth 8 seldepth 9 multipv 2 score cp 12 nodes 950 pv d2d4"], ITS_LINE, 950),
        ([FINISHED, "depth 9", "time 5 nodes 1200 nps 0", "hashfull 3"], ITS_LINE, 1200),
        ([FINISHED, "string depth 30 score cp 7 nodes 1"], ITS_LINE, 900),
        ([FINISHED, "depth 8 score cp 31.0 nodes 990"], ITS_LINE, 990),
        ([FINISHED, "depth 9 currmove d2d4", "score cp 31 nodes 990"], ITS_LINE, 990),
        ([FINISHED, "depth 9 currmove d2d4", "score cp 40 pv d2d4"], (9, None, 40, ["d2d4"]), 900),
        ([FINISHED, "depth 9 score cp 40"], (9, None, 40, []), 900),
        (["depth 8", "seldepth 11 score cp 31 wdl 9 990 1", "pv e2e4 e7e5 nodes 7"], ITS_LINE, 7),
        (["depth 1", "depth 1 score cp 950 lowerbound nodes 20 pv e2e4", "depth 2"], NO_LINE, 20),
        (["depth 3 nodes 50", "depth 4 currmove e2e4"], (3, None, None, []), 50),
        (["depth 2 score mate 2"], (2, None, 29_997, []), None),
        (["depth 2 score mate -1"], (2, None, -29_998, []), None),
        (["", "score", "score cp", "score cp nan"], NO_LINE, None),
    ],
)
def test_the_last_finished_main_line_and_the_last_count_are_kept(lines, line, nodes):
    info = SearchInfo()
    for text in lines:
        info.read(text.split())
    assert ((*info.line[:3], list(info.line.pv)), info.nodes) == (line, nodes)


@pytest.mark.parametrize(
    ("limit", "clock", "turn", "go"),
    [
        (Limit(), Clock(900, 10, None, 70, 5), chess.WHITE, "go wtime 900 btime 70 winc 10 binc 5"),
        (Limit(), Clock(900, 0, 12, 70, 5), chess.BLACK, "go wtime 70 btime 900 winc 5 binc 0 movestogo 12"),
        (Limit(), Clock(0, 0, None, 0), chess.WHITE, "go wtime 1 btime 1 winc 0 binc 0"),
        (Limit(4, 9, 7), Clock(80, 2), chess.BLACK, "go wtime 80 btime 80 winc 2 binc 2 depth 4 nodes 9 movetime 7"),
    ],
)
def test_go_gives_each_colour_its_clock(limit, clock, turn, go):
    assert go_command(limit, clock, turn) == go


DECLARED = [
    "option name Search max depth type spin default 5 min -1 max 9",
    "option name Eval type type combo default Old var Old var Neural net var Off",
    "option  name Use default book\ttype check default true",
    "option name min value type string default a type b",
    "option name Clear Hash type button",
    "option name MultiPV type spin default 1 min 1 max 5",
    "option name Ponder type check default true",
    "option name UCI_Chess960 type check default false",
]


@pytest.mark.parametrize(
    ("name", "value", "sent"),
    [
        ("search MAX depth", -1, "Search max depth value -1"),
        ("Eval type", "neural net", "Eval type value Neural net"),
        ("Eval type", False, "Eval type value Off"),
        ("Use default book", "no", "Use default book value false"),
        ("min value", "a  b", "min value value a  b"),
        ("Clear Hash", None, "Clear Hash"),
        ("MultiPV", 3, "MultiPV value 3"),
    ],
)
def test_an_option_is_set_whatever_its_name_and_pondering_is_turned_off(name, value, sent):
    commands = option_commands(map(read_option, DECLARED), {name: value})
    assert commands == [f"setoption name {sent}", "setoption name Ponder value false"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"Search max depth": -2}, "at least -1"),
        ({"Search max depth": [1, 2]}, "whole number"),
        ({"Eval type": "New"}, "one of Old, Neural net, Off"),
        ({"min value": "a\nquit"}, "line break"),
        ({"UCI_Chess960": True}, "the key 'chess960'"),
    ],
)
def test_a_value_that_cannot_be_set_is_refused(given, cause):
    with pytest.raises(ValueError, match=cause):
        option_commands(map(read_option, DECLARED), given)
