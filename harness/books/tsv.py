"""The lichess opening tables, which hold a PGN on each row."""

import csv
from collections.abc import Iterator

from harness.books.game import Replayer
from harness.books.pgn import split_games
from harness.books.position import Finding, Kind, Remark
from harness.errors import InputError


def read_tsv(text: str, source: str, replayer: Replayer) -> Iterator[Finding]:
    columns: list[str] = []
    for line, row in _rows(text.split("\n")):
        if not "".join(row).strip():
            continue
        if not columns:
            columns = [cell.strip().lower() for cell in row]
            if "pgn" not in columns:
                raise InputError("expected a header of eco, name and pgn, parted by tabs", source, line)
            continue
        cells = dict(zip(columns, row, strict=False))
        games = list(split_games(cells.get("pgn", "").strip('"'), line))
        if len(games) == 1:
            games[0].tags["Opening"] = f"{cells.get('eco', '')} {cells.get('name', '')}".replace("\n", "")
            yield from replayer.findings(games[0])
        else:
            yield Remark(Kind.INVALID, line, "expected one line of moves in the pgn column")


def _rows(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row, with its line. A quote that would swallow other cells or rows is just a character."""
    at = 0
    while at < len(lines):
        row, taken = _quoted_row(lines, at) or (lines[at].split("\t"), 1)
        yield at + 1, row
        at += taken


def _quoted_row(lines: list[str], at: int) -> tuple[list[str], int] | None:
    """A row as a spreadsheet quotes it, and how many lines it takes."""
    if '"' not in lines[at]:
        return None
    reader = csv.reader((lines[number] + "\n" for number in range(at, len(lines))), delimiter="\t")
    try:
        row = next(reader)
    except csv.Error:
        return None
    unclosed = sum(line.count('"') for line in lines[at : at + reader.line_num]) % 2
    if any("\n" in cell and (unclosed or "\t" in cell) for cell in row):
        return None
    return row, reader.line_num
