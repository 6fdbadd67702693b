"""Table parts that every paper's page shares."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from experiments.comparison import CLAIM, DIFFERS, MATCH, SUPPORTED, Row
from harness.report import table
from harness.report.table import Column, Format, Table

MARK_NOTE = "† Differs from the printed value."


@dataclass(frozen=True)
class _Ours(Column):
    def cell(self, row: table.Row) -> str:
        differs = row[self.key.removesuffix("computed") + "status"] == DIFFERS
        return ("† " if differs else "") + super().cell(row)


def pair_cells(key: str, row: Row | None, *, number: bool = True) -> dict[str, Any]:
    """The data for `pair_columns`. `None` is a cell that the comparison does not have."""
    texts = (row.printed, row.computed) if row else ("", "")
    printed, computed = (None if not text else float(text) if number else text for text in texts)
    return {f"{key}_printed": printed, f"{key}_computed": computed, f"{key}_status": row.status if row else None}


def pair_columns(key: str, group: str, form: Format | None, ours: str = "Ours") -> list[Column]:
    """The printed value, and beside it ours, marked where the two differ."""
    return [Column(f"{key}_printed", "Printed", form, group), _Ours(f"{key}_computed", ours, form, group)]


def mismatches(rows: Sequence[Row]) -> Table | None:
    found = [row for row in rows if row.table != CLAIM and row.status != MATCH]
    if not found:
        return None
    reading = "Each printed cell that differs from ours or cannot be computed, with what we know of the cause."
    columns = [Column("table", "Table"), Column("cell", "Cell"), *_verdict_columns("Why")]
    return Table("mismatches", "What does not match", reading, pd.DataFrame(found), columns)


def claims(rows: Sequence[Row]) -> Table | None:
    found = [row for row in rows if row.table == CLAIM]
    if not found:
        return None
    reading = f"{sum(row.status == SUPPORTED for row in found)} of {len(found)} checks support the claim."
    note = "These are claims checked on our engine and our positions, not cells matched."
    columns = [Column("cell", "Claim"), *_verdict_columns("Test")]
    return Table("claims", "Claims checked", reading, pd.DataFrame(found), columns, note)


def _verdict_columns(note: str) -> list[Column]:
    values = [Column("printed", "Printed", str), Column("computed", "Ours", str)]
    return [*values, Column("status", "Status"), Column("note", note)]
