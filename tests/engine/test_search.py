"""The fixed rules of the search, and each option's own promise."""

import csv
import threading

import chess
import pytest

import engine
from engine import Searcher
from engine.constants import MATE
from engine.core.search.table import GENERATIONS
from tests.boards import ALL_MOVES_LOSE, NAMED, played, wander
from tests.runs import DATA

# Computed from the written rules by a program that shares no code with this one.
COUNTS = list(csv.DictReader((DATA / "search_counts.csv").read_text().splitlines()))
STACKED = {"killer": "recent", "captures": "mvv_lva", "history": True, "table": "on", "deepening": True}


def board_of(name):
    return chess.Board(NAMED[name])


@pytest.mark.parametrize("backend", ["compiled", "reference"])
def test_counts_equal_the_specified_examples(backend):
    rows = [row for row in COUNTS if backend == "compiled" or int(row["nodes"]) < 4000]
    assert len(rows) > 50
    for row in rows:
        options = {key: row[key] for key in ("algorithm", "killer", "depth")}
        found = Searcher(evaluation="material", backend=backend, **options).search(board_of(row["position"]))
        assert (found.move.uci(), found.score, found.nodes) == (row["move"], int(row["score"]), int(row["nodes"])), row


def test_minimax_enters_every_position():
    found = Searcher(algorithm="minimax", depth=4).search(chess.Board())
    assert found.nodes == 20 + 400 + 8902 + 197_281
    assert found.leaves == 197_281 - 8  # eight of them are checkmates, which are not evaluated
    assert found.cutoffs == 0


@pytest.mark.parametrize("depth", [1, 2, 3, 5])
@pytest.mark.parametrize(
    "options",
    [
        *({"algorithm": name} for name in ("minimax", "alphabeta", "pvs", "mtdf", "sss", "random")),
        {"algorithm": "minimax", "table": "memo"},
        {"algorithm": "mtdf", "cutoff": "strict", "quiescence": True, "recall": True, "root_sort": True, **STACKED},
        {"nodes": 1},
        {"time_ms": 1},
    ],
    ids=str,
)
def test_a_lost_position_still_gets_a_legal_move(options, depth):
    board = chess.Board(ALL_MOVES_LOSE)
    assert Searcher(depth=depth, **options).search(board).move in board.legal_moves


@pytest.mark.parametrize("algorithm", ["alphabeta", "pvs", "mtdf", "sss"])
def test_mate_distance_stays_right_through_a_kept_table(algorithm):
    board = chess.Board("8/8/8/8/8/2K5/7R/1k6 w - - 0 1")
    kept, plain = Searcher(algorithm=algorithm, depth=7, keep="game", **STACKED), Searcher(depth=7)
    distances = []
    while not board.is_checkmate():
        found = kept.search(board)
        assert found.score == plain.search(board).score
        distances.append(MATE - abs(found.score))
        board.push(found.move)
    assert len(distances) >= 3
    assert distances == list(range(len(distances), 0, -1))


def test_stalemate_is_seen_only_where_depth_is_left():
    stalemating = chess.Board("k7/2b5/1K6/8/8/8/8/2Q5 w - - 0 1")
    assert Searcher(depth=1, evaluation="material").search(stalemating).move.uci() == "c1c7"
    assert Searcher(depth=2, evaluation="material").search(stalemating).move.uci() == "b6c7"


@pytest.mark.parametrize("backend", ["compiled", "reference"])
def test_a_repeating_root_move_is_one_node_worth_nothing(backend):
    board = played("Kg8 Ra2 Kh8 Ra1 " * 2, "7k/8/8/8/8/8/8/R3K3 b - - 0 1")
    searcher = Searcher(algorithm="minimax", depth=2, evaluation="material", backend=backend)
    found, fresh = searcher.search(board), searcher.search(chess.Board(board.fen()))
    assert (found.move.uci(), found.score, fresh.score) == ("h8g8", 0, -500)
    board.push(found.move)
    assert fresh.nodes - found.nodes == board.legal_moves.count()


def test_lost_castling_rights_make_a_position_new():
    board = played("Rg1 Kd8 Rh1", "4k3/8/8/8/8/8/8/4K2R w K - 0 1")
    assert Searcher(depth=1, evaluation="material").search(board).score == -500


def test_the_fiftieth_move_draws_unless_it_mates():
    searcher = Searcher(depth=3, evaluation="material")
    quiet = searcher.search(chess.Board("7k/8/8/8/8/8/8/R3K3 w - - 99 80"))
    assert (quiet.score, quiet.nodes) == (0, quiet.legal_moves)
    assert searcher.search(chess.Board("7k/8/6K1/8/8/8/8/R7 w - - 99 80")).score == MATE - 1


def test_deepening_sums_its_iterations():
    board = board_of("italian")
    separate = sum(Searcher(depth=depth).search(board).nodes for depth in range(1, 5))
    assert Searcher(depth=4, deepening=True).search(board).nodes == separate


def test_a_node_budget_is_met_exactly_and_plays_the_last_finished_iteration():
    board = board_of("kiwipete")
    found = Searcher(nodes=50_000).search(board)
    finished = Searcher(depth=found.depth, deepening=True).search(board)
    assert (found.nodes, found.move, found.score) == (50_000, finished.move, finished.score)
    assert finished.nodes <= 50_000 < Searcher(depth=found.depth + 1, deepening=True).search(board).nodes


def test_a_time_limit_ends_a_search_that_would_not():
    board = board_of("kiwipete")
    found = Searcher(time_ms=30).search(board)
    assert 1 <= found.depth < 12
    assert found.move == Searcher(depth=found.depth).search(board).move


@pytest.mark.parametrize("backend", ["compiled", "reference"])
def test_stop_ends_a_search_and_leaves_the_searcher_usable(backend):
    board, searcher = board_of("kiwipete"), Searcher(algorithm="minimax", depth=12, backend=backend)
    threading.Timer(0.05, searcher.stop).start()
    found = searcher.search(board)
    assert (found.depth, found.score, found.move in board.legal_moves) == (0, None, True)
    assert board == board_of("kiwipete")
    assert searcher.search(chess.Board("7k/8/8/8/8/8/8/R3K3 w - - 99 80")).depth == 12


def test_quiescence_sees_the_recapture():
    board = chess.Board("4k3/8/2p5/3p4/8/8/8/3QK3 w - - 0 1")
    greedy = Searcher(depth=1, evaluation="material").search(board)
    careful = Searcher(depth=1, evaluation="material", quiescence=True).search(board)
    assert (greedy.move.uci(), greedy.score, greedy.qnodes) == ("d1d5", 800, 0)
    assert careful.score == 700
    assert careful.nodes - careful.qnodes == careful.legal_moves < careful.nodes


def test_recall_plays_the_stored_answer_without_searching():
    board, searcher = board_of("italian"), Searcher(algorithm="minimax", depth=3, recall=True)
    board.push(searcher.search(board).move)
    board.push_san("a3")
    recalled = searcher.search(board)
    assert (recalled.nodes, recalled.move) == (0, Searcher(depth=1).search(board).move)
    assert searcher.search(board).nodes > 0


@pytest.mark.parametrize("option", [{"killer": "recent"}, {"history": True}, {"table": "on"}])
def test_keep_decides_what_survives_a_move(option):
    board = board_of("italian")
    forgetful, keeping = Searcher(depth=4, **option), Searcher(depth=4, keep="game", **option)
    first = forgetful.search(board).nodes
    assert forgetful.search(board).nodes == keeping.search(board).nodes == first
    assert keeping.search(board).nodes != first
    keeping.new_game()
    assert keeping.search(board).nodes == first


def test_the_table_is_still_empty_when_its_generation_wraps():
    searcher, board, tiny = Searcher(depth=3, table="on"), board_of("italian"), chess.Board(ALL_MOVES_LOSE)
    first = searcher.search(board)
    storage = searcher._backend._storage
    for _ in range(GENERATIONS - 3):
        storage.start_search(forget=True)
    searcher.search(tiny)
    assert searcher.search(board)[:11] == first[:11]


def test_the_memo_counts_like_a_dictionary_while_it_grows():
    def walk(board, depth, seen):
        nodes = hits = 0
        for move in board.legal_moves:
            board.push(move)
            key = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, *board.occupied_co, depth)
            below = (0, 1) if key in seen else walk(board, depth - 1, seen) if depth > 1 else (0, 0)
            seen.add(key)
            board.pop()
            nodes, hits = nodes + 1 + below[0], hits + below[1]
        return nodes, hits

    board, seen = chess.Board(), set()
    searcher = Searcher(algorithm="minimax", depth=4, table="memo", keep="game")
    found = searcher.search(board)
    assert (found.nodes, found.table_hits) == walk(board, 4, seen)
    assert len(seen) > 1 << 16
    assert searcher.search(board).table_hits == 20


def test_the_random_mover_follows_its_seed():
    def game(seed):
        searcher = Searcher(algorithm="random", seed=seed)
        return [searcher.search(chess.Board()).move for _ in range(10)]

    assert game(1) == game(1) != game(2)


def test_a_finished_game_cannot_be_searched():
    with pytest.raises(engine.PositionError, match="checkmate"):
        Searcher().search(played("f3 e5 g4 Qh4#"))


@pytest.mark.parametrize("piece", "QR")
def test_standard_at_depth_4_mates_a_bare_king(piece):
    for seed in range(25):
        board = chess.Board(wander(f"8/8/3k4/8/8/8/8/{piece}3K3 w - - 0 1", 2 * seed, seed).fen())
        if board.turn == chess.BLACK or board.is_insufficient_material():
            continue
        board.halfmove_clock = 0
        searcher = Searcher(depth=4)
        while not board.is_game_over() and board.halfmove_clock < 100 and not board.is_repetition(3):
            board.push(searcher.search(board).move)
        assert board.is_checkmate(), board.root().fen()
