"""When each function is called, what it sees, and what its answer does."""

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import OptionError, Options, Searcher
from engine.reference import ReferenceSearch
from tests.boards import ENDINGS, NAMED, boards
from tests.plugins import BACKENDS, EXAMPLES, outcome, write_plugin

EVERYTHING = """
    import chess
    from engine.plugins import squares

    PARAMS = {"prune": 0, "reduce": 0}
    MEMORY = 64
    COUNTERS = ("sum", "calls")

    def note(node, *numbers):
        for number in numbers:
            node.counters.sum = (node.counters.sum * 31 + number % 1000003) % 10**9
        node.counters.calls += 1

    def look(node):
        last = node.last_move
        note(node, node.turn, node.ply, node.depth, node.alpha, node.beta, node.in_check, node.moves_searched)
        note(node, node.static_score, last.from_square, last.to_square, last.promotion, bool(last))

    def order(node, move):
        look(node)
        note(node, move.from_square, move.promotion, node.is_capture(move), node.gives_check(move), node.see(move))
        note(node, node.attacks(move.to_square), node.attacks(move.from_square), node.piece_type_at(move.to_square))
        return node.memory[move.to_square]

    def on_cutoff(node, move):
        look(node)
        node.memory[move.to_square] += node.depth

    def evaluate(node):
        look(node)
        note(node, node.king(chess.WHITE), node.king(chess.BLACK), node.pieces(1 + node.ply % 6, node.ply % 3 == 0))
        return sum(square % 5 for square in squares(node.pieces(chess.PAWN, node.turn)))

    def prune(node, move):
        look(node)
        return node.params.prune and move.to_square % 3 == 0

    def reduce(node, move):
        look(node)
        return node.params.reduce * (move.to_square % 4 - (move.to_square % 16 == 0))
"""
ORDERINGS = st.fixed_dictionaries(
    {"params": st.fixed_dictionaries({"prune": st.integers(0, 1), "reduce": st.integers(0, 1)})},
    optional={
        "killer": st.sampled_from(["weighted", "recent", "shared", "quiet"]),
        "captures": st.sampled_from(["mvv_lva", "see"]),
        "base_order": st.sampled_from(["reversed", "shuffled"]),
        "null_move": st.sampled_from(["on", 1]),
        "cutoff": st.just("strict"),
        "keep": st.just("game"),
        **dict.fromkeys(["history", "root_sort", "countermove", "lmr"], st.just(True)),
    },
)


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    return write_plugin(tmp_path_factory.mktemp("plugin"), EVERYTHING)


def agree(board, plies=1, **options):
    searchers, board = [Searcher(backend=backend, **options) for backend in BACKENDS], board.copy()
    while plies and any(board.legal_moves):
        compiled, plain = (searcher.search(board) for searcher in searchers)
        assert outcome(compiled) == outcome(plain)
        board.push(compiled.move)
        plies -= 1
    return compiled


@settings(max_examples=25)
@given(boards(ENDINGS, 8), ORDERINGS)
def test_both_backends_make_the_same_calls_and_see_the_same(everything, board, options):
    agree(board, 2, depth=3, plugin=everything, **options)


@pytest.mark.parametrize(
    ("fen", "options"),
    [
        (NAMED["kiwipete"], {"depth": 2}),
        ("r3k2r/8/8/8/3pP3/8/8/R3K2R b KQkq e3 0 1", {"depth": 2, "quiescence": "full"}),
        ("8/8/4k3/8/2p5/8/1P2K3/7N w - - 0 1", {"depth": 6, "lmr": True, "null_move": 1, "cutoff": "strict"}),
        (NAMED["rook-ending"], {"depth": 3, "algorithm": "minimax"}),
    ],
)
def test_they_agree_on_castling_en_passant_quiescence_and_deeper_trees(everything, fen, options):
    assert agree(chess.Board(fen), plugin=everything, params={"prune": 1, "reduce": 1}, **options).plugin_calls


@pytest.mark.parametrize("example", ["textbook_killers", "checks_first", "passed_pawns", "retreats"])
def test_they_agree_on_each_example_and_it_changes_the_tree(example):
    board = chess.Board(NAMED["rook-ending"])
    assert agree(board, depth=4, plugin=EXAMPLES / f"{example}.py").nodes != Searcher(depth=4).search(board).nodes


@settings(max_examples=30)
@given(boards(), st.integers(1, 5))
def test_the_textbook_killers_equal_the_built_in_ones(board, depth):
    ours = Searcher(depth=depth, plugin=EXAMPLES / "textbook_killers.py").search(board)
    built_in = Searcher(depth=depth, killer="recent").search(board)
    assert ours[:11] == built_in[:11] and ours.plugin_found >= built_in.killer_tries


@pytest.mark.parametrize("state", ["", "MEMORY = 1"])
@pytest.mark.parametrize(
    "options",
    [
        {"preset": "modern", "depth": 7},
        {"preset": "modern", "depth": 6, "killer": "weighted", "history": True, "countermove": True, "iir": True},
        {"algorithm": "mtdf", "depth": 4, "history": True, "root_sort": True, "recall": True},
        {"algorithm": "pvs", "nodes": 30_000, "table": "on", "killer": "shared", "quiescence": True},
    ],
)
def test_a_plugin_that_does_nothing_changes_no_count(tmp_path, options, state):
    hooks = {"order": "0 * node.static_score", "on_cutoff": "None", "prune": "False", "reduce": "0"}
    source = "".join(f"def {name}(node, move):\n    return {result}\n" for name, result in hooks.items())
    path = write_plugin(tmp_path, f"{state}\n{source}def evaluate(node):\n    return 0\n")
    for fen in NAMED.values():
        ours, twin = (Searcher(**options, plugin=plugin).search(chess.Board(fen)) for plugin in (path, "off"))
        twin = twin._replace(memory_bytes=twin.memory_bytes + 8 * ("MEMORY" in state))
        assert (ours[:11], ours[13:]) == (twin[:11], twin[13:])


@pytest.mark.parametrize(
    "options",
    [
        {"depth": 4, "root_sort": True},
        {"depth": 3, "algorithm": "minimax", "table": "memo"},
        {"depth": 6, "preset": "modern"},
        {"nodes": 5000, "algorithm": "mcts"},
    ],
)
def test_a_term_equals_the_same_weight_in_the_evaluation(tmp_path, options):
    source = """
        import chess
        from engine.plugins import popcount
        PARAMS = {"knight": 0}
        def evaluate(node):
            lead = popcount(node.pieces(chess.KNIGHT, node.turn)) - popcount(node.pieces(chess.KNIGHT, not node.turn))
            return node.params.knight * lead
    """
    plugged = {"evaluation": "material", "plugin": write_plugin(tmp_path, source), "params": {"knight": 170}}
    heavier = {"base": "material", "pieces": {"knight": 470}}
    for fen in NAMED["kiwipete"], NAMED["promotions"]:
        ours, built_in, without = (
            Searcher(**options, **own).search(chess.Board(fen))[:11]
            for own in (plugged, {"evaluation": heavier}, {"evaluation": "material"})
        )
        assert ours == built_in != without


@pytest.mark.parametrize("backend", BACKENDS)
def test_pruning_spares_the_root_and_each_first_move(tmp_path, backend):
    path = write_plugin(tmp_path, "def prune(node, move):\n    return True")
    assert Searcher(depth=3, plugin=path, backend=backend).search(chess.Board()).nodes == 3 * 20


@pytest.mark.parametrize("backend", BACKENDS)
def test_endless_extensions_stop_at_twice_the_depth(tmp_path, backend):
    path, board = write_plugin(tmp_path, "def reduce(node, move):\n    return -1000"), chess.Board(NAMED["rook-ending"])
    found = Searcher(depth=2, plugin=path, backend=backend).search(board)
    assert found[3:11] == Searcher(depth=4).search(board)[3:11] and found.extensions


def test_a_reduced_move_that_beats_alpha_is_searched_again(tmp_path):
    path = write_plugin(tmp_path, "def reduce(node, move):\n    return 9")
    found = Searcher(depth=4, plugin=path).search(chess.Board(NAMED["italian"]))
    assert 0 < found.researches < found.reductions


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(("keep", "expected"), [("move", [2, 2, 2]), ("game", [2, 4, 2])])
def test_memory_is_zeroed_when_killers_are(tmp_path, backend, keep, expected):
    source = """
        MEMORY = 1
        COUNTERS = "calls"
        def evaluate(node):
            node.memory[0] += 1
            node.counters.calls = node.memory[0]
            return 0
    """
    searcher = Searcher(depth=1, keep=keep, backend=backend, plugin=write_plugin(tmp_path, source))
    board = chess.Board("7k/8/8/8/8/8/6q1/7K w - - 0 1")  # The root, and its one move.
    found = [searcher.search(board).plugin_calls for _ in range(2)]
    searcher.new_game()
    assert [*found, searcher.search(board).plugin_calls] == expected


def test_a_subclass_of_the_reference_calls_a_plugin_or_says_that_it_cannot():
    class Ordering(ReferenceSearch):
        def order(self, board, moves, ply):
            return super().order(board, moves, ply)

    class Searching(ReferenceSearch):
        def negamax(self, *arguments):
            return 0

    options = Options.parse({"depth": 3, "plugin": EXAMPLES / "textbook_killers.py"})
    assert (
        Ordering(options).search(chess.Board()).nodes == Searcher(depth=3, killer="recent").search(chess.Board()).nodes
    )
    with pytest.raises(OptionError, match="would not call a plug-in"):
        Searching(options).search(chess.Board())


@pytest.mark.parametrize("scale", [1, 2**23 // 3, 2**23, 10**14])
@pytest.mark.parametrize("fen", [NAMED["italian"], "7k/6pp/8/8/8/1Q6/Q1QQ2PP/6RK w - - 0 1"])
def test_keys_of_any_size_sort_any_number_of_moves(tmp_path_factory, fen, scale):
    source = "PARAMS = {'scale': 1}\ndef order(node, move):\n    return node.params.scale * (move.to_square % 7 - 3)"
    path = write_plugin(tmp_path_factory.getbasetemp(), source, "keys.py")
    agree(chess.Board(fen), depth=3, plugin=path, params={"scale": scale})
