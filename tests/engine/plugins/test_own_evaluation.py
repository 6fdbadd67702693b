"""`evaluation: none`, what a node tells an evaluation, and the hints for those who know python-chess."""

import io
import re

import chess
import pytest

from engine import OptionError, Options, PluginError, PositionError, Searcher
from engine.plugins.api import MEMBERS
from engine.plugins.hints import hint_for
from engine.plugins.plain_node import PlainNode, move_of
from engine.uci.session import Session
from tests.boards import MATES, NAMED, wander
from tests.plugins import BACKENDS, EXAMPLES, outcome, write_plugin

EXAMPLE = {"evaluation": "none", "plugin": EXAMPLES / "own_evaluation.py"}
MATERIAL = """
    from engine.plugins import squares

    def evaluate(node):
        total = 0
        for square in squares(node.occupied):
            piece = node.piece_at(square)
            total += (0, 100, 300, 300, 500, 900, 0)[piece.piece_type] * (1 if piece.color == node.turn else -1)
        return total
"""
FACTS = """
    COUNTERS = ("sum",)

    def note(node, *numbers):
        for number in numbers:
            node.counters.sum = (node.counters.sum * 31 + number % 1000003) % 10**9

    def order(node, move):
        note(node, node.phase, node.occupied)
        for color in (False, True):
            note(node, node.move_count(color), node.occupied_co[color])
            note(node, node.has_kingside_castling_rights(color), node.has_queenside_castling_rights(color))
            for square in range(64):
                note(node, node.attackers(color, square), node.is_attacked_by(color, square))
        for square in range(64):
            piece = node.piece_at(square)
            note(node, bool(piece), piece.piece_type, piece.color, node.color_at(square))
        return 0
"""
ODD = [
    "r3k2r/8/8/8/3pP3/8/8/R3K2R b KQkq e3 0 1",
    "8/8/8/K2pP2r/8/8/8/7k w - d6 0 2",  # En passant would bare the king.
    "r3k2r/8/8/8/8/5n2/8/R3K2R w Kq - 0 1",  # In check.
    "1r2k2r/8/8/8/8/8/8/R4K1R w KQkq - 0 1",  # Rights that the board rules out.
    "QQQQ4/8/7k/8/8/8/qqq5/6K1 w - - 0 1",
]


def facts_by_python_chess(board):
    weights = {chess.KNIGHT: 1, chess.BISHOP: 1, chess.ROOK: 2, chess.QUEEN: 4}
    yield from (min(24, sum(weights.get(own.piece_type, 0) for own in board.piece_map().values())), board.occupied)
    for color in (chess.BLACK, chess.WHITE):
        turned = board.copy()
        if color != board.turn:
            turned.turn, turned.ep_square = color, None
        yield from (len(list(turned.legal_moves)), board.occupied_co[color])
        yield from (board.has_kingside_castling_rights(color), board.has_queenside_castling_rights(color))
        for square in chess.SQUARES:
            yield from (int(board.attackers(color, square)), board.is_attacked_by(color, square))
    for piece in map(board.piece_at, chess.SQUARES):
        yield from (1, piece.piece_type, piece.color, piece.color) if piece else (0, 0, -1, -1)


@pytest.mark.parametrize(("backend", "walks"), [("compiled", 20), ("reference", 0)])
def test_a_node_tells_what_python_chess_does(tmp_path, backend, walks):
    searcher = Searcher(depth=1, backend=backend, plugin=write_plugin(tmp_path, FACTS))
    fens = [*NAMED.values(), *ODD, *MATES]
    boards = [*map(chess.Board, fens), *(wander(fen, seed + 1, seed) for fen in fens for seed in range(walks))]
    for board in [*boards, *(chess.Board(fen).mirror() for fen in fens)]:
        expected = 0
        for number in list(facts_by_python_chess(board)) * board.legal_moves.count():
            expected = (expected * 31 + number % 1000003) % 10**9
        assert searcher.search(board).plugin_sum == expected, board.fen()


@pytest.mark.parametrize(
    "options",
    [
        *({"algorithm": name, "depth": 3} for name in ("minimax", "alphabeta", "pvs", "mtdf", "sss")),
        {"algorithm": "minimax", "depth": 3, "table": "memo"},
        {"algorithm": "mcts", "nodes": 3000},
        {"preset": "modern", "depth": 6, "endings": False},
        {"depth": 2, "quiescence": True, "captures": "see", "root_sort": True, "backend": "reference"},
    ],
    ids=str,
)
def test_a_plugin_that_counts_material_searches_as_the_preset_does(tmp_path, options):
    ours = Searcher(evaluation="none", plugin=write_plugin(tmp_path, MATERIAL), **options)
    preset = Searcher(evaluation="material", **options)
    for fen in NAMED["italian"], NAMED["promotions"]:
        assert outcome(ours.search(fen)) == outcome(preset.search(fen))


@pytest.mark.parametrize("fen", [NAMED["kiwipete"], ODD[0], ODD[2]])
def test_counting_moves_in_the_tree_leaves_the_search_as_it_is(fen):
    found = [Searcher(depth=2, null_move=1, backend=backend, **EXAMPLE).search(fen) for backend in BACKENDS]
    assert outcome(found[0]) == outcome(found[1])


def test_none_is_plain_data_and_is_refused_without_an_evaluate():
    options = Options.parse({"preset": "modern", **EXAMPLE})
    assert options.as_dict()["evaluation"] == "none" and Options.parse(options.as_dict()).evaluation.name == "none"
    assert options.family == "modern+none+own_evaluation.py+no-endings"
    for plugin, fix in (None, "add one"), (EXAMPLES / "retreats.py", r"add `def evaluate\(node\):` to .*retreats"):
        with pytest.raises(OptionError, match=f"none needs a plug-in that defines evaluate; {fix}"):
            Searcher(evaluation="none", plugin=plugin)
    with pytest.raises(OptionError, match="there is no value"):
        Options.parse(EXAMPLE | {"evaluation": {"base": None}})


def test_uci_takes_none_in_either_order_and_warns_of_it_alone():
    def answer(*options):
        output = io.StringIO()
        lines = [f"setoption name {name} value {value}" for name, value in options]
        Session(None, "test", output).run(["uci", *lines, "isready", "position startpos", "go depth 3"])
        return output.getvalue()

    found = Searcher(depth=3, **EXAMPLE).search(chess.STARTING_FEN)
    for options in EXAMPLE.items(), reversed(EXAMPLE.items()):
        assert re.search(rf"(?s)var none.*score cp {found.score} .*nodes {found.nodes} ", answer(*options))
    assert re.search("(?s)none needs a plug-in.*bestmove", answer(("Evaluation", "none")))


STUDENT = """
    import chess

    VALUES = {chess.PAWN: 100, chess.KNIGHT: 300}

    def material(board):
        score = 0
        for square in chess.SQUARES:
            piece = board.piece_at(square)
            if piece is not None:
                score += VALUES[piece.piece_type]
                score += piece.symbol() == "P"
        return score

    def mobility(b):
        return len(list(b.legal_moves))

    def pawns(board):
        counts = [0] * 8
        for square in board.pieces(chess.PAWN, chess.WHITE):
            counts[square % 8] += 1
        board.turn = not board.turn
        return counts[0] + popcount(1)

    def table(board):
        return board.piece_at(0) is None or len(board.pieces(1, True)) or board.is_check()

    AT_THE_TOP = table(chess.Board())

    def evaluate(board):
        if board.is_checkmate():
            return 0.5
        return material(board) + mobility(board) + pawns(board)

    def order(node, move):
        print(move)
        return node.ply()
"""
IN_THE_TEXT = {
    9: "test `if piece:`",
    15: "`b.move_count(b.turn)` is the number of legal moves",
    19: "loop over squares(",
    21: "board.turn cannot be set",
    30: "the search scores checkmate itself",
    36: "counts from the root",
}
BY_THE_COMPILER = {11: "a piece has no 'symbol'", 18: "a number is needed", 31: "a fraction", 35: "print() works only"}


@pytest.mark.parametrize("backend", BACKENDS)
def test_all_mistakes_are_told_at_once_and_none_that_only_follows_from_another(tmp_path, backend):
    with pytest.raises(PluginError) as caught:
        Searcher(backend=backend, plugin=write_plugin(tmp_path, STUDENT))
    told = re.findall(r"(?m)^.*idea\.py, line (\d+): (.*)$", str(caught.value))
    expected = sorted((IN_THE_TEXT | (BY_THE_COMPILER if backend == "compiled" else {})).items())
    assert [int(line) for line, _ in told] == [line for line, _ in expected]
    assert all(hint in cause for (_, hint), (_, cause) in zip(expected, told, strict=True))


def test_no_name_of_python_chess_is_taken_for_a_misspelling():
    names = {name for name in dir(chess.Board()) if name[0] != "_"} - set(MEMBERS)
    assert [name for name in names if "did you mean" in hint_for(name)] == []


@pytest.mark.parametrize(
    "asked",
    [
        *("is_check()", "is_checkmate()", "is_stalemate()", "legal_moves.count()", "checkers_mask()", "piece_count()"),
        *("pawns", "knights", "kings", "has_castling_rights(color)", "attackers_mask(color, square)"),
        *("attacks_mask(square)", "pieces_mask(piece_type, color)", "is_en_passant(move)", "is_zeroing(move)"),
        *("is_castling(move)", "is_kingside_castling(move)", "is_queenside_castling(move)"),
    ],
)
def test_the_code_in_a_hint_gives_what_python_chess_does(asked):
    code = re.search("`(.*?)`", hint_for(re.match(r"\w+", asked)[0]))[1]
    ended = ["7k/6Q1/6K1/8/8/8/8/8 b - - 0 1", "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"]
    for board in map(chess.Board, [NAMED["kiwipete"], *ODD, *ended]):
        for move in list(board.legal_moves) or [None] * ("move)" not in asked):
            names = {"chess": chess, "popcount": chess.popcount, "color": chess.BLACK, "square": 27, "piece_type": 4}
            node = PlainNode(board, move, 0, 0, 0, 0, 0, 0, None, None, None)
            ours = eval(code, names | {"node": node, "move": move and move_of(move)})
            assert ours == eval(f"board.{asked}", names | {"board": board, "move": move})


@pytest.mark.parametrize(
    ("typed", "algorithm"),
    [
        *(("NegaScout", "pvs"), ("Nega-Scout", "pvs"), ("Principal Variation Search", "pvs"), ("MTD(f)", "mtdf")),
        *(("MTD-f", "mtdf"), ("Alpha-Beta", "alphabeta"), ("Alpha\N{EN DASH}beta pruning", "alphabeta")),
        *(("SSS*", "sss"), ("Monte-Carlo Tree Search", "mcts"), ("MiniMax", "minimax")),
    ],
)
def test_an_algorithm_is_known_by_the_names_that_people_type(typed, algorithm):
    assert Options.parse({"algorithm": typed}).as_dict()["algorithm"] == algorithm


def test_negamax_is_explained():
    with pytest.raises(OptionError, match=r"use minimax for negamax that .*, or alphabeta for negamax with"):
        Searcher(algorithm="NegaMax")


@pytest.mark.parametrize("options", [{"depth": 2}, {"depth": 2, "backend": "reference"}, {"algorithm": "random"}])
def test_a_search_takes_a_fen(options):
    fen, searcher = NAMED["italian"], Searcher(**options)
    assert outcome(searcher.search(fen)) == outcome(Searcher(**options).search(chess.Board(fen)))
    for bad, cause in ("", "not a FEN"), ("8/8 w", "not a FEN"), ("8/8/8/8/8/8/8/K7 w - - 0 1", "king is missing"):
        with pytest.raises(PositionError, match=cause):
            searcher.search(bad)
