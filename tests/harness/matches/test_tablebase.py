"""What the tables answer, and which folders are refused."""

import random
import shutil

import chess
import chess.syzygy
import pytest

from harness import RunError
from harness.matches import tablebase as module
from harness.matches.referee import Rules, play_game
from harness.matches.tablebase import DRAW, LOSS, WIN, Tablebase
from tests.harness.matches.test_referee import Script


@pytest.fixture(scope="module")
def tables(public_data):
    return Tablebase.at(public_data / "syzygy")


@pytest.fixture
def copy(public_data, tmp_path):
    def copy(*patterns):
        module._opened.cache_clear()
        for path in (path for pattern in patterns for path in (public_data / "syzygy").glob(pattern)):
            shutil.copyfile(path, tmp_path / path.name)
        return tmp_path

    return copy


def played_out(board):
    """Minimax to the fiftieth move. With a queen or rook against a king, any capture draws."""
    if outcome := board.outcome():
        return LOSS if outcome.winner is not None else DRAW
    if board.halfmove_clock >= 100:
        return DRAW
    best = LOSS
    for move in list(board.legal_moves):
        board.push(move)
        best = max(best, -played_out(board))
        board.pop()
    return best


def test_near_the_fiftieth_move_the_result_is_that_of_minimax(tables):
    draws, found = random.Random(1), []
    while len(found) < 160:
        board = chess.Board(None)
        squares = draws.choice([chess.A1, chess.B1]), draws.choice([chess.B3, chess.C3, chess.C2]), draws.randrange(64)
        board.set_piece_map(dict(zip(squares, map(chess.Piece.from_symbol, "kK" + draws.choice("QR")), strict=True)))
        board.turn, board.halfmove_clock = draws.random() < 0.5, draws.randrange(97, 101)
        if board.is_valid() and len(set(squares)) == 3:
            found.append(played_out(board))
            assert tables.result(board) == found[-1], board.fen()
    assert min(map(found.count, (WIN, DRAW, LOSS))) > 5


@pytest.mark.parametrize(
    ("fen", "plies"),
    [
        ("k7/8/1K6/8/8/8/8/7R w", 1),  # Rh8 mate
        ("k7/8/1K6/8/8/8/8/7R b", 2),  # Kb8 Rh8 mate
        ("8/8/8/8/8/k7/7P/K7 w", 1),  # h4
        ("8/8/8/8/8/k7/7P/K7 b", 2),
    ],
)
def test_a_win_counts_only_while_it_fits(tables, fen, plies):
    results = [tables.result(chess.Board(f"{fen} - - {clock} 90")) for clock in (0, 100 - plies, 101 - plies)]
    assert results == [WIN if fen.endswith("w") else LOSS] * 2 + [DRAW]


def test_a_distance_that_is_rounded_down_does_not_make_a_win(tables):
    """Without captures the loser moves first and the winner last, so the plies are even. The table says 53."""
    board = chess.Board("8/2K5/4B3/3N4/8/8/4k3/8 b - - 0 90")
    with chess.syzygy.open_tablebase(tables.folder) as library:
        assert library.probe_dtz(board) == -53
    for clock, result in ((46, LOSS), (47, None), (48, DRAW)):
        board.halfmove_clock = clock
        assert tables.result(board) == result


def test_a_cursed_win_and_a_blessed_loss_are_draws(tables, monkeypatch):
    """Four pieces have none, so every win is made one."""
    usual = chess.syzygy.Tablebase.probe_wdl
    monkeypatch.setattr(chess.syzygy.Tablebase, "probe_wdl", lambda *given: usual(*given) // 2)
    assert [tables.result(chess.Board(f"k7/8/8/8/8/8/8/K6R {turn} - - 0 1")) for turn in "wb"] == [DRAW, DRAW]


def test_en_passant_counts(tables):
    fens = [f"8/8/8/8/pP6/8/8/K6k b - {square} 0 1" for square in ("b3", "-")]
    assert [tables.result(chess.Board(fen)) for fen in fens] == [DRAW, LOSS]  # Only axb3 stops the pawn.


@pytest.mark.parametrize(
    ("fen", "moves", "expected"),
    [
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "h1h2", (1, 1, "tablebase")),  # It waits for the castling right to go.
        ("4k3/8/8/8/8/8/8/4K2R w K - 95 90", "h1h2", (1, 0.5, "tablebase")),
        ("4k3/7r/8/8/8/7P/7R/K6q w - - 0 1", "h2h1", (1, 0.5, "max_plies")),
        ("3qk3/8/8/8/8/8/3R3P/7K b - - 0 1", "d8d2", (1, 0, "tablebase")),
        ("r6k/8/6K1/8/8/8/1P6/R7 w - - 0 1", "a1a8", (1, 1, "checkmate")),
    ],
)
def test_the_referee_ends_a_game_where_the_tables_begin(tables, fen, moves, expected):
    script = Script(moves)
    game = play_game(script, script, fen, Rules(1, tablebase=tables), 0)
    assert (len(game.plies), game.white_score, game.termination) == expected


def test_without_distances_a_win_counts_only_after_a_capture_or_a_pawn_move(copy):
    folder = copy("K?vK.rtbw")
    fens = "k7/8/8/8/8/8/8/K6R w - - 0 1", "k7/8/8/8/8/8/8/K6R w - - 1 1", "k7/8/K7/P7/8/8/8/8 w - - 9 9"
    assert [Tablebase.at(folder).result(chess.Board(fen)) for fen in fens] == [WIN, None, DRAW]
    with pytest.raises(ValueError, match=r"lacks KBvK\.rtbz, .* a judge needs both"):
        Tablebase.at(folder, needs_dtz=True)


def test_a_table_needs_those_that_it_leads_to_and_others_may_be_missing(copy):
    with pytest.raises(ValueError, match=r"lacks KQvK\.rtbw"):
        Tablebase.at(copy("KQvKR.rtbw", "KRvK.rtbw"))
    tables = Tablebase.at(copy("KQvK.rtbw"))
    assert (len(tables.gaps()), tables.result(chess.Board("k7/8/8/8/8/8/8/KR5R w - - 0 1"))) == (32, None)


DAMAGE = {
    "cut": lambda data: data[:-64],
    "its start": lambda data: data[:9] + b"?" + data[10:],
    "empty": lambda data: b"",
    "a web page": lambda data: b"<html>".ljust(80),
    "one bit": lambda data: data[:150] + bytes([data[150] ^ 1]) + data[151:],
    "an unfinished download": lambda data: data[:100].ljust(len(data), b"\0"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_table_is_refused(copy, damage):
    path = copy("KRvK.*") / "KRvK.rtbw"
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    with pytest.raises(ValueError, match=r"damaged.*KRvK\.rtbw"):
        Tablebase.at(path.parent)


def test_damage_in_a_table_that_is_not_checked_whole_gives_no_wrong_result(tables, copy, tmp_path, monkeypatch):
    (tmp_path / "none.json").write_text("{}")
    monkeypatch.setattr(module, "_KNOWN", tmp_path / "none.json")
    path, draws, stops = copy("K?vK.*") / "KPvK.rtbw", random.Random(1), 0
    data = path.read_bytes()
    path.write_bytes(data[:4000] + bytes(1000) + data[5000:])
    damaged = Tablebase.at(path.parent)
    for _ in range(150):
        board = chess.Board(None)
        board.set_piece_map(dict(zip(draws.sample(range(64), 3), map(chess.Piece.from_symbol, "kKP"), strict=True)))
        try:
            assert not board.is_valid() or damaged.result(board) == tables.result(board)
        except RunError:
            stops += 1
    assert stops


def test_a_machine_without_the_tables_or_with_others_plays_no_move(copy, tmp_path):
    tables = Tablebase.at(copy("KRvK.*"))
    for changed, cause in (
        (tables._replace(digest=""), "other"),
        (tables._replace(folder=tmp_path / "x"), "no folder"),
    ):
        with pytest.raises(RunError, match=cause):
            play_game(Script(""), Script(""), chess.STARTING_FEN, Rules(tablebase=changed), 0)
