"""Every catalogue is whole, no word of a report goes round the catalogues, and the data files know no language."""

import gettext
import re
import shutil
import string

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po
from matplotlib.text import Text

import harness
from engine.options import COUNTERS, OPTIONS
from harness import languages
from harness.cli import main
from harness.figures.chart import Chart
from harness.languages import Language, counted, speaking, tr, tr_n
from harness.report import compare_runs, write_report
from harness.report.analysis.joint_study import JointStudy
from harness.report.analysis.pooled_runs import Pool
from harness.report.analysis.study import RunStudy
from harness.report.contents import page_of
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.table import Table
from harness.report.topics.method import CITATION
from tests.harness.report.runs import run
from tests.harness.running.test_judge import inline_judging, judge_in
from tests.runs import ROOT, write_config

SMALL = {
    "entrants": [{"depth": [1, 2], "killer": ["off", "on"]}],
    "matches": {"games": 8, "max_plies": 12},
    "positions": {"from": "matches", "sample": 16},
}


@pytest.fixture(scope="module")
def messages():
    kinds, marks = [("**.py", "python"), ("**.js", "javascript")], {"tr": None, "tr_n": (1, 2), "later": None}
    found = {own[2] for own in extract_from_dir(ROOT / "harness", kinds, keywords=marks)}
    for page in (ROOT / "harness").rglob("*.html"):
        found.update(re.findall(r'tr\("([^"]+)"\)', page.read_text("utf-8")))
    return found


def fields(message):
    """Of all its forms, if it has a plural."""
    message = "".join(message)
    return sorted({part[1:] for part in string.Formatter().parse(message) if part[1]})


@pytest.mark.parametrize("code", languages.codes()[1:])
def test_a_catalogue_has_every_message_and_no_other_with_the_same_fields(messages, code):
    with (languages.FOLDER / f"{code}.po").open("rb") as file:
        catalogue = {own.id: own.string for own in read_po(file) if own.id}
    assert len(messages) > 400
    assert (messages - catalogue.keys(), catalogue.keys() - messages) == (set(), set())
    assert [english for english, own in catalogue.items() if fields(english) != fields(own)] == []


def test_numbers_take_the_language_s_signs_but_names_do_not():
    with speaking("id"):
        assert (count(7740), significant(0.01234), fixed(1)(-1234.56)) == ("7.740", "0,0123", "-1.234,6")
        assert tr("{n:,} of {total:,} by {name}", n=1000, total=2000, name="sf-1.5") == "1.000 dari 2.000 oleh sf-1.5"
    assert (count(7740), count(-0.2), fixed(1)(-0.04)) == ("7,740", "0", "0.0")


def test_a_count_gets_the_form_that_goes_with_it():
    forms = "{n:,} game was lost by forfeit.", "{n:,} games were lost by forfeit."
    assert [tr_n(*forms, n) for n in (1, 1200)] == ["1 game was lost by forfeit.", "1,200 games were lost by forfeit."]
    with speaking("id"):
        assert tr_n(*forms, 1200) == "Sebanyak 1.200 pertandingan kalah karena diskualifikasi."
        assert [counted(1, "game"), counted(1200, "game")] == ["1 game", "1,200 games"]
    assert counted(0, "search", "searches") == "0 searches"


@pytest.mark.parametrize("code", ["pt-BR", "pt_BR"])
def test_a_catalogue_may_name_a_region_and_its_fuzzy_entries_are_left_out(code, tmp_path, monkeypatch, request):
    entries = 'msgid "depth {n}"\nmsgstr "profundidade {n}"\n\n#, fuzzy\nmsgid "Games"\nmsgstr "Nomes"\n'
    (tmp_path / f"{code}.po").write_text(entries, "utf-8")
    monkeypatch.setattr(languages, "FOLDER", tmp_path)
    request.addfinalizer(languages.language.cache_clear)
    with speaking(code.lower()):
        assert (tr("depth {n}", n=3), tr("Games"), fixed(1)(1234.5)) == ("profundidade 3", "Games", "1.234,5")
        assert languages.spoken().code == "pt-BR"


class Mute(gettext.NullTranslations):
    """Only the fields of a message are left."""

    def __init__(self, messages):
        super().__init__()
        self.known = messages

    def gettext(self, message):
        return self.silenced(message) if message in self.known else message

    def silenced(self, message):
        return " ".join(f"{{{name}:{spec}}}" for name, spec, _ in fields(message)) or "§"

    def ngettext(self, singular, plural, n):
        return self.silenced(singular) if (singular, plural) in self.known else singular


def words_of(page):
    yield from (page.subtitle, *page.warnings)
    for section in page.sections:
        yield section.title
        for item in section.items:
            if isinstance(item, Table):
                yield from (
                    item.title,
                    item.reading,
                    item.note,
                    *(column.in_group(column.title) for column in item.columns),
                )
                yield from (cell for row in item.cells() for cell in row)
            elif isinstance(item, Chart):
                item.figure.set_layout_engine("none")
                ticks = (axis.get_majorticklabels() for axes in item.figure.axes for axis in (axes.xaxis, axes.yaxis))
                texts = [*(text for own in ticks for text in own), *item.figure.findobj(Text)]
                yield from (item.title, item.reading, *(text.get_text() for text in texts))
            elif not hasattr(item, "__html__"):
                yield item


def test_in_a_language_without_letters_only_names_are_left(messages, tmp_path, monkeypatch):
    shutil.copy(ROOT / "configs" / "textbook_killers.py", tmp_path / "idea.py")
    modern = {"preset": "modern", "nodes": 200, "table_mb": 1}
    entrants = [{"depth": 2, "killer": ["off", "on"], "base_order": ["standard", "reversed"]}]
    entrants += [
        {"depth": 2, "plugin": str(tmp_path / "idea.py")},
        modern | {"lmr": ["on", "off"], "iir": ["off", "on"]},
    ]
    entrants += [{"depth": 1, "tc": "60+1", "sweep": {"evaluation.pieces.knight": [280, 320]}}]
    positions = {"from": "matches", "sample": 8, "judge": judge_in(tmp_path)}
    ladder = [{"depth": 2}, {"depth": 2, "captures": "on"}, {"depth": 2, "captures": "on", "history": "on"}]
    with inline_judging():
        runs = [
            run(
                {"entrants": entrants, "matches": {"games": 6, "max_plies": 6}, "positions": positions}, tmp_path / "1"
            ),
            run({"entrants": [{"depth": [1, 2]}], "matches": {"games": 8, "max_plies": 6, "sprt": {}}}, tmp_path / "2"),
            run(SMALL | {"entrants": ladder}, tmp_path / "3"),
        ]
    monkeypatch.setattr(languages, "language", lambda code: Language(code, Mute(messages), str.maketrans(".,", "‹›")))
    with speaking("en"):
        pages = [page_of(RunStudy(own)) for own in runs]
        pages.append(page_of(JointStudy(Pool(runs))))
        text = "\n".join(own for page in pages for own in words_of(page))
    names = [str(own.manifest[key]) for own in runs for key in ("cpu", "system")] + [runs[0].games["host"][0]]
    names += [f"{name} {version}" for name, version in runs[0].manifest["versions"].items()]
    names += [
        CITATION.format(version=harness.__version__),
        "ending pieces knight",
        "found",
        str(tmp_path),
        "evaluation.pieces.knight",
        "plugin_found",
        *judge_in(tmp_path)["uci"],
    ]
    names += [runs[0].manifest["search_signature"], *runs[0].manifest.get("id_names", {}).values()]
    for name in sorted(names, key=len, reverse=True):
        text = text.replace(name, "")
    spelled = " ".join(name for own in runs for name in (own.name, *own.entrant_names)) + " ".join(
        [*OPTIONS, *COUNTERS]
    )
    spelled += " Elo nElo LOS LLR CPU ms tc on off weighted standard reversed mvv_lva deep tuned move game"
    left = set(re.findall("[A-Za-z]{2,}", text)) - set(re.findall("[A-Za-z]+", spelled))
    assert not left, [line for line in text.splitlines() if left & set(re.findall("[A-Za-z]+", line))]
    assert re.findall(r".*\d[.,]\d.*", text) == [] and "‹" in text


def test_the_language_changes_every_format_but_csv_and_never_the_run(tmp_path):
    folder, report = tmp_path / "run", tmp_path / "run" / "report"

    def files(pattern):
        return {path.name: path.read_bytes() for path in report.glob(pattern)}

    assert main(["run", str(write_config(tmp_path, SMALL)), "--out", str(folder), "--workers", "1"]) == 0
    data, english, moves = files("*.csv"), files("*.md") | files("*.tex"), (folder / "moves.csv").read_bytes()
    config = write_config(tmp_path, SMALL | {"report": {"language": "id"}})
    assert main(["run", str(config), "--out", str(folder), "--no-report"]) == main(["report", str(folder)]) == 0
    assert (files("*.csv"), (folder / "moves.csv").read_bytes()) == (data, moves)
    assert not english.items() & (files("*.md") | files("*.tex")).items()
    assert re.search(
        r"\| +Kedalaman \|.*Simpul.*\| +\d+,\d \[-?\d+,\d; \d+,\d\] \|",
        files("*.md")["like_for_like.md"].decode(),
        re.S,
    )
    assert rb"\renewcommand{\tablename}{Tabel}" in files("*.tex")["summary.tex"]
    assert b'<html lang="id">' in (report / "index.html").read_bytes()
    assert harness.plots.nodes_by_depth(harness.load(folder)).axes[0].get_xlabel() == "Kedalaman (ply)"
    assert "posisi uji" in compare_runs([folder, shutil.copytree(folder, tmp_path / "copy")], tmp_path / "both")
    assert "test positions" in write_report(harness.load(folder), language="EN")
    assert files("*.md").items() <= english.items()


@pytest.mark.parametrize(
    ("given", "message"),
    [({"report": {"language": "indonesian"}}, "codes en, id"), ({"language": "id"}, "belongs under report")],
)
def test_a_wrong_language_is_refused_before_the_run(tmp_path, given, message):
    with pytest.raises(harness.InputError, match=message):
        run(SMALL | given, tmp_path / "run")
    assert not (tmp_path / "run").exists()
