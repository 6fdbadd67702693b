"""`plyground-uci` as tools use it: lichess-bot's settings, pondering, MultiPV, and fastchess's checks of a line."""

import io
import subprocess
import sys
import threading
import time
import tomllib

import chess
import chess.engine
import pytest
from chess.engine import Limit

from engine import Searcher
from engine.uci.session import Session
from tests.engine.test_uci import ITALIAN, MATE_IN_TWO, results, talk
from tests.runs import ROOT

MODULE, FUNCTION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]["plyground-uci"].split(
    ":"
)
PROGRAM = [sys.executable, "-c", f"import sys, {MODULE}; sys.exit({MODULE}.{FUNCTION}())"]
LICHESS_BOT = {"Move Overhead": 100, "Threads": 4, "Hash": 512, "SyzygyPath": "./syzygy/", "UCI_ShowWDL": True}
SHUFFLE = "g1f3 g8f6 f3g1 f6g8 " * 2


def start(*flags):
    return chess.engine.SimpleEngine.popen_uci([*PROGRAM, *flags], cwd=ROOT, timeout=300)


def setting(**options):
    return [f"setoption name {name} value {value}" for name, value in options.items()]


def position(board):
    return f"position fen {board.root().fen()} moves {' '.join(map(str, board.move_stack))}"


def lines(answers, board):
    """Every `info` with a line, as python-chess reads it. It leaves out a line that is not legal."""
    return [chess.engine._parse_uci_info(line[5:], board) for line in answers if " pv " in line]


def exact_mate(info):
    return not (info.get("lowerbound") or info.get("upperbound")) and info["score"].relative.mate()


def faults(info, board):
    """What fastchess would warn of. It does not ask a bound for its mate."""
    board, mate = board.copy(), exact_mate(info)
    for move in info["pv"]:
        if board.is_repetition(3) or board.is_fifty_moves():
            return ["it goes on after a draw"]
        board.push(move)
    if mate and not (board.is_checkmate() and len(info["pv"]) == 2 * abs(mate) - (mate > 0)):
        return ["it is not the mate of the score"]
    return []


def test_lichess_bots_stock_settings_play_and_ponder(caplog):
    caplog.set_level("DEBUG", "chess.engine")
    board = chess.Board()
    with start() as bot:
        bot.configure(LICHESS_BOT)
        bot.ping()
        assert bot.id["name"] == "plyground neural"
        for turn in range(6):
            limit = Limit(white_clock=4, black_clock=4, white_inc=0, black_inc=0) if turn else Limit(time=0.05)
            played = bot.play(board, limit, info=chess.engine.INFO_ALL, ponder=turn > 0)
            assert played.info["pv"][:2] == [played.move, played.ponder]
            board.push(played.move)
            board.push(played.ponder if turn % 2 else next(m for m in board.legal_moves if m != played.ponder))
        bot.ping()
    assert (caplog.text.count("<< ponderhit"), caplog.text.count("<< stop")) == (2, 3)
    assert not [record for record in caplog.records if record.levelname != "DEBUG"]


def test_a_search_that_ends_while_it_ponders_is_reported_again_after_ponderhit():
    output = io.StringIO()

    def commands():
        yield from ["isready", position(chess.Board(MATE_IN_TWO)), "go ponder depth 3"]
        while "mate 2" not in output.getvalue():
            time.sleep(0.01)
        time.sleep(0.05)
        output.write("hit\n")
        yield "ponderhit"

    Session(None, "test", output).run(commands())
    assert results(output.getvalue().partition("hit\n")[2].splitlines())[0]["mate"] == "2"


@pytest.mark.parametrize("entrant", [{}, {"preset": "modern"}])
def test_go_mate_finds_a_mate_that_prunings_would_hide(entrant):
    (found,) = results(talk("position fen 8/8/7k/4K3/8/8/8/3R4 w - - 0 1", "go mate 3", **entrant))
    assert (found["mate"], found["bestmove"]) == ("3", "e5f6")


def test_options_without_effect_say_so_once_and_change_nothing():
    answers = talk(*setting(Threads=4, SyzygyPath="C:\\my tables", UCI_ShowWDL="true"), "go", "go")
    assert sorted(line.split()[2] for line in answers if "no effect" in line) == [
        "SyzygyPath",
        "Threads",
        "UCI_ShowWDL",
    ]
    assert {int(found["nodes"]) for found in results(answers)} == {Searcher(depth=4).search(chess.Board()).nodes}


@pytest.mark.parametrize("entrant", [{}, {"preset": "modern"}, {"algorithm": "mcts", "tree_mb": 1}])
def test_a_gui_that_sends_every_default_changes_nothing(entrant):
    declared = [line.split(" type ") for line in talk("uci", **entrant) if line.startswith("option")]
    defaults = [f"set{name} value {rest.split()[2]}" for name, rest in declared]
    answers, wanted = talk(*defaults, "go nodes 3000", **entrant), Searcher(nodes=3000, **entrant).search(chess.Board())
    assert not [line for line in answers if "string" in line]
    assert lines(answers, chess.Board())[-1]["pv"] == list(wanted.pv)


def test_with_no_arguments_it_is_the_neural_preset_and_any_technique_can_be_switched_off():
    with start() as gui:
        assert gui.options["Depth"].default == 0
        for game, lmr in enumerate((True, False)):
            nodes = gui.analyse(chess.Board(), Limit(depth=6), game=game, options={"LMR": lmr})["nodes"]
            assert nodes == Searcher(preset="neural", depth=6, lmr=lmr).search(chess.Board()).nodes


def test_mcts_takes_the_declared_evaluation_from_the_preset():
    answers = talk(*setting(Algorithm="mcts", TreeMb=1), "go nodes 3000", preset="modern", nodes=5)
    wanted = Searcher(algorithm="mcts", evaluation="tuned", tree_mb=1, nodes=3000).search(chess.Board())
    assert int(results(answers)[0]["cp"]) == wanted.score and not [line for line in answers if "string" in line]


def test_the_flags_choose_an_entrant_or_say_what_is_missing(tmp_path):
    def run(*flags):
        done = subprocess.run([*PROGRAM, *flags], cwd=ROOT, input="uci\n", capture_output=True, text=True)
        return done.returncode, (done.stdout + done.stderr).splitlines()[0]

    config = tmp_path / "one.yaml"
    config.write_text("entrants: [{name: mine, depth: 2}]\nmatches: {games: 2}")
    assert run("--config=quick", "--entrant=alphabeta+killer-d3") == (0, "id name plyground alphabeta+killer-d3")
    assert run(f"--config={config}") == (0, "id name plyground mine")
    assert run("--entrant=mine") == (2, "Error: the entrant 'mine' needs its config; add --config=FILE")


@pytest.mark.parametrize(
    "options", [{"Preset": "modern"}, {"Algorithm": "mcts"}, {"Preset": "modern", "Plugin": "configs/retreats.py"}]
)
def test_after_isready_no_move_loads_a_build_and_the_least_time_gets_a_search(options):
    script = """
import sys
from engine.core import builds
from engine.backends import mcts
from engine.plugins import native
from engine.uci.session import Session

def commands():
    for line in sys.stdin:
        yield line
        if line == "isready\\n":
            loaded.append(count())

count = lambda: [made.cache_info().misses for made in (builds._build, mcts._build, native._compile)]
loaded = []
Session(None, "test", sys.stdout).run(commands())
assert loaded == [count()] and sum(count()[:2]) == 1, (loaded, count())
"""
    hanging = "position fen rnb1kbnr/pppp1ppp/8/4p3/7q/4PN2/PPPP1PPP/RNBQKB1R w KQkq - 0 3"
    goes = ["go wtime 1", "go wtime 0", "go movetime 1", "go nodes 500", "go mate 2 nodes 9999"]
    goes += [*setting(MultiPV=2), "go wtime 0"]
    text = "\n".join([*setting(**options), "isready", hanging, *goes, ""])
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = results(done.stdout.splitlines())
    assert [each["bestmove"] for each in found] == ["f3h4"] * 6 and all(int(each["nodes"]) > 30 for each in found)


def test_a_game_after_an_analysis_allocates_its_table_at_isready(monkeypatch):
    output = io.StringIO()

    def commands():
        yield from ["isready", "go depth 1"]
        while "bestmove" not in output.getvalue():
            time.sleep(0.01)
        yield from ["ucinewgame", "isready"]
        monkeypatch.setattr("engine.uci.searchers.Searcher", lambda **_: print("allocated", file=output))
        yield "go movetime 20"

    Session(None, "test", output).run(commands())
    assert "allocated" not in output.getvalue() and output.getvalue().count("bestmove") == 2


def test_a_slow_isready_leaves_the_same_build_to_a_process_that_outlives_the_engine(monkeypatch):
    started, heirs = threading.Event(), []
    with monkeypatch.context() as patch:
        patch.setattr("engine.uci.searchers._LONGEST_LOAD_S", 0)
        patch.setattr("engine.uci.searchers.Searchers.player", lambda *_: started.wait(60))
        patch.setattr("subprocess.Popen", lambda command, **how: (heirs.append((command, how)), started.set()))
        talk(preset="modern")
    [((*python, code), how)] = heirs
    assert how["start_new_session"]
    assert subprocess.run([*python, f"{code}.options.is_plain and exit(1)"], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("go", ["movetime 600000", "wtime 6000000", "movetime 600000 wtime 6000000"])
def test_time_never_lifts_the_entrants_depth_or_nodes(go):
    assert results(talk(*setting(Depth=4), f"go {go}"))[0]["depth"] == "4"
    assert results(talk(*setting(Nodes=700), f"go {go}"))[0]["nodes"] == "700"


@pytest.mark.parametrize("entrant", [{}, {"algorithm": "pvs", "table": "on", "keep": "game"}, {"backend": "reference"}])
@pytest.mark.parametrize("fen", [ITALIAN, MATE_IN_TWO, "7k/8/8/8/8/8/8/KR6 b - - 0 1"])
def test_multipv_gives_the_best_moves_with_the_scores_that_they_have_alone(entrant, fen):
    board, alone = chess.Board(fen), Searcher(depth=3)
    scores = {move: alone.search(board, [move]).score for move in board.legal_moves}
    best = sorted(scores.values(), reverse=True)[:4]
    answers = talk(*setting(MultiPV=4), position(board), "go depth 3", **entrant)
    last = lines(answers, board)[-len(best) :]
    assert [(info["multipv"], info["depth"]) for info in last] == [(rank + 1, 3) for rank in range(len(best))]
    assert [scores[info["pv"][0]] for info in last] == best and len({info["pv"][0] for info in last}) == len(best)
    assert [info["score"].relative.score() for info in last] == [own if abs(own) < 29_000 else None for own in best]
    assert answers[-1].split()[1::2] == [move.uci() for move in last[0]["pv"][:2]]


@pytest.mark.parametrize("entrant", [{"preset": "modern"}, {"algorithm": "mcts", "tree_mb": 1}])
def test_multipv_keeps_to_nodes_searchmoves_and_time_and_leaves_nothing_behind(entrant):
    board = chess.Board()
    last = lines(talk(*setting(MultiPV=3), "go nodes 30000 searchmoves e2e4 a2a3", **entrant), board)[-2:]
    assert [(info["pv"][0].uci(), info["nodes"]) for info in last] == [("e2e4", 30000), ("a2a3", 30000)]
    goes = ["go movetime 20", "go wtime 300", "go ponder wtime 300", "ponderhit", "go nodes 1", "go infinite", "stop"]
    answers = talk(*setting(MultiPV=3), *goes, *setting(MultiPV=1), "ucinewgame", "go nodes 3000", **entrant)
    assert len(results(answers)) == 6
    assert lines(answers, board)[-1]["pv"] == list(Searcher(nodes=3000, seed=1, **entrant).search(board).pv)


@pytest.mark.parametrize(
    ("given", "plies"),
    [(f"startpos moves {SHUFFLE[:-6]}", 1), ("fen 7k/8/8/8/8/8/8/KR6 w - - 97 80", 3)],
)
def test_a_line_ends_with_the_game(given, plies):
    answers = talk(f"position {given}", "go depth 5 searchmoves f6g8 b1b2")
    assert len(answers[-2].partition(" pv ")[2].split()) == plies
    assert ("ponder" in answers[-1]) == (plies > 1)


def test_a_mate_past_the_horizon_is_played_out():
    # 1. Qe8+ Rxe8 2. Rxe8#, of which only the first move is within the depth.
    board = chess.Board("r5k1/5ppp/8/8/8/8/4QPPP/4R1K1 w - - 0 1")
    [*_, info] = lines(talk(position(board), "go depth 1", quiescence="full"), board)
    assert (board.variation_san(info["pv"]), info["score"].relative.mate()) == ("1. Qe8+ Rxe8 2. Rxe8#", 2)


@pytest.mark.parametrize(
    "fen", ["8/8/8/4k3/8/8/8/KQ6 w - - 0 1", "8/8/8/4k3/8/8/8/KRR5 w - - 0 1", "8/5k2/4p3/3pP3/3P4/8/5K2/8 w - - 70 60"]
)
def test_no_line_of_a_game_would_get_a_warning(fen):
    board, mates = chess.Board(fen), 0
    with start() as gui:
        while not (board.is_game_over() or board.is_repetition(3) or board.is_fifty_moves()):
            with gui.analysis(board, Limit(nodes=60_000)) as analysis:
                said = [info for info in analysis if "pv" in info]
            assert [faults(info, board) for info in said] == [[]] * len(said), position(board)
            mates += bool(exact_mate(said[-1]))
            board.push(said[-1]["pv"][0])
    assert (mates > 3) == board.is_checkmate()


def test_chess960_castles_as_the_king_taking_its_rook():
    board = chess.Board("2rkr3/2p1p3/8/8/8/8/8/RK6 w A - 0 1", chess960=True)  # Castling is mate.
    usual = chess.Board("2rkr3/2p1p3/8/8/8/8/8/R3K3 w Q - 0 1")
    with start() as gui:
        assert gui.play(board, Limit(depth=2)).move.uci() == "b1a1"
        assert gui.play(usual, Limit(depth=2), root_moves=[usual.parse_san("O-O-O")]).move.uci() == "e1c1"
    castled = "position startpos moves e2e4 e7e5 g1f3 g8f6 f1e2 f8e7 e1h1"
    assert results(talk(*setting(UCI_Chess960="true"), castled, "go depth 1 searchmoves e8h8"))[0]["bestmove"] == "e8h8"
