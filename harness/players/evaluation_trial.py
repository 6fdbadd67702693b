"""Whether a plug-in's `evaluate` scores for the side to move. One that does not would run, and play to lose."""

import contextlib
import io
from collections.abc import Callable, Iterator
from time import monotonic

import chess

from engine import Options, PluginError
from engine.constants import INFINITY
from engine.evaluations.presets import NO_EVALUATION
from engine.evaluations.score import static_score
from engine.reference import base_order
from harness.players.plugin_trial import POSITIONS

Score = Callable[[chess.Board], int]
_FENS = (*POSITIONS, "2kr3r/1bq1bp2/p2ppn2/1pn3P1/3NPP1p/2N1BQ2/PPP3BP/R4RK1 b - - 0 17")
"""The last has kings on opposite wings, and every kind of piece."""
_ROUNDING = 5
"""`//` rounds down, so a lead of White's and the same lead of Black's may differ by 1 for each division."""
_MOST_FOR_THE_MOVE, _LEAST_FOR_A_QUEEN = 1000, 200
_PATIENCE_S = 3


def in_centipawns(options: Options) -> bool:
    """Whether the search takes a pawn for about 100, and only the plug-in says what one is worth."""
    counts_on_it = options.futility or options.reverse_futility or options.algorithm == "mcts"
    return counts_on_it and options.evaluation == NO_EVALUATION


def evaluation_fault(options: Options) -> str | None:
    """The cause, if it does not. A plug-in that fails or is too slow as plain Python gets no verdict here."""
    from engine.plugins.plain import PlainPlugin  # Late, as it imports NumPy.

    file, deadline = options.plugin, monotonic() + _PATIENCE_S
    assert file

    def base(board: chess.Board) -> int:
        return static_score(board, options.evaluation)

    def term(board: chess.Board) -> int:
        """As at the root of a new search, where `order` may first note whose search it is."""
        plugin.forget()
        given = 0, (0, -INFINITY, INFINITY), 0, base(board)
        if file.has_memory and "order" in file.hooks:
            plugin.call("order", board, base_order(board)[0], *given)
        return plugin.call("evaluate", board, chess.Move.null(), *given)

    with contextlib.suppress(PluginError), contextlib.redirect_stdout(io.StringIO()):
        plugin = PlainPlugin(file, options.params, lambda: monotonic() > deadline)
        fault = _by_colour(term) or _one_side_only(term) or _backwards(term, base, file.reads_static)
        return fault or (_too_small(term) if in_centipawns(options) else None)
    return None


def _by_colour(term: Score) -> str | None:
    boards = [*map(chess.Board, _FENS), *(board for pair in _handicaps() for board in pair)]
    scores = [(term(board), term(board.mirror()), board.fen()) for board in boards]
    ours, mirrored, fen = max(scores, key=lambda own: abs(own[0] - own[1]))
    starts_level = abs(term(chess.Board()) - term(chess.Board().mirror())) <= _ROUNDING  # Not with a table unturned.
    is_one_colours = starts_level and sum(abs(a + b) - abs(a - b) for a, b, _ in scores) < 0
    if abs(ours - mirrored) <= (2 if is_one_colours else _ROUNDING):
        return None
    cause = (
        "It seems to return one colour's lead, whoever is to move; if `score` is White's lead, end with "
        "`return score if node.turn == chess.WHITE else -score`"
        if is_one_colours
        else "It treats the colours differently; if it reads a table of squares, read Black's at `square ^ 56`"
    )
    return (
        f"evaluate must score for the side to move, so a colour-mirrored position must score the same. It gives "
        f"{ours} for {fen}, and {mirrored} with the colours swapped. {cause}"
    )


def _one_side_only(term: Score) -> str | None:
    if abs(score := term(chess.Board())) <= _MOST_FOR_THE_MOVE:
        return None
    return (
        f"evaluate must give the lead of the side to move, but it gives {score} for the starting position, "
        "which is level; subtract what the opponent has from what the side to move has"
    )


def _backwards(term: Score, base: Score, knows_base: bool) -> str | None:
    """A term may lower the worth of a piece. It is backwards if it cancels the worth of all, unless it knows that."""
    for ahead, behind in _handicaps():
        usual = base(ahead) - base(behind)
        if usual + term(ahead) - term(behind) >= (0 if knows_base else usual / 4):
            return None
    return (
        f"evaluate must score for the side to move, but it seems to score for the opponent. It gives {term(ahead)} "
        f"for {ahead.fen()}, where the side to move is far ahead, and {term(behind)} for {behind.fen()}, where it is "
        "far behind; turn the sign round"
    )


def _too_small(term: Score) -> str | None:
    gains = [(term(ahead) - term(behind)) // 2 for ahead, behind in _handicaps()]
    if min(gains) <= 0 or max(gains) >= _LEAST_FOR_A_QUEEN:
        return None
    return (
        f"evaluate must count in centipawns, as this search takes a pawn for about 100, but even a queen is worth no "
        f"more than {max(gains)} to it; multiply its result"
    )


def _handicaps() -> Iterator[tuple[chess.Board, chess.Board]]:
    """A middlegame without the opponent's men of one kind, and without the mover's."""
    for fen in _FENS[0], _FENS[-1]:
        for piece_type in chess.PIECE_TYPES[:-1]:
            ahead, behind = chess.Board(fen), chess.Board(fen)
            for board, color in (ahead, not ahead.turn), (behind, behind.turn):
                for square in board.pieces(piece_type, color):
                    board.remove_piece_at(square)
            yield ahead, behind
