"""Seeded properties that hold the backends and the options together."""

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Searcher
from engine.errors import CombinationError
from engine.evaluations.score import static_score
from engine.options import OPTIONS, Options
from engine.options.kinds import Amount
from engine.reference.rules import history_moves
from tests.boards import ENDINGS, MATES, NAMED, boards

CUSTOM = {"pieces": {"knight": 325}, "squares": {"pawn": list(range(64))}, "mobility": 2}
EVALUATIONS = st.sampled_from(["material", "standard", "rais", "karuniawan", "novantara", CUSTOM])


def any_with(*traits):
    """Options whose values have these traits by their declarations, so that a new one is tested too."""
    drawn = {"table_mb": st.just(1)}
    for key, option in OPTIONS.items():
        fitting = [v for v in option.variants if v == option.default or all(map(option.traits(v).get, traits))]
        if option.traits().get("setting") or key in ("plugin", "params"):
            continue
        if fitting:
            drawn[key] = st.sampled_from([value for value in fitting if value != "minimax"])
            drawn[key] |= st.integers(1, 3) if isinstance(option, Amount) and "on" in fitting else st.nothing()
        elif all(map(option.traits().get, traits)):
            drawn[key] = st.integers(option.low, option.high)
    return st.fixed_dictionaries(drawn).map(without_clashes)


def without_clashes(options):
    try:
        Options.parse(options)
    except CombinationError as error:
        return without_clashes({key: value for key, value in options.items() if key != error.path[0]})
    return options


EXACT, SHARED_BY_BACKENDS = any_with("exact"), any_with("reference")
DEEP = st.tuples(boards([*ENDINGS, *MATES], plies=8), st.integers(4, 5))
SHALLOW = st.tuples(boards(), st.integers(1, 4))


def untimed(result):
    return result._replace(time_ns=0, cpu_ns=0, pv=())


@settings(max_examples=90)
@given(
    st.tuples(boards(), st.integers(1, 2)) | st.tuples(boards([*MATES, *ENDINGS], plies=4), st.just(3)),
    SHARED_BY_BACKENDS | st.just({"algorithm": "minimax", "depth": 2}),
    EVALUATIONS,
)
def test_the_backends_agree_node_for_node(case, options, evaluation):
    board, depth = case
    options = {"depth": depth, "evaluation": evaluation, **options}
    if options.get("quiescence") and (board.occupied.bit_count() > 12 or not few_promotions(board)):
        options |= (
            {"depth": min(depth, 2), "captures": "see"} if board.occupied.bit_count() < 14 else {"quiescence": False}
        )
    compiled, reference = Searcher(**options), Searcher(backend="reference", **options)
    for _ in range(2 if options.get("keep") == "game" else 1):
        found = compiled.search(board)
        assert untimed(found) == untimed(reference.search(board))
        board.push(found.move)
        if not any(board.legal_moves):
            break


@pytest.mark.parametrize(
    ("name", "depth", "options", "counter"),
    [
        ("italian", 4, {"null_move": 1, "lmr": True, "countermove": True, "killer": "quiet"}, "null_cutoffs"),
        ("start", 5, {"null_move": "on", "lmr": True, "history": True, "cutoff": "strict"}, "researches"),
        ("rook-ending", 6, {"null_move": "on", "lmr": True, "quiescence": "full"}, "null_verifications"),
        ("kiwipete", 2, {"base_order": "shuffled", "order_seed": 7, "quiescence": "full"}, "losing_captures"),
    ],
)
def test_the_backends_agree_where_the_modern_techniques_are_at_work(name, depth, options, counter):
    board, options = chess.Board(NAMED[name]), {"depth": depth, "captures": "see", "killer": "recent", **options}
    found = Searcher(**options).search(board)
    assert getattr(found, counter) > 0
    assert untimed(found) == untimed(Searcher(backend="reference", **options).search(board))


@settings(max_examples=500)
@given(SHALLOW | DEEP, EXACT, EVALUATIONS)
def test_every_exact_combination_gives_the_minimax_score_and_a_move_that_has_it(case, options, evaluation):
    board, depth = case
    truth = Searcher(algorithm="minimax", depth=depth, evaluation=evaluation).search(board)
    found = Searcher(depth=depth, evaluation=evaluation, **options).search(board)
    assert found.score == truth.score
    if found.move != truth.move and depth > 1 and found.move not in sum(history_moves(board, "third"), ()):
        board.push(found.move)
        if any(board.legal_moves):
            after = chess.Board(board.epd())
            reply = Searcher(depth=depth - 1, evaluation=evaluation).search(after).score
            assert -reply == truth.score + (0 if abs(reply) < 29_000 else 1 if reply < 0 else -1)


@given(SHALLOW, st.sampled_from(OPTIONS["killer"].variants), EVALUATIONS)
def test_alpha_beta_with_any_killers_plays_the_minimax_move(case, killer, evaluation):
    board, depth = case
    truth = Searcher(algorithm="minimax", depth=depth, evaluation=evaluation).search(board)
    found = Searcher(depth=depth, killer=killer, evaluation=evaluation).search(board)
    assert (found.move, found.score) == (truth.move, truth.score)
    assert found.nodes <= truth.nodes


@given(SHALLOW, EXACT, st.booleans(), EVALUATIONS)
def test_a_mirrored_position_gives_the_same_counts(case, options, quiescence, evaluation):
    board, depth = chess.Board(case[0].fen()), min(case[1], 3 if quiescence else 4)
    searcher = Searcher(depth=depth, evaluation=evaluation, **options | {"quiescence": quiescence})
    found, mirrored = searcher.search(board), searcher.search(board.mirror())
    assert found[1:11] == mirrored[1:11]
    assert found.move.to_square == chess.square_mirror(mirrored.move.to_square)


@pytest.mark.parametrize(
    ("fen", "at_the_horizon", "when_quiet"),
    [
        pytest.param("4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1", 800, 700, id="the pawn is guarded"),
        pytest.param("7k/8/8/8/8/8/p7/4K3 w - - 0 1", -100, -900, id="the pawn promotes"),
        pytest.param("3rk3/8/8/3n4/8/8/3R4/3RK3 w - - 0 1", 500, 500, id="the second rook takes back"),
    ],
)
def test_quiescence_gives_the_material_counted_by_hand(fen, at_the_horizon, when_quiet):
    searchers = (Searcher(depth=1, evaluation="material", quiescence=switch) for switch in (False, True))
    assert [searcher.search(chess.Board(fen)).score for searcher in searchers] == [at_the_horizon, when_quiet]


def few_promotions(board):
    """With more, the full tree is too large to walk."""
    return chess.popcount(board.pawns & (chess.BB_RANK_2 | chess.BB_RANK_7)) <= 2


@settings(max_examples=30)
@given(boards([*ENDINGS, *MATES]).filter(few_promotions), st.integers(1, 2), EXACT)
def test_quiescence_equals_a_full_tree_of_captures_and_promotions(board, depth, options):
    searcher = Searcher(depth=depth, **options | {"quiescence": True})

    def value(depth, ply):
        if board.is_checkmate():
            return ply - 30_000
        scores = [] if depth > 0 else [static_score(board, searcher.options.evaluation)]
        for move in board.legal_moves:
            if depth > 0 or (board.is_capture(move) or move.promotion):
                board.push(move)
                scores.append(-value(depth - 1, ply + 1))
                board.pop()
        return max(scores, default=0)

    board = chess.Board(board.epd())
    assert searcher.search(board).score == value(depth, 0)
