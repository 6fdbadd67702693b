"""From a game of a PGN to the game that the referee would have recorded."""

import contextlib
import itertools
import re
from enum import StrEnum, auto
from typing import NamedTuple

import chess

from harness.books.fen import mended_board, surely_chess960
from harness.books.game import Game as Written
from harness.books.moves import parse_move
from harness.books.pgn import is_variant
from harness.books.position import Position, one_line
from harness.datasets.importing.comments import is_book, read_comment
from harness.datasets.importing.endings import stated_reason, termination_of
from harness.matches.referee import Game, Ply, game_phase
from harness.players.imported import ImportedEntrant
from harness.players.protocol import Limit, Reply
from harness.players.termination import FORFEITS, Termination
from harness.players.time_control import read_time_control

_SCORES = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5, "1/2": 0.5, "½-½": 0.5}


class Skip(StrEnum):
    """Why a game is left out."""

    VARIANT = auto()
    UNFINISHED = auto()
    CUT = auto()
    EMPTY = auto()
    INVALID = auto()


class Skipped(Exception):
    def __init__(self, why: Skip, line: int, cause: str = "") -> None:
        super().__init__(cause)
        self.why, self.line = why, line


class Played(NamedTuple):
    white: ImportedEntrant
    black: ImportedEntrant
    opening: Position
    game: Game
    analysed: int
    """The moves whose score is an analysis, and not the player's."""


def tag(written: Written, key: str) -> str:
    """Empty if it is missing or unknown."""
    value = one_line(re.sub(r'\\(["\\])', r"\1", written.tags.get(key, "")))
    return "" if value in ("?", "-") else value


def names(written: Written) -> tuple[str, str]:
    return tag(written, "White") or "?", tag(written, "Black") or "?"


def book_plies(written: Written) -> int:
    return next(ply for ply in itertools.count() if not is_book(written.comments.get(ply + 1, "")))


def is_chess960(written: Written) -> bool:
    with contextlib.suppress(KeyError, ValueError):
        return written.names_chess960 or surely_chess960(written.tags["FEN"])
    return False


def white_score(written: Written) -> float:
    """Raises `Skipped` for all that shows without playing the moves."""
    if is_variant(written):
        raise Skipped(Skip.VARIANT, written.line, tag(written, "Variant"))
    if not written.result and (written.tags or not written.fault):
        raise Skipped(Skip.CUT, written.line)
    if written.fault:
        raise Skipped(Skip.INVALID, written.fault.line, written.fault.text)
    results = written.result, tag(written, "Result") or written.result
    last, first = (_SCORES.get(own.replace("–", "-")) for own in results)
    if first != last:
        raise Skipped(Skip.INVALID, written.line, "the moves end in {}, but the Result tag is {}".format(*results))
    if last is None or tag(written, "Termination").lower() == "unterminated":
        raise Skipped(Skip.UNFINISHED, written.line)
    return last


def replay(written: Written, chess960: bool) -> Played:
    """Raises `Skipped`."""
    score, book, offset = white_score(written), book_plies(written), written.fen_offset or written.start
    if is_chess960(written) != chess960:
        kind = "standard chess among games of Chess960" if chess960 else "Chess960 among games of standard chess"
        raise Skipped(Skip.VARIANT, written.line, f"{kind}; import it from a file of its own")
    reason = stated_reason(tag(written, "Termination"), written.comments.get(len(written.moves), ""))
    plies, clocks, analysis, analysed = list[Ply](), dict[chess.Color, int | None](), None, 0
    try:
        board = mended_board(written.tags.get("FEN", chess.STARTING_FEN), 0, [], chess960)
        fen = board.fen()
        for number, (text, offset) in enumerate(zip(written.moves, written.offsets, strict=True), 1):  # noqa: B007
            try:
                move = parse_move(board, text)
            except ValueError:
                if number == len(written.moves) and "illegal move" in reason:  # fastchess writes the move that lost.
                    break
                raise
            said = read_comment(written.comments.get(number, ""), board.turn)
            if number > book:
                analysed += said.score is None and analysis is not None
                measured = {key: getattr(said, key) for key in ("depth", "seldepth", "nodes", "time_ns")}
                reply = Reply(move, score=analysis if said.score is None else said.score, pv=_line(said.pv), **measured)
                plies.append(Ply(board.turn, game_phase(board), reply, clocks.get(board.turn), said.clock_after_ms))
            clocks[board.turn], analysis = said.clock_after_ms, said.analysis
            board.push(move)
            if number == book:
                fen = board.fen()
        termination = termination_of(board, score, reason)
    except ValueError as error:
        raise Skipped(Skip.INVALID, written.line_at(offset), str(error)) from None
    if termination == Termination.TIME_FORFEIT and plies and plies[-1].color != score and plies[-1].reply.depth:
        plies.pop()  # fastchess writes the move that came too late, which the referee does not count as made.
    if not written.moves and termination not in FORFEITS:
        raise Skipped(Skip.EMPTY, written.line)
    white, black = map(_entrant, (written, written), ("White", "Black"), names(written))
    name = ", ".join(filter(None, [tag(written, "Opening"), tag(written, "Variation")]))
    detail = "" if reason.lower() in (termination, "normal") and termination not in FORFEITS else reason
    opening = Position(fen, name, chess960=chess960)
    return Played(white, black, opening, Game(plies, score, termination, detail), analysed)


def _line(pv: str) -> tuple[chess.Move, ...]:
    with contextlib.suppress(ValueError):
        return tuple(map(chess.Move.from_uci, pv.split()))
    return ()


def _entrant(written: Written, color: str, name: str) -> ImportedEntrant:
    control = None
    with contextlib.suppress(ValueError):
        control = read_time_control(tag(written, f"{color}TimeControl") or tag(written, "TimeControl"))
    return ImportedEntrant(
        name, name, Limit(), None, control=control, id_name=tag(written, f"Engine{color}Name") or None
    )
