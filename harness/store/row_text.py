"""Turn games and searches into the text of their rows. Workers do this, so the one writer only appends."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

import chess

from engine import SearchResult
from engine.options.plugin_file import COLUMN_PREFIX
from engine.searcher import transcribe
from harness.books.position import Position
from harness.files.paths import Paths
from harness.matches.referee import Game, Ply, game_phase
from harness.players.entrant import Entrant
from harness.players.protocol import Reply
from harness.store import layout, machine, pgn
from harness.store.layout import csv_line, text_cell
from harness.store.records import GameRecord, moves_hash


class GameRows(NamedTuple):
    summary: GameRecord
    moves: str
    pgn: str
    game: str


def game_rows(
    event: str,
    game_id: int,
    pair_id: int,
    white: Entrant,
    black: Entrant,
    opening: Position,
    game: Game,
    added: layout.Added,
) -> GameRows:
    movers = {chess.WHITE: f"{text_cell(white.name)},white", chess.BLACK: f"{text_cell(black.name)},black"}
    notated = transcribe(chess.Board(opening.fen), [ply.reply.move for ply in game.plies])
    fields = [line.split(",") for line in notated]
    measure, measure_added = _cells(layout.RELEASED_MEASUREMENTS), _cells(added[layout.MOVES])
    moves = "".join(
        [
            f"{game_id},{number},{movers[ply.color]},{notation}{measure(ply)},{ply.phase}{measure_added(ply)}\n"
            for number, (ply, notation) in enumerate(zip(game.plies, notated, strict=True), 1)
        ]
    )
    digest = moves_hash(opening.fen, " ".join([uci for _, uci, _, _ in fields]))
    totals = [_total(game.plies, color, name) for name in ("nodes", "time_ns") for color in (chess.WHITE, chess.BLACK)]
    score = game.white_score if game.white_score == 0.5 else int(game.white_score)
    played = game_id, pair_id, white.name, black.name, opening.fen, score, game.termination, len(game.plies)
    detail = Paths(white.folder).hide(game.detail)
    record = GameRecord._make([*played, *totals, opening.name, detail, digest])
    cells = record._asdict() | {"host": machine.host(), "cpu": machine.cpu_model()}
    row = csv_line(map(cells.get, (*layout.RELEASED[layout.GAMES], *added[layout.GAMES])))
    plies = [(own[2], ply.reply, ply.clock_after_ms) for own, ply in zip(fields, game.plies, strict=True)]
    controls = {side.name: side.control and str(side.control) for side in (white, black)}
    return GameRows(record, moves, pgn.game_text(event, record, controls, plies), row)


def position_row(
    position: Position,
    entrant: Entrant,
    board: chess.Board,
    reply: Reply | SearchResult | None,
    error: str,
    added: layout.Added,
) -> str:
    move = reply.move.uci() if reply else ""
    solved = position.solved_by(move, reply.score if reply else None)
    cells: dict[str, object] = {name: getattr(reply, name) for name in layout.MEASUREMENTS} if reply else {}
    cells |= {name: getattr(reply, name, None) for name in added[layout.POSITIONS] if name.startswith(COLUMN_PREFIX)}
    cells |= {"pv": _line(reply.pv) if reply else None}
    cells |= {"position_id": position.name, "entrant": entrant.name, "fen": position.fen, "move": move}
    cells |= {"solved": None if solved is None else int(solved and bool(reply)), "phase": game_phase(board)}
    cells |= {
        "legal_moves": board.legal_moves.count(),
        "pair_id": position.pair_id,
        "error": Paths(entrant.folder).hide(error),
    }
    cells |= {"host": machine.host(), "cpu": machine.cpu_model()}
    return csv_line(map(cells.get, (*layout.RELEASED[layout.POSITIONS], *added[layout.POSITIONS])))


@functools.cache
def _cells(columns: tuple[str, ...]) -> Callable[[Ply], str]:
    """Writes a move's cells for these columns, each after a comma. A column that this version lacks stays empty."""
    paths = {name: f"reply.{name}" for name in layout.MEASUREMENTS} | {name: name for name in layout.CLOCKS}
    for at, column in enumerate(columns):
        if column.startswith(COLUMN_PREFIX):
            return _around_counter(column, _cells(columns[:at]), _cells(columns[at + 1 :]))
    if "pv" in columns:
        at = columns.index("pv")
        before, after = _cells(columns[:at]), _cells(columns[at + 1 :])
        return lambda ply: f"{before(ply)},{_line(ply.reply.pv)}{after(ply)}"
    known = [paths[column] for column in columns if column in paths]
    template = "".join(",%s" if column in paths else "," for column in columns)
    if not known:
        return lambda _: template
    measure = operator.attrgetter(*known)
    return lambda ply: (template % measure(ply)).replace("None", "")


def _around_counter(column: str, before: Callable[[Ply], str], after: Callable[[Ply], str]) -> Callable[[Ply], str]:
    """Only a plug-in's own entrant has its counter."""
    return lambda ply: f"{before(ply)},{getattr(ply.reply, column, '')}{after(ply)}"


def _line(moves: Sequence[chess.Move]) -> str:
    return " ".join([move.uci() for move in moves])


def _total(plies: list[Ply], color: chess.Color, name: str) -> int | None:
    reported = [value for ply in plies if ply.color == color and (value := getattr(ply.reply, name)) is not None]
    return sum(reported) if reported else None
