"""A trace is the real search: against the untraced one's counts, and against a textbook alpha-beta."""

import chess
import pytest

import harness
from engine import OptionError, Options, Searcher
from engine.constants import INFINITY, MATE
from engine.evaluations.score import static_score
from engine.options import OPTIONS
from engine.reference import base_order
from harness.traces.record import record
from tests.runs import ROOT

MIDDLEGAME = "r3k2r/1p3p2/2n5/2pP4/6b1/5N2/5PP1/R3K2R b KQkq - 0 20"
SMALL = "4k2r/1P6/8/3p4/2P3b1/5N2/8/R3K3 b Qk - 0 20"
ENDING = "8/5k2/8/3p4/8/2P5/1P3K2/6R1 w - - 96 80"
ALONE = [
    {key: value}
    for key, option in OPTIONS.items()
    for value in option.variants
    if value != option.default
    and key not in ("evaluation", "backend", "playout")
    and value not in ("mcts", "random", "memo")
]
OTHERS = [
    {"algorithm": "minimax", "table": "memo", "depth": 3},
    {"preset": "modern", "depth": 6, "algorithm": "pvs", "killer": "quiet", "countermove": "on", "quiescence": "full"},
    {"preset": "modern", "nodes": 777},
    {"nodes": 777, "node_limit": "soft"},
    {"null_move": "on", "aspiration": "on", "depth": 4, "captures": "on"},
    *({"plugin": str(ROOT / "configs" / name)} for name in ("checks_first.py", "retreats.py", "passed_pawns.py")),
]


@pytest.mark.parametrize("fen", [SMALL, ENDING])
def test_every_option_has_a_legal_row_for_each_node_that_it_counts(fen):
    assert len(ALONE) > 25
    for options in [*ALONE, *OTHERS]:
        options = options if "nodes" in options else {"depth": 2 if "quiescence" in options else 3} | options
        expected, found = Searcher(**options).search(chess.Board(fen)), harness.trace(chess.Board(fen), **options)
        assert found.attrs["result"][:11] == expected[:11], options
        assert found["node_id"].tolist() == list(range(1, expected.nodes + 1)), options
        sources, finished = found["source"].value_counts(), found[found["outcome"] != "stopped"]
        assert (finished["source"] == "killer").sum() == expected.killer_tries, options
        assert (sources.get("null_move", 0), sources.get("quiescence", 0)) == (expected.null_tries, expected.qnodes), (
            options
        )
        board, path = chess.Board(fen), [0]
        for row in found.head(150).itertuples():
            while len(path) > row.ply:
                path.pop(), board.pop()
            assert (row.parent_id, row.san) == (path[-1], board.san(chess.Move.from_uci(row.move))), options
            path.append(row.node_id), board.push_uci(row.move)


def textbook(board, depth, alpha, beta, rows):
    """Fail-soft negamax, which lists each node as it enters it, and the moves that a cut-off spares."""
    moves, ply = base_order(board), len(board.move_stack)
    if board.is_checkmate():
        return ply - MATE, "checkmate"
    if depth == 0:
        return static_score(board, Options().evaluation), "leaf"
    best = -INFINITY
    for at, move in enumerate(moves):
        row = [board.san(move), depth - 1, -beta, -max(alpha, best)]
        rows.append(row)
        board.push(move)
        row += textbook(board, *row[1:], rows)
        board.pop()
        best = max(best, -row[4])
        if best >= beta:
            rows.append({board.san(own) for own in moves[at + 1 :]})
            return best, "cutoff"
    return best, "exact" if best > alpha else "fail_low"


def test_windows_scores_outcomes_and_skipped_moves_are_the_textbook_s():
    board, rows = chess.Board("6k1/5ppp/8/8/8/2n5/8/R3K3 b - - 0 1"), []
    textbook(board, 3, -INFINITY, INFINITY, rows)
    found = harness.trace(board, depth=3, skipped=True)
    searched, skipped = (found[(found["outcome"] == "skipped") == own] for own in (False, True))
    columns = ["san", "depth", "alpha", "beta", "score", "outcome"]
    assert searched[columns].to_numpy().tolist() == [row for row in rows if isinstance(row, list)]
    spared = [set(own) for _, own in skipped.groupby("parent_id", sort=False)["san"]]
    assert spared == [row for row in rows if isinstance(row, set) and row]
    assert set(skipped["source"]) == {"cutoff"} and skipped["node_id"].isna().all()


@pytest.mark.parametrize(
    ("options", "column", "word", "counter"),
    [
        ({"table": "on"}, "outcome", "table_hit", "table_hits"),
        ({"killer": "on"}, "outcome", "cutoff", "cutoffs"),
        ({"reverse_futility": "on"}, "outcome", "reverse_futility", "reverse_futility_prunes"),
        ({"null_move": "on"}, "outcome", "null_cutoff", "null_cutoffs"),
        ({"see_pruning": "on", "quiescence": "on", "captures": "on"}, "source", "see_pruning", "see_prunes"),
        (
            {"depth": 5, "see_pruning": True, "killer": True, "capture_history": True},
            "source",
            "see_pruning",
            "see_prunes",
        ),
        ({"captures": "see"}, "source", "losing_capture", "losing_captures"),
        ({"countermove": "on"}, "source", "countermove", "countermove_tries"),
    ],
)
def test_each_reason_is_given_as_often_as_the_search_counts_it(options, column, word, counter):
    found = harness.trace(
        chess.Board(MIDDLEGAME), skipped=word == "see_pruning", **{"depth": 4, "captures": "on"} | options
    )
    assert (found[column] == word).sum() == getattr(found.attrs["result"], counter) > 0


def test_a_search_that_stops_in_a_trial_claims_no_cutoff_there():
    options, in_trials = {"preset": "modern", "singular": True, "singular_depth": 3, "table_mb": 1}, 0
    for nodes in range(900, 1700, 20):
        found = harness.trace(chess.Board(), skipped=True, nodes=nodes, **options)
        stopped = found[(found["outcome"] == "stopped") & (found["passes"] > 1)]
        for node in stopped.itertuples():
            below = found[found["parent_id"] == node.node_id]
            if below["node_id"][below["parent_pass"] == node.passes].isna().all():
                in_trials += "singular" in set(below["source"])
                assert "cutoff" not in set(below["source"][below["parent_pass"] >= node.passes - 1])
    assert in_trials


def test_the_killer_store_holds_the_last_two_moves_that_cut_off_at_the_ply():
    found, store = harness.trace(chess.Board(MIDDLEGAME), depth=2, killer="recent"), []
    for node in found[found["ply"] == 1].itertuples():
        assert node.killers.split() == store
        if node.outcome == "cutoff":
            last = found.loc[found["parent_id"] == node.node_id, "move"].iloc[-1]
            store = [last, *(move for move in store if move != last)][:2]
    assert len(store) == 2


def test_a_subtree_has_the_rows_that_it_has_in_the_whole():
    board, options = chess.Board(MIDDLEGAME), {"depth": 4, "killer": "on", "captures": "on", "table": "on"}
    whole, part = harness.trace(board, **options), harness.trace(board, under="Rxa1+ e1d2", **options)
    assert part["san"].tolist()[:2] == ["Rxa1+", "Kd2"] and len(part) > 10
    assert part.equals(whole[whole["node_id"].isin(part["node_id"])].reset_index(drop=True))
    assert set(whole.loc[whole["parent_id"].isin(part["node_id"][1:]), "node_id"]) == set(part["node_id"][2:])


def test_a_search_that_learns_is_traced_after_the_game_s_earlier_ones():
    options, board, earlier = Options.parse({"preset": "modern", "depth": 6}), chess.Board(MIDDLEGAME), {}
    searcher = Searcher(**vars(options))
    for _ in range(2):
        found = searcher.search(board)
        earlier[len(board.move_stack)] = found.nodes
        board.push(found.move), board.push(base_order(board)[0])
    assert (
        len(record(board, options, earlier=earlier).nodes)
        == searcher.search(board).nodes
        != len(record(board, options).nodes)
    )


def test_what_cannot_be_traced_is_refused_with_a_way_on():
    board = chess.Board()
    with pytest.raises(harness.InputError, match=r"over 500,000 nodes.*depth 4 has 206,603.*subtree"):
        harness.trace(board, algorithm="minimax", depth=12)  # 20 + 400 + 8,902 + 197,281: the start's perft.
    with pytest.raises(harness.InputError, match="under: the move e5 is not legal"):
        harness.trace(board, depth=2, under="e5")
    with pytest.raises(harness.InputError, match="never reached"):
        harness.trace(board, depth=1, under="e4 e5")
    with pytest.raises(OptionError, match="only the compiled"):
        harness.trace(board, algorithm="mcts")


def test_a_stalemate_that_quiescence_sees_is_named():
    found = harness.trace(chess.Board("7k/5K2/8/6Q1/8/8/8/8 w - - 0 1"), depth=1, quiescence="full")
    assert set(found.loc[found["outcome"] == "stalemate", "san"]) == {"Qf5", "Qg6"}
