"""A config runs as it is written, or is refused."""

import re

import chess
import pytest

from engine import OptionError, Options, Searcher
from engine.evaluations.presets import PRESETS
from engine.evaluations.score import static_score
from harness import InputError
from harness.config import load_config
from tests.runs import write_config

POSITIONS = f"positions: {{fens: [{chess.STARTING_FEN}]}}\n"
EXTRA_KNIGHT = chess.Board("4k3/pppp4/8/8/8/8/PPPP4/1N2K3 w - - 0 1")


@pytest.fixture
def load(tmp_path):
    def load(*entries):
        return load_config(write_config(tmp_path, "entrants:\n" + "".join(f"- {{{e}}}\n" for e in entries) + POSITIONS))

    return load


def names(experiment):
    return [entrant.name for entrant in experiment.entrants]


@pytest.mark.parametrize(
    ("off", "beside"),
    [
        ("table", "iir: on"),
        ("table", "algorithm: mtdf"),
        ("table", "algorithm: sss, preset: modern"),
        ("deepening", "aspiration: on"),
        ("deepening", "nodes: 500"),
        ("deepening", "time_ms: 5, preset: modern"),
        ("deepening", "tc: 1+0.01"),
    ],
)
def test_an_off_that_cannot_hold_is_refused_or_skipped_from_a_list(load, off, beside):
    with pytest.raises(InputError, match=f"line 2: .* needs '{off}: on'; remove '{off}: off'"):
        load(f"{off}: off, {beside}")
    experiment = load(f"{off}: [off, on], {beside}")
    assert len(experiment.entrants) == 1
    assert re.fullmatch(f"skipped 1 of a list's combinations: .* needs '{off}: on'", *experiment.notes)


def test_the_searcher_refuses_it_too():
    with pytest.raises(OptionError, match="iir needs 'table: on'"):
        Searcher(table="off", iir=True)


@pytest.mark.parametrize(
    ("entry", "note"),
    [
        ("table_mb: 64", "table_mb has no effect on alphabeta: it needs 'table: on'"),
        ("order_seed: 3", "order_seed has no effect on alphabeta: it needs 'base_order: shuffled'"),
        ("algorithm: random, depth: 3", "depth has no effect on random"),
        ("algorithm: mcts, playout: random, evaluation: rais", "evaluation has no effect on mcts+playouts"),
        ("table: on, table_mb: 24", "table_mb: 24 gives a table of 16 MB, as its size is a power of two"),
        ("table: [off, on], table_mb: 64", None),
        ("algorithm: [random, alphabeta], depth: 3", None),
    ],
)
def test_an_option_that_does_nothing_gets_a_note(load, entry, note):
    assert load(entry).notes == [note] * bool(note)


def test_a_mapping_beside_a_preset_starts_from_the_presets_evaluation(load):
    mapping = "evaluation: {pieces: {knight: 320}}"
    plain, modern = load(f"preset: [off, modern], {mapping}").entrants
    assert static_score(EXTRA_KNIGHT, plain.player.evaluation) == 320
    (written_out,) = load("preset: modern, evaluation: {base: tuned, pieces: {knight: 320}}").entrants
    assert modern == written_out
    assert modern.player.evaluation.opening.squares == PRESETS["tuned"].opening.squares
    assert Options.parse({"preset": "modern", "evaluation": {"pieces": {"knight": 320}}}) == modern.player


@pytest.mark.parametrize("form", ["evaluation: {}", "sweep: {{evaluation: {}}}"])
def test_mappings_that_change_only_the_presets_evaluation_stay_apart(load, form):
    entrants = load("preset: modern, " + form.format("[{tempo: 0}, {bishop_pair: 0}, material]")).entrants
    assert [entrant.describe()["evaluation"] for entrant in entrants] == [
        {"base": "tuned", "tempo": 0},
        {"base": "tuned", "bishop_pair": 0},
        "material",
    ]


def test_material_beside_a_preset_stays_material_through_the_manifest(load, tmp_path):
    (tmp_path / "mine.yaml").write_text("pieces: {knight: 320}\n")
    for evaluation in ("{base: material, pieces: {knight: 320}}", "{file: mine.yaml}"):
        (entrant,) = load(f"preset: modern, evaluation: {evaluation}").entrants
        assert static_score(EXTRA_KNIGHT, entrant.player.evaluation) == 320
        assert Options.parse(entrant.player.as_dict()) == entrant.player


@pytest.mark.parametrize(
    ("entry", "joined", "apart"),
    [
        ("algorithm: mcts, exploration: [0,5, 1,4]", "[0.5, 1.4]", "[0, 5, 1, 4]"),
        ("algorithm: mcts, exploration: [0,15]", "[0.15]", "[0, 15]"),
        ("algorithm: mcts, sweep: {exploration: [1, 1,4]}", "[1, 1.4]", "[1, 1, 4]"),
        ("nodes: [1,500, 2,500]", "[1500, 2500]", "[1, 500, 2, 500]"),
        ("nodes: [2,500]", "[2500]", "[2, 500]"),
        ("time_ms: [500, 1,000]", "[500, 1000]", "[500, 1, 000]"),
        ("tc: [1+0,01, 2+0,02]", "[1+0.01, 2+0.02]", "[1+0, 01, 2+0, 02]"),
        ("tc: [10+0,1]", "[10+0.1]", "[10+0, 1]"),
    ],
)
def test_commas_that_can_be_read_in_two_ways_are_refused_with_both(load, entry, joined, apart):
    with pytest.raises(InputError, match=re.escape(f"is ambiguous; write {joined} or {apart}")):
        load(entry)


@pytest.mark.parametrize(
    "entry", ["depth: [2,3,4]", "depth: [2,3, 4]", "nodes: [50,100,200]", "nodes: [1000,2000, 4000]", "tc: [5,10,20]"]
)
def test_a_list_without_spaces_stays_a_list(load, entry):
    assert len(load(entry).entrants) == 3


def test_thousands_in_a_list_without_spaces_are_refused(load):
    with pytest.raises(InputError, match="has the item 000; write numbers without commas"):
        load("sweep: {evaluation.pieces.queen: [900,1,000]}")


def test_a_square_table_may_be_typed_in_tight_columns(load):
    (entrant,) = load("evaluation: {squares: {pawn: [" + ", ".join(["5,10"] * 32) + "]}}").entrants
    assert sorted(set(entrant.player.evaluation.opening.squares[0])) == [5, 10]


FOREIGN = [
    ("опыт", "cp1251"),
    ("実験", "shift_jis"),
    ("チェス", "shift_jis"),
    ("羽生善治", "shift_jis"),
    ("丁立人", "gbk"),
]


@pytest.mark.parametrize(("name", "encoding"), FOREIGN)
def test_a_name_in_another_encoding_is_refused_but_a_comment_does_no_harm(tmp_path, name, encoding):
    config, refusal = tmp_path / "test.yaml", "line 2: .*Windows-1251 or Shift-JIS; save the file as UTF-8"
    config.write_bytes(f"# {name}\nentrants: [{{name: {name}}}]\n{POSITIONS}".encode(encoding))
    with pytest.raises(InputError, match=refusal):
        load_config(config)
    config.write_bytes(f"# {name}\nentrants: [{{name: mine}}]\npositions: {{file: a.epd}}".encode(encoding))
    (tmp_path / "a.epd").write_bytes(f'# {name}\n{EXTRA_KNIGHT.epd()} id "{name}";'.encode(encoding))
    with pytest.raises(InputError, match=refusal):
        load_config(config)
    (tmp_path / "a.epd").write_bytes(f'{EXTRA_KNIGHT.epd()} id "one"; c0 "{name}";'.encode(encoding))
    assert [position.name for position in load_config(config).suite] == ["one"]


def test_western_text_is_read_and_its_encoding_is_named(tmp_path, caplog):
    (config := tmp_path / "test.yaml").write_bytes(f"entrants: [{{name: Réti}}]\n{POSITIONS}".encode("cp1252"))
    assert names(load_config(config)) == ["Réti"]
    assert "is read as Windows-1252" in caplog.text


def test_the_default_exploration_outplays_the_textbooks():
    points = 0.0
    for game in range(6):
        usual, textbook = (
            Searcher(algorithm="mcts", nodes=5000, tree_mb=1, seed=game, **own) for own in ({}, {"exploration": 1.4})
        )
        board, ours = chess.Board(), bool(game % 2)
        while not (outcome := board.outcome(claim_draw=board.ply() > 200)):
            board.push((usual if board.turn == ours else textbook).search(board).move)
        points += 0.5 if outcome.winner is None else outcome.winner == ours
    assert points >= 4.5


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (["depth: 2, repetition: second", "depth: 3, repetition: second"], "alphabeta-d2 alphabeta-d3"),
        (["repetition: [third, second]"], "alphabeta-d4 alphabeta+second-d4"),
        (["algorithm: random", "repetition: second", "depth: 4"], "random alphabeta-d4 alphabeta+third-d4"),
        (["name: a", "name: b, repetition: second"], "a b"),
        (["name: a, preset: modern, repetition: [third, second]"], "a-d4 a+second-d4"),
        (["sweep: {repetition: [third, second]}"], "alphabeta+repetition=third-d4 alphabeta+repetition=second-d4"),
        (["algorithm: mcts, nodes: 9, exploration: [0.15, 1.4]"], "mcts-n9 mcts+c1.4-n9"),
        (["algorithm: mcts, nodes: 9, exploration: [0.15, 1.4], repetition: second"], "mcts+c0.15-n9 mcts-n9"),
    ],
)
def test_the_rule_of_repetition_is_in_a_name_only_to_tell_entrants_apart(load, entries, expected):
    assert names(load(*entries)) == expected.split()
