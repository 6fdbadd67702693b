"""The referee: python-chess judges every move and the end of every game."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import chess

from engine import PositionError, SearchResult
from harness.matches.clocks import SideClock
from harness.matches.tablebase import Tablebase
from harness.players.protocol import Forfeit, RefereedPlayer, Reply
from harness.players.termination import Termination
from harness.players.time_control import TimeControl

Ending = tuple[float, Termination]
"""White's score, and the reason."""


@dataclass(frozen=True)
class Rules:
    max_plies: int = 300
    draw: tuple[int, int, int] | None = None
    """From this ply on, so many plies in a row within this score are a draw."""
    resign: tuple[int, int] | None = None
    """So many plies in a row on which both sides see one of them behind by this score are a loss."""
    tablebase: Tablebase | None = None


@dataclass(slots=True)
class Ply:
    color: chess.Color
    phase: str
    reply: Reply | SearchResult
    clock_ms: int | None = None
    """The mover's, before the move."""
    clock_after_ms: int | None = None
    """With what the move earned."""


class Game(NamedTuple):
    plies: list[Ply]
    white_score: float
    termination: Termination
    detail: str = ""


def ending(board: chess.Board, occurrences: int) -> Ending | None:
    """How the laws end the game here, if they do.

    Repetition and fifty moves count once they have happened. `occurrences` is an upper bound on how
    often the position has stood, which spares most calls the library's own, slow, count.
    """
    return _out_of_moves(board) or _drawn_by_rule(board, occurrences)


_parsed = functools.lru_cache(maxsize=2)(chess.Board)


def board_of(fen: str, chess960: bool) -> chess.Board:
    """A pair of games needs its opening four times, and a copy is far quicker than a parse."""
    return _parsed(fen, chess960=chess960).copy()


def game_phase(board: chess.Board) -> str:
    """The endgame has six pieces or fewer besides kings and pawns; before that, the opening is ten moves."""
    if (board.occupied & ~(board.pawns | board.kings)).bit_count() <= 6:
        return "endgame"
    return "opening" if board.fullmove_number <= 10 else "middlegame"


def make_reply(
    player: RefereedPlayer, board: chess.Board, clock: SideClock | None = None, other: SideClock | None = None
) -> Reply | SearchResult:
    """The player's answer, with its move made on the board. Raises `Forfeit` if that is late or illegal."""
    reply = clock.ask(player, board, other) if clock else player.play(board)
    if board.is_pseudo_legal(move := reply.move):
        board.push(move)
        king = chess.msb(board.kings & board.occupied_co[not board.turn])
        if not board.attackers_mask(board.turn, king):  # Together that is `is_legal`, in half its time.
            return reply
        board.pop()
    raise Forfeit(Termination.ILLEGAL_MOVE, f"played {move.uci()} in {board.fen()}")


def play_game(
    white: RefereedPlayer,
    black: RefereedPlayer,
    opening_fen: str,
    rules: Rules,
    seed: int,
    checkpoint: Callable[[], None] | None = None,
    controls: tuple[TimeControl | None, TimeControl | None] = (None, None),
    chess960: bool = False,
) -> Game:
    """Play to the end. `checkpoint` runs before each move and may raise to give the game up.

    White's control comes first.
    """
    clocks = {color: control and SideClock(control) for color, control in zip(chess.COLORS, controls, strict=True)}
    board, plies = board_of(opening_fen, chess960), list[Ply]()
    seen = dict[tuple[int, ...], int]()
    adjudicator = _Adjudicator(rules) if rules.draw or rules.resign or rules.tablebase else None
    color = chess.WHITE
    try:
        white.new_game(seed)
        color = chess.BLACK
        black.new_game(seed + 1)
        while True:
            color = board.turn
            player, outline = white if color else black, (*board.occupied_co, color)
            clock = clocks[color]
            occurrences = seen[outline] = seen.get(outline, 0) + 1
            result = _drawn_by_rule(board, occurrences) or (adjudicator and adjudicator.verdict(board, plies))
            if not result and len(plies) >= rules.max_plies:
                result = 0.5, Termination.MAX_PLIES
            # Looking for mate is the referee's dearest step. A legal reply shows that there was none.
            if result or not player.declines_finished_games:
                result = _out_of_moves(board) or result
            if result:
                return Game(plies, *result)
            if checkpoint:
                checkpoint()
            phase, before = game_phase(board), clock.left_ms if clock else None
            reply = make_reply(player, board, clock, clocks[not color])
            plies.append(Ply(color, phase, reply, before, clock.left_ms if clock else None))
    except PositionError:
        if result := _out_of_moves(board):
            return Game(plies, *result)
        raise
    except Forfeit as forfeit:
        detail = f"{chess.COLOR_NAMES[color]}: {forfeit.detail}"
        if forfeit.termination == Termination.TIME_FORFEIT and board.has_insufficient_material(not color):
            return Game(plies, 0.5, Termination.TIME_WITHOUT_MATERIAL, detail)
        return Game(plies, _loss(color), forfeit.termination, detail)


def _out_of_moves(board: chess.Board) -> Ending | None:
    if any(board.generate_legal_moves()):
        return None
    return (_loss(board.turn), Termination.CHECKMATE) if board.is_check() else (0.5, Termination.STALEMATE)


def _drawn_by_rule(board: chess.Board, occurrences: int) -> Ending | None:
    if not (board.pawns or board.rooks or board.queens) and board.is_insufficient_material():
        return 0.5, Termination.INSUFFICIENT_MATERIAL
    if occurrences >= 3 and board.is_repetition(3):
        return 0.5, Termination.THREEFOLD_REPETITION
    return (0.5, Termination.FIFTY_MOVES) if board.halfmove_clock >= 100 else None


def _loss(loser: chess.Color) -> float:
    return 0.0 if loser == chess.WHITE else 1.0


class _Adjudicator:
    """Ends games that the laws would let go on. A move without a score breaks every streak."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._level = self._ahead = 0  # `_ahead` is positive for White and negative for Black

    def verdict(self, board: chess.Board, plies: list[Ply]) -> Ending | None:
        rules = self._rules
        if rules.tablebase and (result := rules.tablebase.result(board)) is not None:
            return (1 + (result if board.turn else -result)) / 2, Termination.TABLEBASE
        if plies:
            score = plies[-1].reply.score
            if rules.resign:
                streak, margin = rules.resign
                lead = 0 if score is None or abs(score) < margin else 1 if (score > 0) == plies[-1].color else -1
                self._ahead = self._ahead + lead if lead * self._ahead > 0 else lead
                if abs(self._ahead) >= streak:
                    return float(lead > 0), Termination.ADJUDICATED_RESIGN
            if rules.draw:
                after_ply, streak, margin = rules.draw
                self._level = self._level + 1 if score is not None and abs(score) <= margin else 0
                if self._level >= streak and len(plies) >= after_ply:
                    return 0.5, Termination.ADJUDICATED_DRAW
        return None
