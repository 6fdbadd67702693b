"""The manual's tables say what the declarations say, and an evaluation survives being plain data."""

import dataclasses
import re

import chess
import pytest

import harness
from engine import OptionError, Options, Searcher
from engine.evaluations.presets import PRESETS, Evaluation, Terms
from engine.options import COUNTERS, LIMITS, OPTIONS
from engine.options.kinds import Amount, Constant, Whole
from engine.options.real import Real
from engine.reference import ReferenceSearch
from tests.boards import NAMED
from tests.runs import ROOT


def table(heading, page="search.md"):
    """The rows of the table in the reference whose first cell is `heading`."""
    page = (ROOT / "docs" / "reference" / page).read_text("utf-8")
    lines = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", page, re.MULTILINE)[1].splitlines()
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


def quoted(words):
    return ", ".join(f"`{word}`" for word in words)


def row_for(key, option):
    """Option, values with the default first, whether exact, in the reference, and in a name."""
    if isinstance(option, Whole | Real):
        values = f"{option.low} to {option.high:,}" + (f"; default {option.default}" if option.default else "")
        others, tags = [None], [option.traits()["tag"].format("N")]
    else:
        others = [value for value in option.variants if value != option.default]
        values, tags = quoted(map(option.word, [option.default, *others])), list(map(option.tag, others))
        tags = [] if len(others) > 3 and tags == list(map(option.word, others)) else tags
        if isinstance(option, Amount):
            values, tags = f"{values}, 1 to {option.high:,}", [*tags, option.tag("N")]

    def having(trait):
        found = [value for value in others if option.traits(value).get(trait)]
        return "yes" if found == others else quoted(map(option.word, found)) or "no"

    return [f"`{key}`", values, having("exact"), having("reference"), quoted(tags) or "the value"]


def test_the_manual_lists_every_option_as_it_is_declared():
    listed, open_ended = table("Option"), ("plugin", "params")
    options = {key: option for key, option in OPTIONS.items() if not isinstance(option, Constant)}
    assert [row[0] for row in listed] == [f"`{key}`" for key in options]
    expected = [row_for(key, option) for key, option in options.items() if key not in open_ended]
    assert [row[:5] for row in listed if row[0].strip("`") not in open_ended] == expected


def test_the_manual_lists_every_constant_as_it_is_declared():
    assert [row[:4] for row in table("Constant", "techniques.md")] == [
        [f"`{key}`", f"{own.default:,}", f"{own.low:,} to {own.high:,}", f"`{own.traits()['part_of'][0]}`"]
        for key, own in OPTIONS.items()
        if isinstance(own, Constant)
    ]


def test_the_manual_lists_every_counter():
    listed = {name for row in table("Counter") for name in re.findall(r"`(\w+)`", row[0])}
    assert listed == {*COUNTERS, "memory_bytes", "time_ns", "cpu_ns"}


def test_no_two_values_share_a_word_in_a_name():
    apart = (*LIMITS, "preset")  # A limit ends a name, and a preset begins it.
    switched = [(o, value) for key, o in OPTIONS.items() if key not in apart for value in o.variants]
    tags = [option.tag(value) for option, value in switched if value != option.default]
    assert len(tags) == len(set(tags))


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
@pytest.mark.parametrize("change", [{"name": "mine"}, {"mop_up": True, "mobility_phase": 3}, {"ending": Terms()}])
def test_an_evaluation_keeps_every_term_through_plain_data(preset, change):
    evaluation = dataclasses.replace(preset, **change)
    back = Options.parse(Options.parse({"evaluation": evaluation}).as_dict()).evaluation
    terms = [field.name for field in dataclasses.fields(Evaluation) if field.name != "name"]
    assert [getattr(back, own) for own in terms] == [getattr(evaluation, own) for own in terms]


@pytest.mark.parametrize("backend", ["compiled", "reference"])
def test_ending_terms_count_by_the_phase(backend):
    def score(fen, **stages):
        evaluation = {"ending": {"pieces": {"pawn": 340}}, **stages}
        return Searcher(depth=1, evaluation=evaluation, backend=backend).search(chess.Board(fen)).score

    rooks = "r3k3/1p6/1P6/8/8/8/7P/4K2R w - - 0 1"
    assert score("4k3/8/8/8/8/8/7P/4K3 w - - 0 1") == 340
    assert score(rooks) == (42 * 100 + 214 * 340) // 256  # Two rooks are phase 4 of 24.
    assert score(rooks, phase_weights={"rook": 32}, blend=[0, 256]) == 100


@pytest.mark.parametrize(
    ("evaluation", "cause"),
    [
        ({"endng": {}}, "did you mean 'ending'"),
        ({"ending": {"blend": [1]}}, "unknown key 'blend' in evaluation ending"),
        ({"ending": 3}, "expected a mapping"),
        ({"blend": [300]}, "blend: 300 is past the limit of 256"),
        ({"phase_weights": {"queen": 33}}, "phase_weights queen: 33 is past"),
    ],
)
def test_a_bad_stage_of_an_evaluation_is_named(evaluation, cause):
    with pytest.raises(OptionError, match=cause):
        Options.parse({"evaluation": evaluation})


def test_an_evaluation_object_is_the_same_in_a_worker(tmp_path):
    mine = Evaluation("mine", Terms(), Terms(pieces=(250, 300, 300, 500, 900, 0)), blend=(0,) * 129)
    config = {"entrants": [{"depth": 1, "evaluation": mine}], "positions": {"fens": ["4k3/8/8/8/8/8/7P/4K3 w - -"]}}
    assert harness.run(config, tmp_path, quiet=True, report=False).positions["score"].tolist() == [250]
    config["entrants"][0]["evaluation"] = dataclasses.replace(mine, ending=Terms())
    with pytest.raises(harness.InputError, match="different run"):
        harness.run(config, tmp_path)


@pytest.mark.parametrize("lacked", [{"nodes": 500}, {"futility": True}, {"algorithm": "pvs"}, {"table": "on"}])
def test_a_subclass_of_the_reference_does_not_ignore_an_option_in_silence(lacked):
    class Reordering(ReferenceSearch):
        def order(self, board, moves, ply):
            return moves[::-1]

    class Searching(ReferenceSearch):
        def negamax(self, *arguments):
            return super().negamax(*arguments)

    board, options = chess.Board(NAMED["back-rank"]), Options.parse({"depth": 1, **lacked})
    with pytest.raises(OptionError, match=r"has no (nodes|futility|pvs|table); remove it, or if Reordering"):
        Reordering(options).search(board)
    with pytest.raises(OptionError, match="if Searching adds it"):
        Searching(options).search(board)
    Reordering.implements = (*lacked, "deepening")
    assert Reordering(options).search(board).move.uci() == "d1d8"


def test_a_subclass_with_a_search_of_its_own_says_whose_quiescence_it_wants():
    class Searching(ReferenceSearch):
        def negamax(self, *arguments):
            return super().negamax(*arguments)

    board = chess.Board("4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1")  # The pawn is guarded.
    options = Options.parse({"depth": 1, "quiescence": True, "evaluation": "material"})
    assert Searching(options).search(board).score == 700
    Searching.implements = ("quiescence",)
    assert Searching(options).search(board).score == 800


def test_the_reference_follows_options_that_are_replaced():
    search = ReferenceSearch(Options.parse({"depth": 1}))
    search.options = Options.parse({"depth": 1, "evaluation": {"pieces": {"pawn": 123}}})
    assert search.search(chess.Board("4k3/8/8/8/8/8/7P/4K3 w - - 0 1")).score == 123
