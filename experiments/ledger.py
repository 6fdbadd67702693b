"""`comparison.csv`: the rows of every paper that has been reproduced into a folder."""

import csv
import io
from pathlib import Path

from experiments import PAPERS
from experiments.comparison import Row
from harness.errors import InputError
from harness.files.text import read_text
from harness.store.edits import write_keeping_edits
from harness.store.layout import csv_line, unguarded

NAME = "comparison.csv"


def read_rows(folder: Path) -> list[Row]:
    """Raises `InputError` for a file that is not ours, so that it is never overwritten."""
    path = folder / NAME
    if not path.exists():
        return []
    advice = "move it away, or choose another folder with --out"
    reader = csv.reader(io.StringIO(read_text(path)))
    rows = []
    try:
        if tuple(next(reader, Row._fields)) != Row._fields:
            raise InputError(f"the columns are not {','.join(Row._fields)}; {advice}", path, 1)
        for cells in filter(None, reader):
            if len(cells) != len(Row._fields) or cells[0] not in PAPERS:
                raise InputError(f"this is not a row of one of the papers; {advice}", path, reader.line_num)
            rows.append(Row._make(map(unguarded, cells)))
    except csv.Error as error:
        raise InputError(f"{error}; {advice}", path, reader.line_num) from None
    return rows


def replace_rows(folder: Path, paper: str, rows: list[Row]) -> list[Row]:
    """Put in one paper's rows, keep the others', and return them all."""
    kept = [row for row in read_rows(folder) if row.paper != paper]
    merged = sorted(kept + rows, key=lambda row: PAPERS.index(row.paper))
    write_keeping_edits(folder / NAME, "".join(map(csv_line, [Row._fields, *merged])).encode())
    return merged
