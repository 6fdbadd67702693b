"""`plyground uci`, driven by python-chess as a GUI would, and line by line for what a GUI should not send."""

import io
import itertools
import math
import os
import subprocess
import sys

import chess
import chess.engine
import pytest
from chess.engine import Limit

from engine import Options, Searcher
from engine.uci.go import plan
from engine.uci.session import Session
from tests.boards import played
from tests.runs import ROOT

COMMAND = [sys.executable, "-m", "harness", "uci"]
ITALIAN = "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4"
MATE_IN_TWO = "k7/8/2K5/8/8/8/8/7R w - - 0 1"


@pytest.fixture
def gui():
    with chess.engine.SimpleEngine.popen_uci(COMMAND, cwd=ROOT, timeout=120) as engine:
        yield engine


def talk(*lines, **entrant):
    """What the engine answers to the lines, once all their searches have ended."""
    output = io.StringIO()
    session = Session(Options.parse(entrant) if entrant else None, "test", output)
    session.run(["isready", *lines])
    session.stop()
    return output.getvalue().splitlines()[1:]


def results(answers):
    """The last report of each search, as a mapping, with its `bestmove`."""
    found = []
    for at, line in enumerate(answers):
        if line.startswith("bestmove"):
            words = answers[at - 1].replace("score ", "").partition(" pv ")[0].split()[1:]
            found.append(dict(zip(words[::2], words[1::2], strict=True)) | {"bestmove": line.split()[1]})
    return found


def test_a_gui_gets_the_searchers_own_numbers(gui):
    board = chess.Board(ITALIAN)
    gui.configure({"Killer": "recent", "RootSort": True, "Evaluation": "material", "Threads": 1})
    wanted = Searcher(depth=4, killer="recent", root_sort=True, evaluation="material").search(board)
    info = gui.analyse(board, Limit(depth=4))
    assert (info["depth"], info["nodes"], info["pv"]) == (4, wanted.nodes, list(wanted.pv))
    assert (len(info["pv"]), info["seldepth"]) == (4, 4)
    assert info["score"].relative.score() == wanted.score
    assert gui.analyse(board, Limit(nodes=5000))["nodes"] == 5000

    mating = chess.Board(MATE_IN_TWO)
    for limit in (Limit(depth=3), Limit(mate=2)):
        assert gui.analyse(mating, limit)["score"].relative.mate() == 2
    mating.push(gui.play(mating, Limit(depth=3)).move)
    assert gui.analyse(mating, Limit(depth=4))["score"].relative.mate() == -1


@pytest.mark.parametrize("entrant", [{}, {"algorithm": "random"}, {"backend": "reference"}, {"table": "on"}])
@pytest.mark.parametrize("go", ["searchmoves a7a6 h7h6 depth 2", "btime 0 searchmoves h7h6 a7a6"])
def test_searchmoves_holds_for_one_search_of_any_entrant_even_with_no_time(entrant, go):
    lines = ["position startpos moves e2e4 d7d5 d1g4", "go depth 2", f"go {go}", "go depth 2"]
    free, bound, free_again = (found["bestmove"] for found in results(talk(*lines, **entrant)))
    assert bound in ("a7a6", "h7h6")
    assert "algorithm" in entrant or free == free_again == "c8g4"


def test_a_gui_plays_under_every_kind_of_time_limit(gui):
    board = chess.Board()
    clocks = [Limit(white_clock=left, black_clock=left, white_inc=0.01, black_inc=0.01) for left in (0.5, 0.001)]
    for limit in [Limit(time=0.03), Limit(white_clock=0.1, black_clock=0.1, remaining_moves=1), *clocks] * 3:
        move = gui.play(board, limit).move
        assert board.is_legal(move)
        board.push(move)


def test_an_infinite_search_reports_hears_isready_and_stops():
    with subprocess.Popen(COMMAND, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def until(command, wanted):
            print(command, file=process.stdin, flush=True)
            lines = [process.stdout.readline()]
            while lines[-1] and not lines[-1].startswith(wanted):
                lines.append(process.stdout.readline())
            return "".join(lines)

        until("isready", "readyok")
        assert " nodes " in until("go infinite", "info depth")
        assert "bestmove" not in until("isready", "readyok")
        assert chess.Board().is_legal(
            chess.Move.from_uci(until("stop", "bestmove").partition("bestmove ")[2].split()[0])
        )
        # This search ends by itself at the mate, but the answer has to wait for `stop`.
        assert "bestmove" not in until(
            f"position fen {MATE_IN_TWO}\ngo infinite", "info depth 3 seldepth 3 score mate 2"
        )
        assert "bestmove" not in until("isready", "readyok")
        assert "bestmove" in until("stop", "bestmove")
        assert "bestmove" in until("position startpos\ngo ponder movetime 20\nponderhit", "bestmove")
        until("go depth 32\nquit", "bestmove")
        assert process.wait() == 0


def test_a_cold_cache_delays_neither_uci_nor_a_timed_move(tmp_path):
    done = subprocess.run(
        COMMAND,
        cwd=ROOT,
        input="uci\ngo wtime 1000 btime 1000\n",
        env=os.environ | {"PLYGROUND_CACHE": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "uciok" in done.stdout
    assert results(done.stdout.splitlines())[0]["depth"] == "1"
    assert not list(tmp_path.rglob("*search*.nbi")), "it waited for the compiler"


def test_go_before_isready_loads_no_library_while_standard_input_is_awaited():
    """Windows would hang. So NumPy comes in the reading thread, and later libraries find the null device."""
    script = """
import os, sys, threading
from harness.cli import main

def note(event, details):
    if event == "import" and details[0] in ("numpy.linalg", "llvmlite"):
        print("import", details[0], threading.current_thread() is threading.main_thread(), os.read(0, 1), flush=True)

sys.addaudithook(note)
main(["uci"])
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, **pipes) as process:
        print("uci\ngo depth 1", file=process.stdin, flush=True)
        lines = itertools.takewhile(lambda line: not line.startswith("bestmove"), process.stdout)
        heard = [line.strip() for line in lines if line.startswith(("uciok", "import"))]
    assert heard == ["uciok", "import numpy.linalg True b''", "import llvmlite False b''"]


@pytest.mark.parametrize("go", [["go movetime 20"], ["go ponder movetime 20", "ponderhit"]])
def test_the_search_keeps_its_time_though_no_other_thread_wakes(monkeypatch, go):
    monkeypatch.setattr("engine.uci.thinking._POLL_S", 3600)
    assert chess.Board().is_legal(chess.Move.from_uci(talk(*go)[-1].split()[1]))


def test_a_configs_entrant_keeps_its_name_options_and_depth_under_a_clock():
    with chess.engine.SimpleEngine.popen_uci([*COMMAND, "quick", "alphabeta+killer-d3"], cwd=ROOT, timeout=120) as gui:
        assert gui.id["name"] == "plyground alphabeta+killer-d3"
        assert (gui.options["Killer"].default, gui.options["Depth"].default) == ("weighted", 3)
        played = gui.play(chess.Board(ITALIAN), Limit(white_clock=600, black_clock=600), info=chess.engine.INFO_ALL)
    assert (played.info["depth"], played.move) == (3, Searcher(depth=3).search(chess.Board(ITALIAN)).move)


def test_limits_in_go_replace_the_entrants():
    bare, deeper, counted = results(talk("go", "go depth 3", "go nodes 9000", depth=2))
    assert (bare["depth"], deeper["depth"], counted["nodes"]) == ("2", "3", "9000")
    assert results(talk("go"))[0]["depth"] == "4"
    assert results(talk("go nodes 900", backend="reference", depth=1))[0]["nodes"] == "900"


@pytest.mark.parametrize("left", [-5, 0, 1, 31, 100, 1000, 60_000, 10**7])
@pytest.mark.parametrize("rest", ["", "binc 100000", "movestogo 1", "movestogo 0", "movetime 99999999", "depth 32"])
@pytest.mark.parametrize("own", [{}, {"depth": 30}, {"time_ms": 10**9}])
def test_no_plan_oversteps_the_movers_clock(left, rest, own):
    found = plan(f"wtime 999999999 btime {left} {rest}".split(), played("e4"), own, 30, pytest.fail)
    assert 0 <= found.time.hard_ms <= max(left - 30, min(left, 1), 0)
    assert "nodes" in found.limits, "it must deepen, to have a move when it is stopped"


def test_infinite_ignores_the_entrants_limits():
    found = plan(["infinite"], chess.Board(), {"depth": 2, "time_ms": 5}, 30, pytest.fail)
    assert "depth" not in found.limits and found.time.hard_ms == math.inf


def test_what_a_game_keeps_lasts_until_ucinewgame():
    options = {"depth": 4, "table": "on", "history": True, "killer": "recent", "keep": "game"}
    searcher, board, lines, wanted = Searcher(**options), chess.Board(), [], []
    for _ in range(6):
        lines += [f"position startpos moves {' '.join(map(str, board.move_stack))}", "go"]
        found = searcher.search(board)
        wanted.append(found.nodes)
        board.push(found.move)
    answers = talk(*lines, "ucinewgame", *lines, **options)
    assert [int(found["nodes"]) for found in results(answers)] == wanted * 2


def test_a_stop_never_leaks_into_the_next_search():
    wanted = Searcher(depth=3).search(chess.Board())
    found = results(talk("stop", *["go depth 3", "stop", "go depth 3", "isready"] * 20, "stop", "go depth 3")[-2:])
    assert int(found[0]["nodes"]) == wanted.nodes


def test_a_search_stopped_before_its_first_iteration_still_takes_the_queen():
    answers = talk("position fen rnb1kbnr/pppp1ppp/8/4p3/7q/4PN2/PPPP1PPP/RNBQKB1R w KQkq - 0 3", "go depth 32", "stop")
    assert answers[-1].startswith("bestmove f3h4")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hello", "unknown command"),
        ("setoption", "expected setoption name"),
        ("setoption name Kiler value on", "did you mean 'Killer'"),
        ("setoption name Depth value 99", "past the limit of 32"),
        ("setoption name Algorithm value best", "not a choice"),
        ("setoption name Table value memo", "ignoring Table"),
        ("go depth two", "ignoring go depth"),
        ("go sideways", "does not support"),
        ("go depth 1 searchmoves e2e5", "ignoring searchmoves 'e2e5'"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(line, cause):
    answers = talk(line, "go depth 2")
    assert answers[0].startswith("info string") and cause in answers[0]
    assert int(results(answers)[-1]["nodes"]) == Searcher(depth=2).search(chess.Board()).nodes


@pytest.mark.parametrize(
    "position", ["", "fen", "fen x", "fen 8/8/8/8/8/8/8/8 w - - 0 1", "startpos moves e2e5", "startpos moves 0000"]
)
def test_a_refused_position_gets_no_move(position):
    answers = talk(f"position {position}", "go depth 1")
    assert answers[0].startswith("info string position:") and answers[-1] == "bestmove (none)"


def test_a_finished_game_gets_its_score_and_no_move():
    assert talk("position startpos moves f2f3 e7e5 g2g4 d8h4", "go") == ["info depth 0 score mate 0", "bestmove (none)"]


def test_odd_entrants_play():
    assert chess.Board().is_legal(chess.Move.from_uci(talk("go wtime 60000 btime 60000", algorithm="random")[-1][9:]))
    custom = {"depth": 2, "evaluation": {"mobility": 3}}
    name = Options.parse(custom).evaluation.name
    answers = talk(
        "uci", "setoption name evaluation value rais", f"setoption name Evaluation value {name}", "go", **custom
    )
    assert any(f"Evaluation type combo default {name}" in line for line in answers)
    assert int(results(answers)[0]["cp"]) == Searcher(**custom).search(chess.Board()).score
