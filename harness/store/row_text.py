"""Turn games and searches into the text of their rows. Workers do this, so the one writer only appends."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import chess

from engine import SearchResult
from engine.options.plugin_file import COLUMN_PREFIX
from engine.result import FIELDS
from engine.searcher import transcribe
from harness.books.position import Position
from harness.files.paths import Paths
from harness.matches.referee import Game, Ply, board_of, game_phase
from harness.players.entrant import Entrant
from harness.players.imported import IMPORTED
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
    board, count = board_of(opening.fen, opening.chess960), len(game.plies)
    replies = [ply.reply for ply in game.plies]
    measured = dict(zip(FIELDS, zip(*replies, strict=True) if count else [()] * len(FIELDS), strict=True))
    notated = transcribe(board, list(measured["move"]))
    fields = [line.split(",") for line in notated]
    sides = [f"{text_cell(white.name)},white", f"{text_cell(black.name)},black"][:: 1 if board.turn else -1]
    starts = [f"{game_id},{ply + 1},{sides[ply & 1]},{notation}" for ply, notation in enumerate(notated)]
    columns = (
        _column(name, game.plies, measured) for name in (*layout.RELEASED_MEASUREMENTS, "phase", *added[layout.MOVES])
    )
    moves = "\n".join([*map(",".join, zip(starts, *columns, strict=True)), ""])
    digest = moves_hash(opening.fen, " ".join([uci for _, uci, _, _ in fields]))
    totals = [
        _total(measured[name][board.turn != color :: 2]) for name in ("nodes", "time_ns") for color in chess.COLORS
    ]
    score = game.white_score if game.white_score == 0.5 else int(game.white_score)
    played = game_id, pair_id, white.name, black.name, opening.fen, score, game.termination, len(game.plies)
    detail = Paths(white.folder).hide(game.detail)
    record = GameRecord._make([*played, *totals, opening.name, detail, digest])
    cells = record._asdict() | ({} if white.kind == IMPORTED else {"host": machine.host(), "cpu": machine.cpu_model()})
    row = csv_line(map(cells.get, (*layout.RELEASED[layout.GAMES], *added[layout.GAMES])))
    plies = [(own[2], ply.reply, ply.clock_after_ms) for own, ply in zip(fields, game.plies, strict=True)]
    controls = {side.name: side.control and str(side.control) for side in (white, black)}
    return GameRows(record, moves, pgn.game_text(event, record, controls, plies, opening.chess960), row)


def position_row(
    position: Position,
    entrant: Entrant,
    board: chess.Board,
    reply: Reply | SearchResult | None,
    error: str,
    added: layout.Added,
    grade: Mapping[str, object],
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
    cells |= {"host": machine.host(), "cpu": machine.cpu_model(), **grade}
    return csv_line(map(cells.get, (*layout.RELEASED[layout.POSITIONS], *added[layout.POSITIONS])))


def _column(name: str, plies: list[Ply], measured: Mapping[str, Sequence[Any]]) -> Iterable[str]:
    """A game's cells, which are made sooner by columns than by rows. A column that this version lacks stays empty."""
    if name == "pv":
        return map(_line, measured[name])
    if name in layout.MEASUREMENTS:
        values = measured[name]
    else:  # Only a plug-in's own entrant has its counter.
        values = [getattr(ply.reply if name.startswith(COLUMN_PREFIX) else ply, name, None) for ply in plies]
    return ["" if own is None else str(own) for own in values] if None in values else map(str, values)


def _line(moves: Sequence[chess.Move]) -> str:
    return " ".join([move.uci() for move in moves])


def _total(values: Sequence[int | None]) -> int | None:
    reported = [own for own in values if own is not None]
    return sum(reported) if reported else None
