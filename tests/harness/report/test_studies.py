"""Twelve studies that students and authors do: what each chapter says, against plain sums over the run's files."""

import math
import re
import shutil
from collections import Counter
from itertools import groupby

import docx
import pytest
import yaml
from scipy.stats import binomtest

import harness
from engine.options import LATER_COUNTERS, OPTIONS
from engine.options.kinds import Constant
from harness.report.analysis.study import study_of
from harness.report.contents import page_of
from harness.report.exhibits import vocabulary
from harness.report.exhibits.page import Page, fact_of
from harness.report.exhibits.table import Table
from harness.report.render.word import write_word
from harness.version import CITATION
from tests.harness.report.runs import items_of, run, values
from tests.harness.running.test_judge import inline_judging, judge_in
from tests.runs import ROOT, mock, rows

CONFIGS = ROOT / "configs"
POSITIONS = {"positions": {"file": CONFIGS / "middlegames.epd", "sample": 40}}
SOUND = {"quiescence": "on", "captures": "on"}
ADVICE = r"\b(Cite|config\b|[Ww]rite '|[Aa]dd '|[Uu]se (fewer|depth|nodes)|--\w+)"


class Chapter:
    def __init__(self, config, folder):
        with inline_judging():
            self.folder, self.page = folder, page_of(study_of(run(config, folder)))
        self.findings, self.method, self.conclusion = (
            [fact_of(own) for own in items_of(self.page, topic) if fact_of(own)]
            for topic in ("finding", "method", "conclusion")
        )
        self.opening, self.methods, self.answer = map(" ".join, (self.findings, self.method, self.conclusion))
        self.tables = {own.id: own for part in self.page.sections for own in part.items if isinstance(own, Table)}
        self.check_what_holds_for_all()

    def check_what_holds_for_all(self):
        texts = list(map(fact_of, self.page.warnings))
        for item in (own for section in self.page.sections for own in section.items if not hasattr(own, "__html__")):
            texts += [fact_of(item)] if isinstance(item, str) else [item.title, item.reading, getattr(item, "note", "")]
        assert [own for own in texts if re.search(rf"{ADVICE}|\b(nan|inf|None)\b|-[\d,.]+% (less|fewer)", own)] == []
        headings = [column.in_group(column.title) for own in self.tables.values() for column in own.columns]
        assert [own for own in headings if "_" in own] == []
        assert all(any(cells) for own in self.tables.values() for cells in zip(*own.cells(), strict=True))
        assert self.conclusion and "The plyground project" in self.methods

    def factor(self, base, variant, column="nodes"):
        return sum(values(self.folder, "positions.csv", variant, column)) / sum(
            values(self.folder, "positions.csv", base, column)
        )

    def fewer(self, base, variant):
        return f"searches {100 * (1 - self.factor(base, variant)):.1f}% fewer nodes"

    def record(self, base, variant):
        """The variant's, in words, and its Elo."""
        scores = Counter(
            abs(float(game["white_score"]) - (game["black"] == variant))
            for game in rows(self.folder, "games.csv")
            if {game["white"], game["black"]} == {base, variant}
        )
        share = (scores[1] + scores[0.5] / 2) / scores.total()
        elo = 400 * math.log10(share / (1 - share)) if 0 < share < 1 else math.nan
        return f"won {scores[1]}, drew {scores[0.5]} and lost {scores[0]}.", f"is {elo:+.0f} (95% interval"


def test_algorithms_by_nodes_time_and_memory(tmp_path):
    entrants = [{"algorithm": ["alphabeta", "pvs", "mtdf"], "depth": [3, 4]}]
    chapter = Chapter({"entrants": entrants, "matches": {"games": 5, "max_plies": 30}, **POSITIONS}, tmp_path)
    pvs, mtdf, depth = chapter.findings
    assert "NegaScout" in pvs and "uses the same memory" in pvs and "alone" not in pvs
    assert f"no clear difference in total nodes (a factor of {chapter.factor('alphabeta-d4', 'pvs-d4'):.3f}, " in pvs
    assert mtdf.startswith("mtdf uses MTD(f)") and chapter.fewer("alphabeta-d4", "mtdf-d4") in mtdf
    assert f"uses {chapter.factor('alphabeta-d4', 'mtdf-d4', 'memory_bytes'):.2f} times as much memory" in mtdf
    assert "mtdf has a transposition table of 16 MB and alphabeta has not" in mtdf
    assert "the same score in every position" in mtdf and "Elo" not in pvs + mtdf
    assert depth.startswith("alphabeta-d4, at depth 4, is compared with alphabeta-d3")
    assert (
        "The lowest in memory is any of alphabeta and pvs, as they are equal." in chapter.answer
        and "strongest" not in chapter.conclusion[0]
    )
    assert not re.match(r"\S+ is the strongest", chapter.tables["results"].reading)
    lone = sum(size == 1 for size in Counter(game["pair_id"] for game in rows(tmp_path, "games.csv")).values())
    assert lone and f"and {lone} had no return game" in chapter.methods
    assert "pairings" not in chapter.tables and "pairings" in chapter.page.tables()
    memory = chapter.tables["memory_by_entrant"].data.set_index("entrant").loc["mtdf-d4"]
    used = values(tmp_path, "positions.csv", "mtdf-d4", "memory_bytes")
    assert (memory["mean_memory_kb"], memory["greatest_memory_kb"]) == pytest.approx(
        (sum(used) / 40e3, max(used) / 1e3)
    )
    assert "memory_by_depth" in [chart.id for chart in chapter.page.charts()]


def test_killers_at_several_depths(tmp_path):
    chapter = Chapter({"entrants": [{"killer": ["off", "on"], "depth": [2, 3, 4]}], **POSITIONS}, tmp_path)
    savings = {depth: chapter.fewer(f"alphabeta-d{depth}", f"alphabeta+killer-d{depth}") for depth in (2, 3, 4)}
    assert f"at depth 4. On the same 40 test positions, alphabeta+killer {savings[4]} (95% interval" in chapter.opening
    assert f"at depth 3, alphabeta+killer, against alphabeta, {savings[3]}" in chapter.opening
    assert chapter.answer.startswith(f"At depth 4, alphabeta+killer, against alphabeta, {savings[4]}")
    ply = chapter.factor("alphabeta-d2", "alphabeta-d4") ** 0.5
    assert f"each further ply multiplies the nodes by {ply:.1f}." in chapter.opening
    assert (
        "alphabeta+killer is alphabeta with killer moves" in chapter.methods and "depth 2, 3 and 4" in chapter.methods
    )


def test_two_evaluations_of_one_s_own_are_judged_by_their_games(tmp_path):
    shutil.copy(CONFIGS / "own_evaluation.py", tmp_path / "rich.py")
    (tmp_path / "poor.py").write_text(
        "from engine.plugins import popcount\ndef evaluate(node):\n"
        "    return popcount(node.occupied_co[node.turn]) * 2 - popcount(node.occupied)\n"
    )
    entrants = [
        {"name": name, "depth": 2, "evaluation": "none", "plugin": tmp_path / f"{name}.py"} for name in ("poor", "rich")
    ]
    chapter = Chapter({"entrants": entrants, "matches": {"games": 20}, **POSITIONS}, tmp_path / "run")
    (found,), (record, _) = chapter.findings, chapter.record("poor", "rich")
    assert found.index(record) < found.index("So rich is stronger than poor.") < found.index("On the same 40")
    assert chapter.answer.startswith("At depth 2, rich is stronger than poor")
    assert "poor.py (the whole evaluation)" in chapter.methods and "standard" not in chapter.methods
    assert "plugins" not in chapter.tables


def test_one_plug_in_in_every_entrant(tmp_path):
    entrant = {"depth": 3, "plugin": CONFIGS / "passed_pawns.py", "params": {"percent": 150}, "captures": ["off", "on"]}
    chapter = Chapter({"entrants": [entrant], "matches": {"games": 6, "max_plies": 20}}, tmp_path)
    assert (
        "“standard” and the plug-in configs/passed_pawns.py (a term that is added to the evaluation; percent = 150)"
        in chapter.methods
    )
    assert "where the two met different positions" in chapter.opening and "compared by cost" in chapter.opening
    assert "plugins" not in chapter.tables and "no return game" not in chapter.methods


def test_depths(tmp_path):
    config = {"entrants": [{"depth": [1, 2, 3]}], "matches": {"pairing": "round_robin", "games": 30}, **POSITIONS}
    chapter = Chapter(config, tmp_path)
    for found, low, high in zip(chapter.findings, (1, 2, 1), (2, 3, 3), strict=True):
        base, variant = f"alphabeta-d{low}", f"alphabeta-d{high}"
        assert chapter.record(base, variant)[0] in found and f"So {variant} is stronger than {base}." in found
        assert f"searches {chapter.factor(base, variant):.3g} times as many nodes" in found
    assert chapter.answer.endswith("The strongest is alphabeta-d3.")


def test_table_sizes(tmp_path):
    entrant = {"name": "tt", "algorithm": "minimax", "depth": 5, "table": "on", "table_mb": [1, 4, 16]}
    chapter = Chapter({"entrants": [entrant], "positions": POSITIONS["positions"] | {"sample": 3}}, tmp_path)
    assert [own.split(" is ")[0] for own in chapter.findings] == ["tt+1mb", "tt+4mb"]
    assert "a transposition table of 1 MB in place of a transposition table of 16 MB" in chapter.findings[0]
    assert "The lowest in nodes cannot be told from these data." in chapter.answer


def test_mcts_against_alpha_beta_on_one_budget(tmp_path):
    entrants = [{"algorithm": ["alphabeta", "mcts"], "nodes": 1000}]
    config = {"entrants": entrants, "matches": {"games": 12}, "positions": {"file": CONFIGS / "tactics.epd"}}
    chapter = Chapter(config, tmp_path)
    (found,), names = chapter.findings, ("alphabeta-n1000", "mcts-n1000")
    by_id = sorted(rows(tmp_path, "positions.csv"), key=lambda row: (row["position_id"], row["entrant"]))
    solved = Counter("".join(row["solved"] for row in own) for _, own in groupby(by_id, lambda row: row["position_id"]))
    assert f"mcts solves {solved['01'] + solved['11']} and alphabeta solves {solved['10'] + solved['11']}." in found
    is_clear = binomtest(solved["01"], solved["01"] + solved["10"]).pvalue < 0.05
    assert ("the test positions do not show whether" in found) != is_clear
    assert chapter.record(*names)[0] in found and "nodes (" not in found and "mean depth" not in found
    assert "times as much memory" in found and "alone" not in found
    assert "Monte Carlo tree search (MCTS)" in chapter.methods and "an exploration constant of 0.15" in chapter.methods


def test_a_plug_in_that_orders_moves(tmp_path):
    chapter = Chapter(
        {"entrants": [{"depth": 4, "plugin": ["off", CONFIGS / "checks_first.py"]}], **POSITIONS}, tmp_path
    )
    assert chapter.fewer(*(row["entrant"] for row in rows(tmp_path, "entrants.csv"))) in chapter.opening
    assert "checks_first.py (move ordering; safe_only = 1)" in chapter.methods and "plugins" in chapter.tables
    assert chapter.answer.endswith("They find the same scores.")


def test_a_sweep_of_many_values(tmp_path):
    knights = [0, 100, 200, 300, 400, 500, 700, 900]
    entrants = [{"name": "base", "depth": 1, **SOUND}]
    entrants += [{"name": "try", "depth": 1, **SOUND, "sweep": {"evaluation.pieces.knight": knights}}]
    chapter = Chapter({"entrants": entrants, "matches": {"pairing": "gauntlet", "games": 20}}, tmp_path)
    elos = chapter.tables["sweep_evaluation_pieces_knight"].data.set_index("entrant")["elo"]
    count, best, worst = chapter.findings
    assert count.startswith("Of 8 comparisons") and "knight = 0" in worst and "So base is stronger" in worst
    assert all(words in best for words in chapter.record("base", elos.idxmax()))
    leaders = re.search("The strongest is (.*): the data do not separate them", chapter.answer)[1]
    assert "base" in leaders and "knight=300" in leaders and "knight=0" not in leaders
    assert all(f"knight = {value}" in chapter.methods for value in knights)


def test_a_sweep_of_a_preset_s_constant(tmp_path):
    entrants = [{"preset": "modern", "nodes": 300, "table_mb": 1, "sweep": {"futility_margin": [90, 400]}}]
    positions = {"file": CONFIGS / "endings.epd", "sample": 20}
    (found,) = Chapter({"entrants": entrants, "matches": {"games": 2}, "positions": positions}, tmp_path).findings
    assert found.startswith("One entrant has futility_margin = 400, and the other has futility_margin = 90. They are")
    assert "+futility_margin=90," in found and "memory" not in found


def test_outside_engines(tmp_path):
    entrants = [{"preset": "modern", "nodes": 500, "table_mb": 1}, {"algorithm": "random"}]
    entrants += [{"name": "guest", "uci": mock("good"), "depth": 2, "options": {"Hash": 8}}]
    chapter = Chapter({"entrants": entrants, "matches": {"pairing": "round_robin", "games": 12}}, tmp_path)
    for found, name in zip(chapter.findings, ("guest", "random"), strict=True):
        assert "won 0, drew 0 and lost 12." in chapter.record("modern+1mb-n500", name)[0]
        assert f"So modern+1mb-n500 is stronger than {name}." in found and "nodes (" not in found
    assert "guest uses the UCI engine Mock 1.0 and the option Hash = 8. It is run at depth 2." in chapter.method
    techniques = "null-move pruning", "late move reductions", "aspiration windows", "“tuned”", "at 500 nodes"
    assert all(own in chapter.methods for own in techniques)


def test_pruning_is_judged_by_the_loss_of_its_moves(tmp_path):
    entrants = [
        {"name": "full", "depth": 3, "lmr": "on", "killer": ["off", "on"]},
        {"name": "shallow", "depth": 1, **SOUND},
    ]
    positions = POSITIONS["positions"] | {"judge": judge_in(tmp_path)}
    chapter = Chapter({"entrants": entrants, "positions": positions}, tmp_path / "run")
    lost = {name: sum(values(chapter.folder, "positions.csv", name, "loss_cp")) / 40 for name in ("full-d3", "shallow")}
    killer, shallow = chapter.findings
    assert "By the judge's scores" in killer and "same score" not in killer  # Beside reductions, order matters.
    assert f"by {lost['shallow'] - lost['full-d3']:+.1f} centipawns" in shallow
    assert "differ in several ways" in shallow and "The judge is" in chapter.methods


def test_a_sequential_test_of_a_costly_change(tmp_path):
    config = {"entrants": [{"depth": 1, "quiescence": ["on", "off"]}], "matches": {"games": 200, "sprt": {"elo1": 80}}}
    chapter = Chapter(config, tmp_path)
    assert chapter.record("alphabeta-d1", "alphabeta+qs-d1")[0] in chapter.opening
    assert "accepts H1" in chapter.opening and "accepts H1" in chapter.answer
    assert re.search(r"takes [\d.]+ times as long", chapter.opening)
    assert "Saving %" not in [column.title for column in chapter.tables["match_savings"].columns]


def test_entrants_under_a_clock_are_judged_by_their_games(tmp_path):
    entrants = [{"name": "a", "tc": "1000+1", "depth": 1}, {"name": "b", "tc": "1000+1", "depth": 1, "captures": "on"}]
    chapter = Chapter({"entrants": entrants, "matches": {"games": 4, "max_plies": 10}}, tmp_path)
    assert chapter.record("a", "b")[0] in chapter.opening and "same score" not in chapter.opening + chapter.answer


def test_one_s_own_evaluation_is_one_difference_from_a_built_in_one(tmp_path):
    entrants = [{"name": "mine", "depth": 1, "evaluation": "none", "plugin": CONFIGS / "own_evaluation.py"}]
    entrants += [{"name": "theirs", "depth": 1, "evaluation": "material"}]
    chapter = Chapter({"entrants": entrants, "matches": {"games": 4, "max_plies": 10}}, tmp_path)
    assert chapter.opening.startswith("mine is theirs with the plug-in") and "alone" not in chapter.opening


def test_every_option_and_counter_has_words():
    worded = {key for key, option in OPTIONS.items() if not isinstance(option, Constant)}
    assert worded <= vocabulary.NAMES.keys() and vocabulary.COUNTERS.keys() == set(LATER_COUNTERS)


def test_the_method_cites_what_the_citation_file_says():
    cited = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    assert CITATION.startswith(f"{cited['authors'][0]['name']}, “{cited['title']}”")


def test_the_word_file_has_no_advice_keeps_things_together_and_shares_no_bookmark(folder, tmp_path):
    whole = page_of(study_of(harness.load(folder)))
    for section in whole.sections:
        section.items = [own for own in section.items if isinstance(own, str | Table)]
    page, bookmarks = Page(whole.title, whole.subtitle, whole.sections), []
    for name in "ab":
        write_word(tmp_path / name, page, {})
        document = docx.Document(str(tmp_path / name))
        bookmarks.append(set(document.element.xpath("//w:bookmarkStart/@w:name")))
    assert bookmarks[0] and not bookmarks[0] & bookmarks[1]
    assert "Cite nodes" in (folder / "report" / "index.html").read_text("utf-8")
    assert [own.text for own in document.paragraphs if re.search(ADVICE, own.text)] == []
    introductions = [own for own in document.paragraphs if "See Table" in own.text]
    assert introductions and all(own.paragraph_format.keep_with_next for own in introductions)
    intervals = [
        cell.text for table in document.tables for row in table.rows[2:] for cell in row.cells if "[" in cell.text
    ]
    assert intervals and not any(re.search("[ \n]", own) for own in intervals)
    headings = [own.text for own in document.paragraphs if own.style.name == "Heading 1"]
    assert headings[:2] == ["Findings", "Method"] and headings[-2:] == ["Conclusion", "Appendix: Games"]
