"""`games.pgn`, which follows from `games.csv` and `moves.csv`."""

import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import chess

from engine import SearchResult
from engine.result import mate_in
from harness.players.protocol import Reply
from harness.players.termination import Termination
from harness.store import layout
from harness.store.durable import write_whole
from harness.store.records import GameRecord, MoveRecord
from harness.store.source import Source

RESULTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1"}
_GAME = re.compile(
    rb'\[Event .*\n((?:\[.*\n)*?\[Round "(\d+)"\]\n(?:\[.*\n)+\n)((?:\d.*ms(?: \[%clk [\d:.]+\])?}\n)*)(.*\n\n)'
)
_ENDS = tuple(f" {result}\n".encode() for result in RESULTS.values())
_TAGS = {termination.value: termination.pgn_tag for termination in Termination}
Measured = Reply | SearchResult | MoveRecord
Controls = Mapping[str, object]
"""The time control of each entrant that has one."""


def game_text(
    event: str, game: GameRecord, controls: Controls, plies: Iterable[tuple[str, Measured, int | None]]
) -> str:
    """From each move's SAN, which `moves.csv` has too, and the clock after it."""
    result = RESULTS[game.white_score]
    tags = {"Event": event, "Site": "?", "Date": "????.??.??", "Round": str(game.game_id)}
    tags |= {"White": game.white, "Black": game.black, "Result": result}
    if game.opening_fen != chess.STARTING_FEN:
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
    text = f"{(reply.time_ns or 0) / 1e6:.3f} ms"
    if reply.nodes is not None:
        text = f"{reply.nodes} nodes {text}"
    if reply.score is None:
        return text
    mate = mate_in(reply.score)
    score = f"{reply.score / 100:+.2f}" if mate is None else f"{'+' if mate > 0 else '-'}M{abs(mate)}"
    return f"{score} {text}" if reply.depth is None else f"{score}/{reply.depth} {text}"


def mend(
    folder: Path, config: Mapping[str, Any], games: Mapping[int, GameRecord], set_aside: Callable[[str, bytes], None]
) -> int:
    """Make the file hold each of these games once, and nothing else. Returns how many it lacked."""
    path, controls = folder / layout.PGN, {own["entrant"]: own.get("tc") for own in config["entrants"]}
    if not path.exists():
        path.touch()
    lacking, strays = {game_id: game.plies for game_id, game in games.items()}, dict[int, bytes]()
    last_kept = -1
    for at, block in enumerate(_blocks(path)):
        found = _GAME.fullmatch(block)
        game_id = int(found[2]) if found else 0
        whole = found and lacking.get(game_id) == found[3].count(b"\n")
        # Its tags and its result must be the row's. The event is the config's name, which may change.
        if (
            found
            and whole
            and found[1] + found[4] == game_text("", games[game_id], controls, ()).encode().partition(b"\n")[2]
        ):
            del lacking[game_id]
            last_kept = at
        else:
            strays[at] = block
    if not lacking and not strays:
        return 0
    set_aside(layout.PGN, b"".join(strays.values()))

    rebuilt = (
        game_text(config["name"], games[game_id], controls, ((m.san, m, m.clock_after_ms) for m in moves)).encode()
        for game_id, moves in Source(folder / layout.MOVES).moves_by_game(lacking)
    )
    if min(strays, default=last_kept + 1) > last_kept:  # Cutting needs no room for a copy, as after a full disk.
        os.truncate(path, path.stat().st_size - sum(map(len, strays.values())))
        with path.open("ab") as file:
            file.writelines(rebuilt)
    else:
        write_whole(
            path, itertools.chain((block for at, block in enumerate(_blocks(path)) if at not in strays), rebuilt)
        )
    return len(lacking)


def _blocks(path: Path) -> Iterator[bytes]:
    """The file in pieces, each ending after a result or before a game's first tag."""
    lines: list[bytes] = []
    with path.open("rb") as file:
        for line in file:
            if line.startswith(b"[Event ") and lines:
                yield b"".join(lines)
                lines = []
            lines.append(line)
            if line == b"\n" and len(lines) > 1 and lines[-2].endswith(_ENDS):
                yield b"".join(lines)
                lines = []
    if lines:
        yield b"".join(lines)
