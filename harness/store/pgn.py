"""`games.pgn`, which follows from `games.csv` and `moves.csv`."""

from collections.abc import Iterable, Mapping

import chess

from engine import SearchResult
from engine.result import mate_in
from harness.players.protocol import Reply
from harness.players.termination import Termination
from harness.store.records import GameRecord, MoveRecord

RESULTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1"}
_TAGS = {termination.value: termination.pgn_tag for termination in Termination}
Measured = Reply | SearchResult | MoveRecord
Controls = Mapping[str, object]
"""The time control of each entrant that has one."""


def game_text(
    event: str, game: GameRecord, controls: Controls, plies: Iterable[tuple[str, Measured, int | None]], chess960: bool
) -> str:
    """From each move's SAN, which `moves.csv` has too, and the clock after it."""
    result = RESULTS[game.white_score]
    tags = {"Event": event, "Site": "?", "Date": "????.??.??", "Round": str(game.game_id)}
    tags |= {"White": game.white, "Black": game.black, "Result": result}
    if chess960:
        tags["Variant"] = "Chess960"
    if chess960 or game.opening_fen != chess.STARTING_FEN:
        tags |= {"SetUp": "1", "FEN": game.opening_fen}
    if game.opening:
        tags["Opening"] = game.opening
    tags |= _control_tags(controls.get(game.white), controls.get(game.black))
    tags |= {"Termination": _TAGS.get(game.termination, "normal"), "PlyCount": str(game.plies)}
    escaped = ((tag, value.replace("\\", "\\\\").replace('"', '\\"')) for tag, value in tags.items())
    lines = [*(f'[{tag} "{value}"]' for tag, value in escaped), ""]
    _, turn, *_, number = game.opening_fen.split()
    for ply, (san, measured, clock_ms) in enumerate(plies, 2 * int(number) + (turn == "b")):
        lines.append(f"{ply // 2}{'...' if ply % 2 else '.'} {san} {{{_comment(measured)}{_clock(clock_ms)}}}")
    return "\n".join([*lines, f"{{{game.termination}}} {result}", "", ""])


def _control_tags(white: object, black: object) -> dict[str, str]:
    """The standard has one tag for both sides. Where they differ, the other two are those that cutechess writes."""
    if white == black:
        return {"TimeControl": str(white)} if white else {}
    return {"TimeControl": "?", "WhiteTimeControl": str(white or "-"), "BlackTimeControl": str(black or "-")}


def _clock(left_ms: int | None) -> str:
    if left_ms is None:
        return ""
    minutes, ms = divmod(left_ms, 60_000)
    return f" [%clk {minutes // 60}:{minutes % 60:02}:{ms / 1000:06.3f}]"


def _comment(reply: Measured) -> str:
    """`+0.35/4 12345 nodes 0.412 ms`, with the score from the mover's side."""
    text = "" if reply.time_ns is None else f"{reply.time_ns / 1e6:.3f} ms"
    if reply.nodes is not None:
        text = f"{reply.nodes} nodes {text}"
    if reply.score is None:
        return text
    mate = mate_in(reply.score)
    score = f"{reply.score / 100:+.2f}" if mate is None else f"{'+' if mate > 0 else '-'}M{abs(mate)}"
    return f"{score} {text}" if reply.depth is None else f"{score}/{reply.depth} {text}"
