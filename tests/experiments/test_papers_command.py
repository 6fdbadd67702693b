"""`reproduce`: its files, its statuses, and bad input."""

import csv
import re
import subprocess
import sys
from pathlib import Path

import chess
import pandas as pd
import pytest

import engine
import experiments
import harness
from experiments import alvaro, comparison, ledger, novantara, rais, thesis
from experiments.comparison import Computed, Row, Span, cell_status, claim_status
from tests.runs import ROOT, TEXT

SMALL_THESIS = {
    "entrants": [{"depth": [2, 3], "killer": ["off", "weighted"]}],
    "matches": {"games": 4, "max_plies": 20},
    "positions": {"from": "matches", "sample": 20},
}


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], cwd=ROOT, capture_output=True, **TEXT)


def broken_links(page):
    targets = re.findall(r'href="([^"#:]+)"', page.read_text(encoding="utf-8"))
    assert targets
    return [target for target in targets if not (page.parent / target).exists()]


def test_the_command_writes_a_row_for_every_printed_cell_and_keeps_other_papers(tmp_path):
    other = Row("rais", "claim", "ratio.shared", "15", "-1.0 to 2.0", "claim not supported", 'a "note", kept')
    ledger.replace_rows(tmp_path, "rais", [other])
    ledger.replace_rows(tmp_path, "alvaro", [Row("alvaro", "calls", "stale", "1", "1", "match", "")])
    done = python("-m", "harness", "reproduce", "alvaro", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    assert "65 of the 74 cells" in done.stdout
    assert "alvaro: 100%" in done.stderr

    *rows, last = ledger.read_rows(tmp_path)
    assert last == other
    assert [row[:4] for row in rows] == [
        tuple(r.values()) for r in rows_of(comparison.PRINTED) if r["paper"] == "alvaro"
    ]
    assert list(rows_of(tmp_path / "comparison.csv")[0]) == list(Row._fields)
    assert broken_links(tmp_path / "index.html") == broken_links(tmp_path / "alvaro/index.html") == []


def test_an_edited_comparison_is_kept(tmp_path):
    row = Row("rais", "claim", "ratio.shared", "15", "1", "claim supported", "ours")
    for computed in "12":
        ledger.replace_rows(tmp_path, "rais", [row._replace(computed=computed)])
    path = tmp_path / ledger.NAME
    path.write_bytes(edited := path.read_bytes().replace(b"ours", b"my note"))
    ledger.replace_rows(tmp_path, "rais", [row])
    assert [own.read_bytes() for own in tmp_path.glob("*.kept-*")] == [edited]


def test_altering_a_printed_value_changes_its_status_and_nothing_else(tmp_path, monkeypatch):
    experiments.reproduce("alvaro", tmp_path / "true", quiet=True)
    text = comparison.PRINTED.read_text(encoding="utf-8")
    altered = tmp_path / "printed.csv"
    altered.write_text(text.replace("g1.t1.DP,8650", "g1.t1.DP,8651").replace("110419", "150238"), encoding="utf-8")
    monkeypatch.setattr(comparison, "PRINTED", altered)
    experiments.reproduce("alvaro", tmp_path / "altered", quiet=True)

    before, after = (ledger.read_rows(tmp_path / name) for name in ("true", "altered"))
    assert [(row.computed, row.note) for row in before] == [(row.computed, row.note) for row in after]
    changes = {old.cell: (old.status, new.status) for old, new in zip(before, after, strict=True) if old != new}
    assert changes == {"g1.t1.DP": ("match", "differs"), "g3.t1.DP": ("differs", "match")}


def test_only_the_comparison_and_a_page_name_the_files_of_printed_values():
    sources = {path: path.read_text(encoding="utf-8") for path in (ROOT / "experiments").rglob("*.py")}
    readers = {path.name for path, text in sources.items() if re.search(r'(printed\w*|claims)\.csv"|\bPRINTED\b', text)}
    assert readers == {"comparison.py", "page.py"}


def test_all_runs_every_paper_and_the_thesis_is_the_killer_study(tmp_path, monkeypatch):
    assert Path(thesis.CONFIG).name == "killer.yaml"
    monkeypatch.setattr(thesis, "CONFIG", SMALL_THESIS)
    monkeypatch.setattr(rais, "POSITIONS", 2)
    monkeypatch.setattr(novantara, "POSITIONS", 2)
    summary = experiments.reproduce("all", tmp_path, workers=1, quiet=True)
    assert "119 of the 139 cells" in summary
    assert "Claims checked, not cells matched" in summary

    rows = ledger.read_rows(tmp_path)
    assert [row[:4] for row in rows if row.table != "claim"] == [tuple(r.values()) for r in rows_of(comparison.PRINTED)]
    assert all(row.status == cell_status(row.printed, row.computed) for row in rows if row.table != "claim")
    assert all(row.note for row in rows if not row.computed)
    assert {row.paper for row in rows if row.table == "claim"} == {"thesis", "rais", "novantara"}
    for page in [tmp_path / "index.html", *(tmp_path / paper / "index.html" for paper in experiments.PAPERS)]:
        assert broken_links(page) == []

    written = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in written if tmp_path.name.encode() in path.read_bytes() or ".kept-" in str(path)] == []

    searches = harness.load(tmp_path / "thesis/run").positions.query("entrant == 'alphabeta-d3'")
    schemes = pd.read_csv(tmp_path / "thesis/killer_schemes.csv").set_index("depth")
    for scheme in ("weighted", "recent"):
        searcher = engine.Searcher(depth=3, killer=scheme)
        saving = 100 * (
            1 - sum(searcher.search(chess.Board(f)).nodes for f in searches["fen"]) / searches["nodes"].sum()
        )
        assert schemes.loc[3, f"{scheme}_saving_percent"] == pytest.approx(saving)


@pytest.mark.parametrize(
    ("printed", "computed", "status"),
    [("41.6", "41.60", "match"), ("41.6", "41.68", "differs"), ("0", "0", "match"), ("0", "", "not computed"),
     ("e7e5", "e7e5", "match"), ("e7e5", "e7e6", "differs")],
)  # fmt: skip
def test_a_cell_matches_only_if_it_is_equal(printed, computed, status):
    assert cell_status(printed, computed) == status


@pytest.mark.parametrize(
    ("relation", "bound", "value", "holds"),
    [(">", 0, Span(1, 2), True), (">", 0, Span(-1, 2), False), (">", 0, Span(float("nan"), 2), False),
     ("in", 15, Span(4, 40), True), ("in", 15, Span(2, 8), False), ("<", 5, 5.0, False), ("=", 0, 0, True)],
)  # fmt: skip
def test_a_claim_is_supported_only_if_its_relation_holds(relation, bound, value, holds):
    assert claim_status(relation, bound, Computed(value)) == ("claim supported" if holds else "claim not supported")


@pytest.mark.parametrize(
    ("file", "text", "out", "message"),
    [
        ("out", "", "out", "it is a file"),
        ("out", "", "out/below", "cannot write here"),
        ("alvaro", "", ".", "it is a file"),
        ("comparison.csv", "my,own,file\n", ".", "line 1: the columns"),
        ("comparison.csv", ",".join(Row._fields) + "\nalvaro,calls\n", ".", "line 2: this is not a row"),
    ],
)
def test_an_unusable_folder_is_refused_before_any_search(tmp_path, monkeypatch, file, text, out, message):
    monkeypatch.setattr(alvaro, "engine", None)
    (tmp_path / file).write_text(text)
    with pytest.raises(harness.InputError, match=message):
        experiments.reproduce("alvaro", tmp_path / out)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(file, text)]


def test_an_unknown_paper_gets_a_suggestion(tmp_path):
    with pytest.raises(harness.InputError, match="alvaro"):
        experiments.reproduce("alvero", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_importing_the_package_loads_no_heavy_library():
    done = python("-c", "import sys, experiments; print({'numba', 'pandas', 'matplotlib'} & set(sys.modules))")
    assert done.stdout.strip() == "set()"
