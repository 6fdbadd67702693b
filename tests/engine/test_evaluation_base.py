import pickle
import random

import chess
import pytest

from engine import OptionError, Searcher
from engine.evaluations.presets import PIECE_NAMES, PRESETS
from engine.evaluations.spec import evaluation_spec, parse_evaluation

STANDARD = PRESETS["standard"]


@pytest.mark.parametrize("name", PRESETS)
def test_a_base_without_changes_is_the_preset(name):
    assert parse_evaluation({"base": name}) == PRESETS[name]


def test_a_term_holds_in_both_stages_unless_the_ending_has_its_own():
    spec = {"base": "standard", "pieces": {"knight": 280, "rook": 450}, "ending": {"pieces": {"rook": 600}}}
    found = parse_evaluation(spec)
    assert found.opening.pieces == (90, 280, 330, 450, 940, 0)
    assert found.ending.pieces == (115, 280, 320, 600, 960, 0)
    assert (found.ending.squares, found.blend, found.mop_up) == (STANDARD.ending.squares, STANDARD.blend, True)
    assert evaluation_spec(found) == spec


def test_a_base_keeps_its_own_stages_and_one_without_takes_the_usual():
    ending = {"ending": {"pieces": {"pawn": 130}}}
    assert parse_evaluation({"base": "novantara", **ending}).blend == PRESETS["novantara"].blend
    assert parse_evaluation({"base": "rais", **ending}).blend == STANDARD.blend


def test_what_is_stored_reads_back_and_a_name_stands_for_one_evaluation():
    draw, by_name = random.Random(1), {}

    def terms():
        pieces = {piece: draw.choice([300, 320, 330]) for piece in draw.sample(PIECE_NAMES[1:3], draw.randrange(3))}
        return {"pieces": pieces, **draw.choice([{}, {"mobility": 0}, {"mobility": {"knight": 4}}])}

    for _ in range(300):
        stages = draw.choice([{}, {"mop_up": False}, {"blend": [0, 256]}])
        found = parse_evaluation({"base": draw.choice(list(PRESETS)), **terms(), "ending": terms(), **stages})
        assert parse_evaluation(evaluation_spec(found)) == found == pickle.loads(pickle.dumps(found))
        assert by_name.setdefault(found.name, found) == found


@pytest.mark.parametrize("backend", ["compiled", "reference"])
def test_the_search_uses_the_changed_weight(backend):
    board = chess.Board("4k3/p7/8/8/8/8/P7/1N2K3 w - - 0 1")
    low, high = (
        Searcher(depth=1, backend=backend, evaluation={"base": "standard", "pieces": {"knight": value}}).search(board)
        for value in (200, 456)
    )
    assert high.score - low.score == 256


def test_an_unknown_base_is_named():
    with pytest.raises(OptionError, match=r"evaluation base: .*did you mean 'standard'"):
        parse_evaluation({"base": "standrad"})
