"""Reproduce papers into a folder: measure, compare, and write the pages."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import chess
import pandas as pd
from markupsafe import Markup

import engine
from engine.values import suggest
from experiments import PAPERS, alvaro, exhibits, karuniawan, ledger, novantara, rais, thesis
from experiments.comparison import CLAIM, DIFFERS, MATCH, NOT_COMPUTED, NOT_SUPPORTED, SUPPORTED, Comparison, Row
from experiments.paper import Paper, Work
from harness.errors import InputError, RunError
from harness.report.exhibits.numbers import count
from harness.report.exhibits.page import Item, Page, Section
from harness.report.exhibits.table import Column, Table
from harness.report.render import terminal
from harness.report.render.folder import write_page

_BY_ID: dict[str, Paper[Any]] = {
    "thesis": thesis.PAPER,
    "alvaro": alvaro.PAPER,
    "karuniawan": karuniawan.PAPER,
    "rais": rais.PAPER,
    "novantara": novantara.PAPER,
}


def reproduce_into(paper: str, out: Path, workers: int | None, quiet: bool) -> str:
    if paper not in (*PAPERS, "all"):
        raise InputError(f"no paper is named '{paper}'; {suggest(paper, (*PAPERS, 'all'))}")
    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, got {workers}")
    names = PAPERS if paper == "all" else (paper,)
    _prepare(out, names)
    engine.perft(chess.Board(), 1)  # A first compilation announces itself now, and not inside a progress bar.
    rows = []
    try:
        for name in names:
            own = _reproduce(name, Work(out / name, workers, quiet))
            index = _write_overview(out, ledger.replace_rows(out, name, own))
            rows += own
    except OSError as error:
        raise RunError(f"cannot write the results: {error}") from None
    page = index if paper == "all" else out / paper / index.name
    blocks = [terminal.text(table) for table in (_cell_score(rows), _claim_score(rows)) if table]
    return "\n\n".join([*blocks, f"Comparison: {out / ledger.NAME}\nReport: {page}"])


def _prepare(out: Path, names: Sequence[str]) -> None:
    """Find an unusable folder now, before the searches and before anything is written."""
    try:
        for folder in (out, *(out / name for name in names)):
            if folder.exists() and not folder.is_dir():
                raise InputError("it is a file, not a folder; choose another with --out", folder)
        ledger.read_rows(out)
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        raise InputError(f"cannot write here: {error.strerror}; choose another folder with --out", out) from None


def _reproduce(name: str, work: Work) -> list[Row]:
    paper = _BY_ID[name]
    measured = paper.measure(work)
    comparison = Comparison(name, paper.values(measured))
    rows = comparison.rows
    verdict = Section("Verdict", [exhibits.claims(rows), _cell_score(rows), paper.cell_ids, exhibits.mismatches(rows)])
    page = Page(paper.title, paper.citation, [verdict, *paper.sections(measured, comparison)])
    write_page(work.folder, page)
    return rows


def _write_overview(out: Path, rows: list[Row]) -> Path:
    done = {row.paper for row in rows}
    papers: list[Item | None] = []
    for name, paper in _BY_ID.items():
        linked = name in done and (out / name / "index.html").exists()
        line = Markup(
            '<p class="prose"><a href="{0}/index.html"><b>{1}</b></a><br>{2}</p>'
            if linked
            else '<p class="prose"><b>{1}</b> (not here yet: <code>reproduce {0}</code>)<br>{2}</p>'
        )
        papers.append(line.format(name, paper.title, paper.citation))
    every_row = Markup('<p class="prose"><a href="{0}">{0}</a> has every cell and claim.</p>').format(ledger.NAME)
    sections = [Section("Score", [_cell_score(rows), _claim_score(rows), every_row]), Section("Papers", papers)]
    return write_page(out, Page("The papers, reproduced", "Printed values beside recomputed ones", sections))


def _cell_score(rows: Sequence[Row]) -> Table | None:
    tallies: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for row in rows:
        if row.table != CLAIM:
            tallies[row.paper, _BY_ID[row.paper].kind(row.table, row.cell)][row.status] += 1
    if not tallies:
        return None
    data = pd.DataFrame(
        [(*key, n.total(), n[MATCH], n[DIFFERS], n[NOT_COMPUTED]) for key, n in tallies.items()],
        columns=["paper", "kind", "cells", "match", "differ", "not_computed"],
    )
    columns = [Column("paper", "Paper"), Column("kind", "Cells")]
    columns += [Column("cells", "Printed", count), Column("match", "Match", count)]
    columns += [Column("differ", "Differ", count), Column("not_computed", "Not computed", count)]
    match, differ, missing = (data[key].sum() for key in ("match", "differ", "not_computed"))
    reading = f"{match} of the {match + differ} cells that can be computed match exactly."
    if not match + differ:
        reading = f"None of the {missing} printed cells can be computed."
    note = karuniawan.CAVEAT if "karuniawan" in set(data["paper"]) else ""
    return Table("score", "Printed cells", reading, data, columns, note)


def _claim_score(rows: Sequence[Row]) -> Table | None:
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        if row.table == CLAIM and row.status != NOT_COMPUTED:
            tallies[row.paper][row.status] += 1
    if not tallies:
        return None
    data = pd.DataFrame(
        [(paper, n.total(), n[SUPPORTED], n[NOT_SUPPORTED]) for paper, n in tallies.items()],
        columns=["paper", "checks", "supported", "not_supported"],
    )
    columns = [Column("paper", "Paper"), Column("checks", "Checks", count)]
    columns += [Column("supported", "Supported", count), Column("not_supported", "Not supported", count)]
    reading = "Where a paper prints no exact counts, its claims are checked on our engine, by tests that we chose."
    return Table("claim_score", "Claims checked, not cells matched", reading, data, columns)
