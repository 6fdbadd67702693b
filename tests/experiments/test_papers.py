"""What the searches give for each paper. These tests pin the figures that the manual quotes."""

import math

import chess
import pandas as pd
import pytest

import engine
from engine.evaluations.presets import PRESETS
from engine.evaluations.score import static_score
from engine.reference import ReferenceSearch
from experiments import alvaro, karuniawan, novantara, rais
from experiments.comparison import CLAIM, DIFFERS, MATCH, NOT_COMPUTED, NOT_SUPPORTED, SUPPORTED, Comparison
from experiments.karuniawan.model_board import BLACK, WHITE, ModelBoard
from experiments.karuniawan.model_search import Memory, Method, ModelGame
from experiments.paper import Work
from experiments.positions import sample_positions
from harness.report.exhibits.table import Table


def reproduced(name, paper, folder):
    """The measurements, the comparison, and the page's tables by id."""
    return presented(name, paper, paper.measure(Work(folder)))


def presented(name, paper, measured):
    comparison = Comparison(name, paper.values(measured))
    sections = paper.sections(measured, comparison)
    tables = {item.id: item for section in sections for item in section.items if isinstance(item, Table)}
    assert all(row.note for row in comparison.rows if row.status != MATCH)
    return measured, comparison, tables


def with_status(comparison, status):
    return {(row.table, row.cell): row.computed for row in comparison.rows if row.status == status}


def test_alvaro_matches_but_for_two_counts_what_follows_from_them_and_three_errata(tmp_path):
    _, comparison, tables = reproduced("alvaro", alvaro.PAPER, tmp_path)
    assert len(with_status(comparison, MATCH)) == 65
    assert with_status(comparison, DIFFERS) == {
        ("calls", "g3.t1.DP"): "150238",
        ("calls", "g3.t3.DP"): "453567",
        ("calls", "g3.total.DP"): "1689595",
        ("efficiency", "g3.t1"): "64.15",
        ("efficiency", "g3.total"): "66.58",
        ("text", "mean.d4"): "66.77",
        ("calls", "g1.total.DP"): "58637",
        ("efficiency", "g1.t5"): "41.68",
        ("efficiency", "g2.t2"): "39.05",
    }
    assert tables["saving"].cells() == [
        ["3", "39.36", "39.36", "0.56", "0.54"],
        ["4", "67.17", "† 66.77", "41.57", "41.45"],
    ]


def test_karuniawans_model_matches_20_searched_counts_and_21_replies(tmp_path):
    measured, comparison, tables = reproduced("karuniawan", karuniawan.PAPER, tmp_path)
    kinds = [karuniawan.PAPER.kind(*cell) for cell in with_status(comparison, MATCH)]
    assert [kinds.count(kind) for kind in ("searched counts", "replies", "table and history counts")] == [20, 21, 9]
    assert {cell: ours for cell, ours in with_status(comparison, DIFFERS).items() if cell[0] != "1"} == {
        ("7", "AB.1.nodes"): "22690",
        ("6", "TT.1.nodes"): "171",
        ("7", "HH.3.nodes"): "37",
    }
    assert with_status(comparison, NOT_COMPUTED) == {("5", "1.nodes"): "", ("5", "2.nodes"): ""}
    assert measured.table_5_guess[:2] == ("d8g5", 4604)
    assert list(measured.branching["X"]) == [20, 20, 29, 29, 38, 39]
    assert measured.branching["perft"].iloc[-1] == 119_060_324
    assert "675, 13 of these 14 counts match; with 625, 10 do" in tables["queen"].reading

    ladder = measured.ladder.set_index(["method", "table", "move"]).sort_index()
    for nodes in ("nodes", "engine_nodes"):
        assert ladder.loc["TT", nodes].equals(ladder.loc["AB+CH", nodes])
    assert list(ladder.loc["TT", "full_table_nodes"]) == list(ladder.loc["TT", "root_moves"])
    assert list(ladder.loc["HH", "empty_table_nodes"] == 0) == [True, False, True, False]


def model_board(pieces):
    board = ModelBoard()
    board.squares, board.pieces = bytearray(64), {WHITE: [], BLACK: []}
    for text in pieces.split():
        piece, square = chess.Piece.from_symbol(text[0]), chess.parse_square(text[1:])
        side = WHITE if piece.color else BLACK
        board.squares[square] = side + piece.piece_type
        board.pieces[side].append(square)
    return board


@pytest.mark.parametrize(
    ("pieces", "eastward"),
    [("Ra1 pd1", "b1 d1"), ("Ra1 pb1", "b1"), ("Ra1 Nd1", "b1 c1"), ("Ra1", "b1 c1 d1 e1 f1 g1"),
     ("Ra1 Pa2", "b1 c1 d1 e1 f1 g1 h1")],
)  # fmt: skip
def test_the_models_ray_toward_the_h_file_is_short(pieces, eastward):
    targets = model_board(pieces).targets(chess.A1)
    assert " ".join(chess.square_name(square) for square in targets if square < 8) == eastward


def test_the_model_puts_a_restored_victim_last():
    board = model_board("Ra1 pa7 pb7")
    before = bytes(board.squares)
    board.undo((chess.A1, chess.A7), board.make((chess.A1, chess.A7)))
    assert (bytes(board.squares), board.pieces[BLACK]) == (before, [chess.B7, chess.A7])


def test_the_model_and_the_preset_score_alike_where_the_fault_plays_no_part():
    game, board = ModelGame(Method(), 1), chess.Board()
    for move in ("e2e4", "d7d5", "e4d5", "g8f6", "f1b5"):
        game.play(move)
        board.push_uci(move)
    assert game.board.score() == static_score(board, PRESETS["karuniawan"])


def test_the_models_cache_of_scores_changes_no_count():
    class Forgetful(dict):
        def __contains__(self, placement):
            return False

    def answers(memory):
        for opening in ("e2e4", "d2d4", "g1f3"):
            game = ModelGame(Method(prune=True, sort=True), 2, memory)
            game.play(opening)
            yield game.think()

    assert list(answers(Memory())) == list(answers(Memory(scores=Forgetful())))


def test_positions_are_seeded_distinct_and_unfinished():
    fens = sample_positions(6)
    assert fens[:3] == sample_positions(3)
    assert fens[0] == "NQ4nr/pp3k1p/2p2p2/5q2/8/6R1/PP2PbP1/R1BK1B2 b - - 1 19"
    assert len(set(fens)) == 6
    assert all(chess.Board(fen).is_valid() and not chess.Board(fen).is_game_over() for fen in fens)


@pytest.mark.parametrize("fen", ["6k1/5ppp/8/8/8/8/8/R6K w - - 0 1", "k7/8/1K6/8/8/8/8/2Q5 w - - 0 1"])
def test_a_reset_window_counts_as_a_root_that_passes_full_windows_down(fen):
    class Resetting(ReferenceSearch):
        def negamax(self, board, depth, ply, alpha, beta):
            return super().negamax(board, depth, ply, *((-math.inf, math.inf) if ply == 1 else (alpha, beta)))

    expected = Resetting(engine.Options.parse({"depth": 3, "evaluation": "rais"})).search(chess.Board(fen)).nodes
    assert rais.nodes_with_window_reset(chess.Board(fen), engine.Searcher(depth=2, evaluation="rais")) == expected


def claims(comparison):
    return {row.cell: (row.computed, row.status) for row in comparison.rows if row.table == CLAIM}


def moves_within(board, depth):
    """The size of the full tree, by python-chess alone."""
    total = 0
    for move in board.legal_moves if depth else ():
        board.push(move)
        total += 1 + moves_within(board, depth - 1)
        board.pop()
    return total


def test_rais_has_claims_checked_and_no_cell_matched(tmp_path, monkeypatch):
    monkeypatch.setattr(rais, "POSITIONS", 6)
    searches, comparison, _ = reproduced("rais", rais.PAPER, tmp_path)
    assert with_status(comparison, NOT_COMPUTED) == {("text", "minimax"): "", ("text", "alphabeta"): ""}
    assert comparison[CLAIM, "same_result"].status == comparison[CLAIM, "fewer_nodes"].status == SUPPORTED
    assert searches.eval("shared <= reset <= minimax").all()
    at_depth_2 = list(searches.loc[searches["depth"] == 2, "minimax"])
    assert at_depth_2 == [moves_within(chess.Board(fen), 2) for fen in sample_positions(6)]


def test_rais_figures_equal_those_worked_by_hand():
    """At depth 4 the ratios are 10, 20 and 50 with a shared window, and 1, 2 and 5 with it reset."""
    deepest = [("a", 2, 1_000, 100, 1_000), ("b", 2, 8_000, 400, 4_000), ("c", 2, 27_000, 540, 5_400)]
    rows = [
        (fen, depth, moves, *(nodes if depth == 4 else (7, 7, 7)), (fen, depth) != ("b", 1))
        for fen, moves, *nodes in deepest
        for depth in (1, 2, 3, 4)
    ]
    searches = pd.DataFrame(rows, columns=["fen", "depth", "legal_moves", "minimax", "shared", "reset", "same_result"])
    _, comparison, tables = presented("rais", rais.PAPER, searches.assign(ordered_shared=1_000, ordered_reset=2_000))
    assert claims(comparison) == {
        "same_result": ("1", NOT_SUPPORTED),
        "fewer_nodes": ("10.00", SUPPORTED),
        "ratio.shared": ("11.0 to 47.0", SUPPORTED),
        "ratio.reset": ("1.1 to 4.7", NOT_SUPPORTED),
    }
    assert list(tables["ratio"].data["median"]) == [20, 2, 8, 4]
    assert list(tables["ratio"].data["below_printed"]) == [1, 3, 2, 3]
    growth = tables["growth"].data
    assert list(growth["minimax"]) == pytest.approx([7, 7, 7, 6_000])
    assert list(growth["full_tree"]) == pytest.approx([2, 6, 14, 30])
    assert list(growth["minimal_tree"]) == pytest.approx([2, 5, 10, 17])


def test_novantara_measures_the_papers_search_in_milliseconds(tmp_path, monkeypatch):
    search = engine.Searcher.search
    monkeypatch.setattr(engine.Searcher, "search", lambda *given: search(*given)._replace(time_ns=2_500_000))
    monkeypatch.setattr(novantara, "POSITIONS", 1)
    searches = novantara.PAPER.measure(Work(tmp_path))
    assert list(zip(searches["level"], searches["time_ms"], strict=True)) == [(3, 2.5), (4, 2.5), (5, 2.5)]
    for column, cutoff in (("nodes", "strict"), ("normal_nodes", "normal")):
        options = engine.Options.parse({"depth": 3, "killer": "shared", "cutoff": cutoff, "evaluation": "novantara"})
        assert searches[column][0] == ReferenceSearch(options).search(chess.Board(searches["fen"][0])).nodes


def test_novantara_calls_a_level_quick_if_its_median_is_under_a_second():
    times = {3: (1, 2, 9_000), 4: (999, 5, 1_200), 5: (3, 4_000, 1_000)}
    rows = [(fen, level, ms, 30, 20) for level, own in times.items() for fen, ms in zip("abc", own, strict=True)]
    searches = pd.DataFrame(rows, columns=["fen", "level", "time_ms", "nodes", "normal_nodes"])
    _, comparison, tables = presented("novantara", novantara.PAPER, searches)
    assert claims(comparison) == {
        "level3": ("2.00", SUPPORTED),
        "level4": ("999.00", SUPPORTED),
        "level5": ("1000.00", NOT_SUPPORTED),
    }
    assert list(tables["reply_times"].data["max_time_ms"]) == [9_000, 1_200, 4_000]
    assert list(tables["reply_times"].data["strict_over_normal"]) == [1.5, 1.5, 1.5]
