"""The format of a run's folder: the files, their columns, and how text is written into a cell."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePath

from engine.options import LATER_COUNTERS, OPTIONS
from engine.options.kinds import Whole
from engine.options.plugin_file import COLUMN_PREFIX

FORMAT = 3
"""Format 2 added the manifest's `stages`, and 3 the record of checksums."""

MANIFEST, ENTRANTS, LOCK, REPORT = "manifest.json", "entrants.csv", "run.lock", "report"
CHECKSUMS = "checksums.txt"
OPENINGS = ".openings"
OPTIMIZATION = "optimize.json"
"""It takes the place of the manifest in a folder of `optimize`."""
OWNER = "run.owner"
"""It is there while a process writes the run."""
EXHIBITS = ".exhibits"
"""In a report's folder: the record of the files that were written with the page. See `edits`."""
MOVES, GAMES, PGN, POSITIONS = "moves.csv", "games.csv", "games.pgn", "positions.csv"
JUDGEMENTS = "judgements.csv"
"""Only a run with a judge has it."""
DATA = (ENTRANTS, MOVES, GAMES, PGN, POSITIONS, JUDGEMENTS)
BACKUP, SET_ASIDE = "backup", "set-aside"
INPUTS = "inputs"
CONFIG = PurePath(INPUTS, "config.yaml")

RELEASED_MEASUREMENTS = (
    *("depth", "score", "nodes", "leaves", "cutoffs", "first_move_cutoffs", "table_hits", "time_ns", "cpu_ns"),
    *("table_probes", "qnodes"),
)
RELEASED = {
    MOVES: (
        *("game_id", "ply", "entrant", "color", "fen", "move", "san", "legal_moves"),
        *RELEASED_MEASUREMENTS,
        "phase",
    ),
    GAMES: (
        *("game_id", "pair_id", "white", "black", "opening_fen", "white_score", "termination", "plies", "host"),
        *("white_nodes", "black_nodes", "white_time_ns", "black_time_ns", "cpu", "opening", "detail", "moves_hash"),
    ),
    POSITIONS: (
        *("position_id", "entrant", "fen", "move", "solved", "legal_moves", *RELEASED_MEASUREMENTS),
        *("phase", "pair_id", "host", "cpu", "error"),
    ),
    JUDGEMENTS: ("fen", "move", "score", "depth", "nodes", "best_move", "best_score"),
}
"""The columns that every file starts with. They never change."""
UNIT = {GAMES: ("game_id",), MOVES: ("game_id",), POSITIONS: ("position_id", "entrant"), JUDGEMENTS: ("fen", "move")}
"""The columns that begin a row and name its *unit*: what is checked, and done again, as one."""
REQUIRED = {
    MOVES: ("game_id", "ply", "fen"),
    GAMES: ("game_id", "pair_id", "opening_fen", "white_score", "plies"),
    POSITIONS: ("fen",),
    JUDGEMENTS: ("fen", "score", "best_score"),
}
"""The cells that are never empty."""
RELEASED_ENTRANT_COLUMNS = (
    *("entrant", "family", "kind", "algorithm", "depth", "nodes", "time_ms", "killer", "captures", "root_sort"),
    *("history", "table", "table_mb", "deepening", "quiescence", "recall", "cutoff", "keep", "evaluation", "backend"),
    *("uci", "python", "options", "timeout_s", "games", "node_source"),
)

Added = dict[str, tuple[str, ...]]
"""By file: its columns after the released ones."""
CLOCKS = ("clock_ms", "clock_after_ms")
TABLEBASE = ("tablebase_before", "tablebase_after")
_LATER = ("seldepth", "pv", "waited_ns", "repeats", *LATER_COUNTERS, "memory_bytes")
# `loss_cp` stays last. It is empty when a row is appended, so a row that a crash cut short always lacks a comma.
ADDED: Added = {MOVES: (*CLOCKS, *_LATER), GAMES: (), POSITIONS: (*_LATER, *TABLEBASE, "loss_cp"), JUDGEMENTS: ()}
COLUMNS = {name: (*RELEASED[name], *ADDED[name]) for name in RELEASED}
"""All that a file may have, and `load` gives. Plug-ins add their counters."""
_OPTIONAL = (*CLOCKS, *TABLEBASE, *LATER_COUNTERS)
LEAN = {name: tuple(own for own in COLUMNS[name] if own not in _OPTIONAL) for name in COLUMNS}
"""What a new file starts with. It gains the others that its entrants can fill."""
MEASUREMENTS = (*RELEASED_MEASUREMENTS, "seldepth", "waited_ns", "repeats", *LATER_COUNTERS, "memory_bytes")
"""The numbers of a reply."""
LINE, CHECKSUM = "#line", "#checksum"
"""Columns that a table gains while it is read."""
_NUMBERS = frozenset(
    {
        *(LINE, CHECKSUM, *MEASUREMENTS),
        *CLOCKS,
        *("game_id", "pair_id", "ply", "plies", "legal_moves", "white_score", "solved", "loss_cp", "margin_ms"),
        *("white_nodes", "black_nodes", "white_time_ns", "black_time_ns", "timeout_s", "games", "best_score"),
        *(key for key, option in OPTIONS.items() if isinstance(option, Whole)),
    }
)

# Spreadsheets run a cell that starts with one of these. An apostrophe in front makes it text; text that
# already looks guarded gets another, so that reading can always take exactly one off.
FORMULA = r"'*[=+\-@]"
_FORMULA, _NEEDS_QUOTES = re.compile(FORMULA), re.compile('[",;]')


def is_number(column: str) -> bool:
    return column in _NUMBERS or column.startswith(COLUMN_PREFIX)


def is_older(name: str, columns: Collection[str]) -> bool:
    """Whether a file began before files were lean. A counter that it lacks is then unknown, and it gains none."""
    return "memory_bytes" in LEAN[name] and "memory_bytes" not in columns


def widened(name: str, columns: tuple[str, ...], others: Iterable[str]) -> tuple[str, ...]:
    """A file's columns, and then those among `others` that are plug-ins' counters or that it may gain."""
    known = () if is_older(name, columns) else COLUMNS[name]
    new = [own for own in others if (own in known or re.fullmatch(rf"{COLUMN_PREFIX}\w+", own)) and own not in columns]
    last = ("loss_cp",) if name == POSITIONS else ()
    return (*(own for own in dict.fromkeys([*columns, *new]) if own not in last), *last) if new else columns


def text_cell(text: str) -> str:
    if _FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def unguarded(cell: str) -> str:
    """The text that `text_cell` was given, from the cell as a CSV reader returns it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_line(cells: Iterable[object]) -> str:
    """`None` is an empty cell. No cell holds a line break, so a row is always one line."""
    return ",".join("" if c is None else text_cell(c) if isinstance(c, str) else str(c) for c in cells) + "\n"
