"""The figure of a tree: what it holds, and that nothing in it hides anything else."""

import itertools

import chess
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import harness
from engine import Options, Searcher
from harness.cli import main
from harness.languages import speaking
from harness.traces.figure.drawing import draw_trees
from harness.traces.figure.folding import fold
from harness.traces.record import record
from harness.traces.settings import EXAMPLE_DEPTH, EXAMPLE_FEN, read_board
from tests.harness.traces.test_trace import MIDDLEGAME


def drawn(fen, *searches):
    traces = [record(chess.Board(fen), Options.parse(options)) for options in searches]
    figure = draw_trees(traces)
    return traces, figure, [text.get_text() for text in figure.axes[0].texts]


def test_the_example_is_drawn_whole_and_shows_a_killer_at_work():
    traces, figure, texts = drawn(EXAMPLE_FEN, *({"depth": EXAMPLE_DEPTH, "killer": own} for own in ("off", "on")))
    plain, killers = (
        Searcher(depth=EXAMPLE_DEPTH, killer=own).search(chess.Board(EXAMPLE_FEN)) for own in ("off", "on")
    )
    assert killers.nodes < plain.nodes and f"{plain.nodes} nodes, {plain.cutoffs} cut-offs" in texts
    assert len(figure.axes[0].patches) == plain.nodes + killers.nodes + 2 + 3  # With the roots, and the legend's.
    assert sum(len(text) > 1 and text.endswith("★") for text in texts) == killers.killer_cutoffs > 0
    assert texts.count(str(traces[0].result.score).replace("-", "−")) >= 2 * (EXAMPLE_DEPTH + 1)
    assert not any("Folded" in text for text in texts)
    assert {"killer: off, depth 3", "killer: weighted, depth 3"} <= set(texts)


@pytest.mark.parametrize(
    ("fen", "one", "other", "under"),
    [
        (EXAMPLE_FEN, {"depth": 4}, {"depth": 4, "killer": "on"}, ""),
        (EXAMPLE_FEN, {"depth": 6}, {"depth": 6, "killer": "on"}, ""),
        (chess.STARTING_FEN, {"depth": 4}, {"depth": 4, "killer": "on"}, ""),  # It lies at ply 4.
        (MIDDLEGAME, {"depth": 3, "captures": "on"}, {"depth": 3, "captures": "on", "quiescence": "on"}, ""),
        (MIDDLEGAME, {"depth": 1}, {"depth": 1, "quiescence": "on"}, ""),
        (EXAMPLE_FEN, {"nodes": 900}, {"nodes": 900, "killer": "on"}, ""),  # In an early pass over the root.
        (EXAMPLE_FEN, {"depth": 4, "algorithm": "pvs"}, {"depth": 4}, ""),
        (EXAMPLE_FEN, {"depth": 1}, {"depth": 2, "deepening": "on"}, ""),  # The first has finished by then.
        (EXAMPLE_FEN, {"depth": 6}, {"depth": 6, "killer": "on"}, "c5"),
        (EXAMPLE_FEN, {"depth": 3}, {"depth": 3, "history": "off"}, ""),  # There is none.
    ],
)
def test_the_first_difference_is_always_drawn_in_black(fen, one, other, under):
    board = chess.Board(fen)
    rows = [list(harness.trace(board, under=under, **own).itertuples()) for own in (one, other)]
    steps = itertools.zip_longest(*rows)
    differing = next((own for own in steps if len({row and (row.ply, row.move) for row in own}) == 2), ())
    traces = [record(board, Options.parse(own), under) for own in (one, other)]
    texts = draw_trees(traces).axes[0].texts

    def label_of(box):
        """The move stands at its left, a little higher."""
        x, y = box.get_position()
        beside = [own for own in texts if own.get_position()[1] == y - 5 and own.get_position()[0] < x]
        return max(beside, key=lambda own: own.get_position()[0]).get_text().rstrip("★☆")

    assert [label_of(own) for own in texts if own.get_color() == "white"] == [row.san for row in differing if row]
    marked = [
        own.node.id for folding in fold(traces, 30, 3) for own in folding.root.walk() if own.node is folding.difference
    ]
    assert marked == [row.node_id for row in differing if row]


@pytest.mark.parametrize(
    ("language", "searches"),
    [("en", [{"preset": "modern", "depth": 8}]), ("id", [{"depth": 3, "killer": own} for own in ("off", "on")])],
)
def test_a_large_tree_is_folded_to_a_page_and_no_texts_overlap(language, searches):
    with speaking(language):
        traces, figure, texts = drawn(MIDDLEGAME, *searches)
    width, height = figure.get_size_inches() * 25.4
    assert width <= 160 and height <= 240
    total = f"{sum(child.size for child in traces[0].deciding_pass().children):,}".replace(
        ",", "." if language == "id" else ","
    )
    assert any(text.startswith(("Folded", "Dilipat")) and total in text for text in texts)
    figure.set_dpi(144)
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [
        (text.get_text(), text.get_window_extent(renderer).padded(-1.5))
        for text in figure.axes[0].texts
        if text.get_text()
    ]
    assert [(a, b) for (a, one), (b, other) in itertools.combinations(boxes, 2) if one.overlaps(other)] == []
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for _, box in boxes)


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("PNG", b"\x89PNG")])
def test_the_command_writes_each_format(tmp_path, capsys, suffix, start):
    assert main(["tree", "--set", "depth=1,2", "--out", str(tmp_path / f"tree.{suffix}")]) == 0
    assert (tmp_path / f"tree.{suffix}").read_bytes().startswith(start) and "alphabeta-d2: " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "kiler=on"], "did you mean 'killer'"),
        (["--set", "killer"], "expected KEY=VALUE"),
        (["--set", "killer=off,on,recent"], "two different values"),
        (["--fen", "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"], "stalemate"),
        (["--fen", chess.STARTING_FEN, "--set", "depth=9"], "too many to trace"),
        (["--set", "time_ms=5"], "limited by time cannot be traced"),
        (["--language", "xx"], "codes en, id"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(tmp_path, capsys, arguments, message):
    assert main(["tree", *arguments, "--out", str(tmp_path / "tree.svg")]) == 2
    assert message in capsys.readouterr().err and not any(tmp_path.iterdir())


@pytest.mark.parametrize("form", ['"{}"', "'{}'", "“{}”", '[FEN "{}"]', " {}\n", '{} bm Bxf3; id "one";'])
def test_a_fen_is_read_as_people_paste_it(form):
    assert read_board(form.format(MIDDLEGAME)).fen() == MIDDLEGAME


def test_a_subtree_or_one_pass_of_several_is_drawn_as_such():
    board = chess.Board(EXAMPLE_FEN)
    rows = harness.trace(board, depth=4, under="1. f3 Ke2")
    traces = [
        record(board, Options.parse({"depth": 4}), "f3 Ke2"),
        record(board, Options.parse({"algorithm": "mtdf", "depth": 3})),
    ]
    texts = [text.get_text() for text in draw_trees(traces[:1]).axes[0].texts]
    assert f"Only the {len(rows) - 2} nodes under f3 Ke2." in texts and not any("Folded" in text for text in texts)
    assert any(text.get_text().startswith("Only pass ") for text in draw_trees(traces[1:]).axes[0].texts)
