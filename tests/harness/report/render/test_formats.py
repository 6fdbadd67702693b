"""Every format is written, and keeps a user's text as text."""

import csv
import html
import io
import re

import chess.pgn
import pandas as pd

from harness import plots
from harness.report.exhibits.numbers import count
from harness.report.exhibits.page import Page, Section
from harness.report.exhibits.table import Column, Table
from harness.report.render.folder import write_page
from tests.boards import NAMED
from tests.harness.report.runs import run


def test_every_table_and_plot_comes_in_every_format_and_the_page_stands_alone(folder):
    report = folder / "report"
    tables, charts = ({path.stem for path in report.glob(pattern)} for pattern in ("*.csv", "*.png"))
    assert {"summary", "match_savings", "like_for_like", "results", "crosstable", "cost_by_phase"} <= tables
    assert {f"{own}_by_depth" for own in ("nodes", "time", "memory", "saving")} | {
        "nodes_by_ply",
        "strength_by_cost",
    } == charts
    assert tables == {path.stem for path in report.glob("*.md")} == {path.stem for path in report.glob("*.tex")}
    assert charts == {path.stem for path in report.glob("*.pdf")}
    page = (report / "index.html").read_text("utf-8")
    assert page.count('src="data:image/png') == len(charts)
    assert not re.search(r'(src|href)="(https?:)?//', page)
    assert "never its move" in page


NAMES = ['é, "x" \\ y', "<b>a_b</b> 50% $1^{$", "=1+2", "_under|[score]", "NA", "007", "'@home"]


def test_odd_names_stay_intact_everywhere_and_are_never_formulas(tmp_path, drawing):
    config = {
        "name": "<i>$x_$</i>",
        "entrants": [{"name": name, "depth": 1 + at % 2} for at, name in enumerate(NAMES)],
        "matches": {"games": 2, "max_plies": 6},
        "positions": {"fens": [f'{NAMED["start"]} id "-2+3";']},
    }
    loaded = run(config, tmp_path, report=True)
    assert loaded.entrants["entrant"].tolist() == NAMES
    assert set(loaded.moves["entrant"]) == set(loaded.games["white"]) == set(loaded.positions["entrant"]) == set(NAMES)
    assert set(loaded.positions["position_id"]) == {"-2+3"}
    pgn = io.StringIO((tmp_path / "games.pgn").read_text("utf-8"))
    assert {game.headers["White"] for game in iter(lambda: chess.pgn.read_game(pgn), None)} == set(NAMES)
    for path in tmp_path.rglob("*.csv"):
        for cell in (cell for row in csv.reader(path.read_text("utf-8").splitlines()) for cell in row):
            assert not cell.startswith(("=", "+", "-", "@")) or re.fullmatch(r"-[\d.e-]+", cell), path
    page = (tmp_path / "report" / "index.html").read_text("utf-8")
    assert "<b>a_b" not in page and "<i>$x" not in page
    assert all(name in html.unescape(page) for name in NAMES)
    latex = (tmp_path / "report" / "summary.tex").read_text("utf-8")
    assert r"\textless{}b\textgreater{}a\_b\textless{}/b\textgreater{} 50\% \$1\textasciicircum{}\{\$ &" in latex
    assert "_under|[score]" in [text.get_text() for text in plots.cost_by_entrant(loaded).axes[0].get_yticklabels()]


ROWS = pd.DataFrame({"name": ["a [b]"], "mean": [1234.0], "mean_low": [1000.0], "mean_high": [1500.0]})
TABLE = Table("t", "Title", "Reading.", ROWS, [Column("name", "Name"), Column("mean", "Mean", count, interval=True)])


def test_a_notebook_shows_a_table_as_markdown():
    title, _, head, rule, row, _, reading = TABLE._repr_markdown_().splitlines()
    assert (title, reading) == ("**Title**", "Reading.")
    assert re.fullmatch(r"\|:-+\|-+:\|", rule)
    assert " ".join(f"{head} {row}".split()) == "| Name | Mean [95%] | | a [b] | 1,234 [1,000, 1,500] |"


def test_the_page_sets_an_interval_apart_but_no_other_brackets(tmp_path):
    page = write_page(tmp_path, Page("", "", [Section("", [TABLE])])).read_text("utf-8")
    assert '<td class="text">a [b]</td><td>1,234<span class="interval"> [1,000, 1,500]</span></td>' in page
