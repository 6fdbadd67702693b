"""Chess960 from the config to all that reads the games again. python-chess gives the expected values."""

import itertools
import shutil
from collections import Counter

import chess
import chess.pgn
import pandas as pd
import pytest

import harness
from harness import InputError
from harness.books import read_positions
from harness.cli import main
from harness.config import load_config
from harness.running.work import openings
from harness.traces.settings import read_board
from tests.boards import CASTLINGS
from tests.harness.running.test_judge import inline_judging
from tests.runs import contents, mock, rows

CASTLER = """
class Castler:
    def play(self, board, limit):
        return next(board.generate_castling_moves(), None) or min(board.legal_moves, key=str)
"""
STARTS = {chess.Board.from_chess960_pos(number).fen() for number in range(960)}
TWO = [{"depth": [1, 2]}]


def run(config, out, **flags):
    with inline_judging():
        return harness.run(config, out, quiet=True, report=False, **flags)


def drawn(count, seed=1, entrants=TWO, **matches):
    experiment = load_config({"seed": seed, "entrants": entrants, "matches": {"chess960": True, **matches}})
    return list(itertools.islice(openings(experiment), count))


def games_in(folder):
    with (folder / "games.pgn").open() as file:
        return list(iter(lambda: chess.pgn.read_game(file), None))


@pytest.fixture(scope="module")
def castled(tmp_path_factory):
    """Every kind of entrant, from positions in which castling is odd."""
    folder = tmp_path_factory.mktemp("chess960")
    (folder / "book.epd").write_text("\n".join(CASTLINGS))
    (folder / "castler.py").write_text(CASTLER)
    entrants = [{"python": f"{folder / 'castler.py'}:Castler"}, {"name": "mock", "uci": mock("chess960"), "depth": 1}]
    matches = {"chess960": True, "pairing": "gauntlet", "games": 2 * len(CASTLINGS), "max_plies": 6}
    config = {"name": "castled", "entrants": [*entrants, {"depth": 2}]}
    config["matches"] = matches | {"openings": str(folder / "book.epd")}
    config["positions"] = {"fens": [f"{fen} bm {san};" for fen, san in CASTLINGS.items()]}
    config["positions"]["judge"] = {"uci": mock("chess960"), "depth": 1}
    return run(config, folder / "out").folder


def test_all_960_come_once_and_then_with_random_plies():
    found = drawn(970)
    assert {own.fen for own in found[:960]} == STARTS
    assert all(own.name == f"Chess960 {own.board().chess960_pos()}" for own in found[:960])
    assert [own.board().ply() for own in found[960:]] == [8] * 10
    assert all(own.chess960 for own in found)
    assert drawn(5) == found[:5] != drawn(5, seed=2)
    assert drawn(5, entrants=[{"depth": 1}], moves=10**6) == found[:5]


def test_openings_start_from_the_960():
    assert Counter(own.fen for own in drawn(1920, openings="start")) == dict.fromkeys(STARTS, 2)
    found = drawn(30, openings={"random_plies": 1})
    assert len({own.name for own in found}) == 30
    for own in found:
        start = chess.Board.from_chess960_pos(int(own.name.split()[1]))
        assert own.fen in {start.push(move) or (start.fen(), start.pop())[0] for move in list(start.legal_moves)}


@pytest.mark.parametrize(
    ("entrants", "more"), [(TWO, {}), (TWO, {"openings": {"random_plies": 3}}), ([{"depth": 1}], {})]
)
def test_an_extended_run_has_the_games_of_a_longer_one(tmp_path, entrants, more):
    def config(games):
        return {"entrants": entrants, "matches": {"chess960": True, "games": games, "max_plies": 4, **more}}

    run(config(4), tmp_path / "grown")
    run(config(8), tmp_path / "grown", extend=True)
    run(tmp_path / "grown", tmp_path / "rebuilt")
    assert contents(tmp_path / "grown") == contents(tmp_path / "rebuilt")
    fens = Counter(row["opening_fen"] for row in rows(tmp_path / "grown", "games.csv"))
    assert fens == {own.fen: 8 // len(fens) for own in drawn(4 if entrants is TWO else 8, entrants=entrants, **more)}
    with pytest.raises(InputError, match="chess960 was True"):
        run({"entrants": entrants, "matches": config(8)["matches"] | {"chess960": False}}, tmp_path / "grown")


def test_the_rows_and_the_pgn_are_what_python_chess_writes(castled):
    moves, castlings = harness.load(castled).moves, set()
    for game in games_in(castled):
        assert (game.errors, game.headers["Variant"], game.headers["Result"]) == ([], "Chess960", "1/2-1/2")
        board, own = game.board(), moves[moves["game_id"] == int(game.headers["Round"])]
        for move, row in zip(game.mainline_moves(), own.itertuples(), strict=True):
            assert (row.fen, row.move, row.san) == (board.fen(), move.uci(), board.san(move))
            castlings |= {row.move} if board.is_castling(move) else set()
            board.push(move)
    assert castlings >= {"g1h1", "f1g1", "b1a1", "e1h1", "e1b1", "g8h8", "e8h8"}


def test_test_positions_and_their_judge_spell_castling_alike(castled):
    searches = harness.load(castled).positions
    castler = searches[searches["entrant"] == "Castler"]
    assert (list(castler["solved"]), list(castler["loss_cp"])) == ([1] * 5, [0] * 5)
    assert {row["best_move"] for row in rows(castled, "judgements.csv")} == set(castler["move"])


def test_a_repair_gives_the_same_files(castled, tmp_path):
    copy = shutil.copytree(castled, tmp_path / "copy")
    (copy / "games.pgn").unlink()
    (copy / "moves.csv").write_text((copy / "moves.csv").read_text().replace("g1h1", "g1f1", 1))
    run(copy, copy, repair=True)
    assert contents(copy) == contents(castled)


@pytest.mark.parametrize("section", ["matches", "positions"])
def test_an_engine_without_the_option_is_refused(tmp_path, section):
    config = {"entrants": [{"uci": mock("plain"), "depth": 1}]}
    config[section] = {"chess960": True} | ({"fens": list(CASTLINGS)} if section == "positions" else {})
    with pytest.raises(InputError, match="no option UCI_Chess960"):
        run(config, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_run_is_of_one_game():
    with pytest.raises(InputError, match="move this key to matches"):
        load_config({"entrants": TWO, "matches": {}, "positions": {"from": "matches", "chess960": True}})


def test_stockfish_castles_as_chess960_has_it(tmp_path, stockfish):
    fen = "2rkr3/2p1p3/8/8/8/8/8/RK6 w Q - bm O-O-O;"  # It is the only mate.
    config = {"entrants": [{"uci": "stockfish", "depth": 4}], "positions": {"chess960": True, "fens": [fen]}}
    assert run(config, tmp_path / "out").positions[["move", "solved"]].to_numpy().tolist() == [["b1a1", 1]]


@pytest.mark.parametrize("shredder", [False, True])
def test_a_book_needs_the_key(tmp_path, shredder):
    boards = list(map(chess.Board.from_chess960_pos, range(960)))
    (path := tmp_path / "book.epd").write_text("\n".join(board.epd(shredder=shredder) for board in boards))
    assert [own.board() for own in read_positions(path, chess960=True).positions] == boards
    with pytest.raises(InputError, match=r"line 1: .*'chess960: on'"):
        read_positions(path)
    assert len(read_positions(path, skip_invalid=True).positions) == 18  # With the king on e1, and rooks in corners.


def test_a_right_that_may_be_left_over_is_dropped_with_a_note_that_names_the_key(tmp_path):
    (path := tmp_path / "book.epd").write_text("4k3/8/8/8/8/8/8/R4K1R w KQ -")
    notes = []
    assert read_positions(path).as_openings(notes)[0].fen.split()[2] == "-"
    assert "'chess960: on'" in notes[0]


@pytest.mark.parametrize("variant", ["Chess960", "fischerandom", "chess 960", "From Position"])
def test_a_pgn_book(tmp_path, variant):
    board = chess.Board(fen := f"{next(iter(CASTLINGS))} 0 1", chess960=True)
    (path := tmp_path / "book.pgn").write_text(f'[Variant "{variant}"]\n[FEN "{fen}"]\n1. O-O g8b8 *')
    board.push_san("O-O"), board.push_san("O-O-O")
    assert [own.board() for own in read_positions(path, chess960=True).positions] == [board]
    with pytest.raises(InputError, match="'chess960: on'"):
        read_positions(path)


def test_a_standard_book_is_played_with_a_note(tmp_path):
    (path := tmp_path / "book.pgn").write_text("1. e4 e5 *")
    experiment = load_config({"entrants": TWO, "matches": {"chess960": True, "openings": str(path)}})
    assert experiment.book[0].board().chess960
    assert "only positions of standard chess" in experiment.notes[0]


def test_import_keeps_the_game_that_most_are_of(castled, tmp_path, capsys):
    standard = '[White "a"]\n[Black "b"]\n\n1. e4 e5 1-0\n\n'
    (tmp_path / "a.pgn").write_text(standard + (castled / "games.pgn").read_text())
    assert main(["import", str(tmp_path / "a.pgn"), "--out", str(tmp_path / "out")]) == 0
    assert "line 1: standard chess among games of Chess960" in capsys.readouterr().out
    columns = ["fen", "move", "san"]
    assert harness.load(tmp_path / "out").moves[columns].equals(harness.load(castled).moves[columns])
    assert {game.headers["Variant"] for game in games_in(tmp_path / "out")} == {"Chess960"}


def test_an_export_says_how_to_read_castling(castled, tmp_path):
    assert main(["export", str(castled), "--out", str(tmp_path / "a.csv")]) == 0
    assert "chess960=True" in next(tmp_path.glob("*.md")).read_text("utf-8")
    for row in pd.read_csv(tmp_path / "a.csv").itertuples():
        board = chess.Board(row.fen, chess960=True)
        assert chess.Move.from_uci(row.move) in board.legal_moves
        assert row.quiet or not row.san.startswith("O-O")


def test_compare_keeps_chess960_apart(castled, tmp_path, capsys):
    standard = run({"entrants": [{"depth": 2}], "positions": {"fens": [list(CASTLINGS)[3]]}}, tmp_path / "standard")
    assert main(["compare", str(castled), str(standard.folder), "--out", str(tmp_path / "both")]) == 0
    page = next((tmp_path / "both").rglob("*.html")).read_text("utf-8")
    for words in ("The game is Chess960 in out, and standard", "share no test position", "The study is of Chess960"):
        assert words in page


@pytest.mark.parametrize("fen", CASTLINGS)
def test_perft_and_tree_take_a_fen_with_no_flag(fen, capsys):
    board, count = chess.Board(fen, chess960=True), 0
    for move in list(board.legal_moves):
        board.push(move)
        count += board.legal_moves.count()
        board.pop()
    for text in (fen, board.shredder_fen()):
        assert main(["perft", "2", "--fen", text]) == 0
        assert capsys.readouterr().out.split()[-1] == str(count)
        assert len(harness.trace(read_board(text), algorithm="minimax", depth=2)) == count + board.legal_moves.count()
    assert not read_board("r4rk1/8/8/8/8/8/8/R4RK1 w KQkq - 0 1").castling_rights
