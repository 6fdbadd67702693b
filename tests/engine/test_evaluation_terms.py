"""The positional terms: worked by hand, and the same in compiled code, in plain Python and in `tune`'s features."""

import dataclasses
import random
import re

import chess
import numpy as np
import pytest

from engine import OptionError, Options, Searcher
from engine.backends.features import features_of, pack, vector_of
from engine.evaluations.presets import PRESETS
from engine.evaluations.score import static_score
from engine.evaluations.spec import evaluation_spec, parse_evaluation
from engine.evaluations.term_counts import drawish_divisor, term_counts
from engine.evaluations.terms import SLOTS, TERMS
from tests.boards import ENDINGS, MIDDLEGAMES, wander
from tests.runs import ROOT

TUNED = PRESETS["tuned"]
RARE = ["8/1PP3k1/2P5/8/8/8/8/K7 w", "6k1/8/8/4N1N1/8/3B4/8/K4R1Q b", "7k/8/8/R2r2R1/4N3/3P4/8/K7 w"]


def scattered(draw):
    """Any men anywhere, which reaches corners of the rules that games seldom do."""
    while True:
        board, men = chess.Board.empty(), draw.choice(["PPPPNBRQppppnbrq", "PPPPppppBb", "NNBbp", "NBRQQqrp"])
        letters = ["K", "k", *draw.choices(men, k=draw.choice([2, 4, 8, 20]))]
        board.set_piece_map(
            dict(zip(draw.sample(chess.SQUARES, len(letters)), map(chess.Piece.from_symbol, letters), strict=True))
        )
        board.turn = draw.choice(chess.COLORS)
        if board.is_valid():
            return board


@pytest.fixture(scope="module")
def boards():
    draw = random.Random(1)
    played = [wander(draw.choice([*MIDDLEGAMES, *ENDINGS]), draw.randrange(40), seed) for seed in range(40)]
    return [*played, *(scattered(draw) for _ in range(300)), *map(chess.Board, RARE)]


@pytest.fixture(scope="module")
def weighty():
    """No weight is 0, and no two are equal."""
    early, late = np.reshape(
        random.Random(2).sample([*range(-150, 0), *range(1, 150)], 2 * len(SLOTS)), (2, -1)
    ).tolist()
    opening, ending = (
        dataclasses.replace(s, positional=tuple(w)) for s, w in ((TUNED.opening, early), (TUNED.ending, late))
    )
    return dataclasses.replace(TUNED, name="weighty", opening=opening, ending=ending)


def test_compiled_code_counts_every_term_as_plain_python_does(boards):
    counted = features_of(pack([board.fen() for board in boards]).boards, TUNED)
    for at, board in enumerate(boards):
        ours, theirs = term_counts(board, board.turn), term_counts(board, not board.turn)
        found = dict(zip(SLOTS, counted.counts[at, -len(SLOTS) :].tolist(), strict=True))
        assert found == {slot: ours[slot] - theirs[slot] for slot in SLOTS}, board.fen()
        assert counted.our_divisor[at] == drawish_divisor(board, board.turn), board.fen()
        assert counted.their_divisor[at] == drawish_divisor(board, not board.turn), board.fen()
    assert [slot for slot, seen in zip(SLOTS, counted.counts[:, -len(SLOTS) :].T, strict=True) if not seen.any()] == []
    assert set(counted.our_divisor) == {1, 2, 8}


def test_the_search_plain_python_and_the_features_give_one_score_for_both_colours(boards, weighty):
    searcher, compared = Searcher(depth=1, evaluation=weighty), 0
    for board in (board.copy(stack=False) for board in boards[::2] if not board.is_game_over()):
        board.halfmove_clock, move = 0, next(iter(board.legal_moves))
        turned = chess.Move(chess.square_mirror(move.from_square), chess.square_mirror(move.to_square), move.promotion)
        scores = {-searcher.search(board, [move]).score, -searcher.search(board.mirror(), [turned]).score}
        board.push(move)
        if not board.is_checkmate():
            score = static_score(board, weighty)
            assert scores == {score, static_score(board.mirror(), weighty)} == {score}, board.fen()
            counts, share, mop_up, ours, theirs = (own[0] for own in features_of(pack([board.fen()]).boards, weighty))
            exact = counts @ (share * vector_of(weighty.opening) + (1 - share) * vector_of(weighty.ending)) + mop_up
            assert abs(exact / (ours if exact > 0 else theirs) - score) < 1.5, board.fen()
            compared += 1
    assert compared > 150


@pytest.mark.parametrize(
    ("fen", "expected"),
    [
        (
            # c2 is doubled, so only c5 and g6 are passed; the king blocks g6, and b4 supports c5.
            "8/p5k1/6P1/2P5/1P6/8/2P5/K7 w",
            "tempo 1, doubled_pawn 1, isolated_pawn 1, supported_pawn.5 1, passed_pawn.5 1, passed_pawn.6 1, "
            "free_passer.5 1, blocked_passer.6 1, passer_own_king.5 5, passer_own_king.6 6, passer_enemy_king.5 4, "
            "king_shelter.3 1, king_open_file 1, king_weak_square 2",
        ),
        (
            # The knight has an outpost, attacks the loose bishop and f6, and can check from f6 or by taking on e7.
            # Pawns guard b6 and f6, which leaves it six squares. The rook sees b1 to g1, and a2 to a7.
            "6k1/p3b1p1/8/3N4/4P3/8/6PP/R5K1 b",
            "isolated_pawn 1, phalanx_pawn.2 2, passed_pawn.4 1, free_passer.4 1, passer_own_king.4 4, "
            "passer_enemy_king.4 3, outpost.knight 1, rook_half_open_file 1, safe_mobility.knight 6, "
            "safe_mobility.rook 11, king_shelter.1 2, king_open_file 1, king_attack.knight 1, safe_check.knight 1, "
            "minor_threat.bishop 1, rook_threat.pawn 1, hanging 2",
        ),
    ],
)
def test_whites_counts_worked_by_hand(fen, expected):
    found = {
        ".".join(filter(None, slot)): count for slot, count in (+term_counts(chess.Board(fen), chess.WHITE)).items()
    }
    assert found == {name: int(count) for name, count in map(str.split, expected.split(", "))}


@pytest.mark.parametrize("backend", ["compiled", "reference"])
@pytest.mark.parametrize(
    ("fen", "evaluation", "score"),
    [
        ("4k3/8/8/8/8/8/8/2B1KB2 w", {"bishop_pair": 41}, 641),
        ("4k3/8/8/8/8/8/8/2B1KB2 w", {"tempo": 9}, 591),
        ("4k3/8/8/8/8/8/P7/4K3 w", {"passed_pawn": 7, "ending": {"passed_pawn": {4: 50}}}, 150),
        ("4k3/8/8/8/8/8/8/1N2K1N1 w", {"drawish": True}, 600 // 8),
        ("4k3/7b/8/8/8/8/8/R3K3 w", {"drawish": True}, 200 // 8),
        ("4k3/7b/8/8/8/8/PP6/2B1K3 w", {"drawish": True}, 200 // 2),
        ("4k3/6b1/8/8/8/8/PP6/2B1K3 w", {"drawish": True}, 200),
    ],
)
def test_scores_worked_by_hand(fen, evaluation, score, backend):
    assert Searcher(depth=1, evaluation=evaluation, backend=backend).search(chess.Board(fen)).score == score


def test_only_an_evaluation_with_the_terms_needs_the_full_build():
    specs = ["standard", {"mobility": 2, "tempo": 0}, "tuned", {"ending": {"tempo": 1}}, {"drawish": "on"}]
    assert [Options.parse({"evaluation": spec}).is_plain for spec in specs] == [True, True, False, False, False]


def test_the_terms_survive_being_stored(weighty):
    assert dataclasses.replace(parse_evaluation(evaluation_spec(weighty)), name="weighty") == weighty
    spec = {"base": "tuned", "passed_pawn": {"7": 999}, "ending": {"bishop_pair": 999}, "drawish": False}
    assert evaluation_spec(parse_evaluation(spec)) == spec


@pytest.mark.parametrize(
    ("evaluation", "cause"),
    [
        ({"bishop_pairs": 30}, "did you mean 'bishop_pair'"),
        ({"passed_pawn": [0, 10, 20]}, "passed_pawn: expected a mapping with keys from 2 to 7, got a list"),
        ({"passed_pawn": {8: 1}}, "passed_pawn 8: .* use one of: 2, 3"),
        ({"ending": {"tempo": {"white": 1}}}, "ending tempo: expected a whole number"),
        ({"hanging": 1001}, "past the limit of 1,000"),
    ],
)
def test_a_bad_term_is_named(evaluation, cause):
    with pytest.raises(OptionError, match=cause):
        parse_evaluation(evaluation)


def test_the_manual_defines_every_term():
    page = (ROOT / "docs" / "reference" / "evaluation.md").read_text("utf-8")
    section = page[page.index("## Positional terms") : page.index("## Drawish")]
    assert re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE) == list(TERMS)
