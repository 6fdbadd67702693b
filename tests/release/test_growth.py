"""Add the technique of docs/development.md to a copy of the source, and use that engine on new runs and old ones.

The copy also gets an extension, which the page does not show, and a change to one released technique.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap

import pytest
from filelock import FileLock

import harness
from tests.boards import NAMED
from tests.release.test_runs import GROWING, STUDY
from tests.runs import ROOT, cli, contents, rows, write_config

RECAPTURE = "(state.options.razoring and (move >> 6 ^ node.last_move >> 6) & 63 == 56)"


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert text.count(old) == 1, (path, old)
    path.write_text(text.replace(old, new), "utf-8")


def grow(tree):
    for package in ("engine", "harness", "experiments", "configs"):
        shutil.copytree(ROOT / package, tree / package, ignore=shutil.ignore_patterns("__pycache__"))
    page = (ROOT / "docs" / "development.md").read_text("utf-8")
    option, counter, logic = map(textwrap.dedent, re.findall(r"```python\n(.*?) *```", page, re.DOTALL))
    options, search = tree / "engine" / "options", tree / "engine" / "core" / "search"
    edit(options / "declared.py", "\n\nOPTIONS:", f"    {option}\n\nOPTIONS:")
    edit(options / "counters.py", "\n\nCOUNTERS =", f"    {counter}\n\nCOUNTERS =")
    (search / "razoring.py").write_text(logic)
    edit(search / "negamax.py", "\n\n@compiled", "from engine.core.search.razoring import razor\n\n\n@compiled")
    edit(search / "negamax.py", "    # Step 1.", f"    {re.search(r'`(depth -= .*?)`', page)[1]}\n    # Step 1.")
    edit(search / "negamax.py", "plies = depth - 1 +", f"plies = depth - 1 + {RECAPTURE} +")
    edit(search / "killers.py", "_FOR_ALL_PLIES = 2, 5", "_FOR_ALL_PLIES = 2, 4")


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    """One copy for all of pytest's workers, so that it is compiled once."""
    base = tmp_path_factory.getbasetemp()
    tree = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "grown"
    with FileLock(f"{tree}.lock"):
        if not tree.exists():
            grow(tree)
            cold = cli("bench", **there(tree))
            (tree / "cold.txt").write_text(cold.stderr + cold.stdout, "utf-8")
    return tree


def there(tree):
    """How to start a process in the copy. Its engine goes when the copy does, and is one build, to save time."""
    return {"cwd": tree, "env": os.environ | {"PLYGROUND_CACHE": str(tree / "cache"), "PLYGROUND_BUILD": "full"}}


def in_tree(tree, script):
    done = subprocess.run([sys.executable, "-c", script], **there(tree), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_cold_cache_compiles_once_and_then_serves_every_option(grown):
    def cached():
        return {path: path.stat().st_mtime_ns for path in (grown / "cache").rglob("*.nb?")}

    before, cold, warm = cached(), (grown / "cold.txt").read_text("utf-8"), cli("bench", **there(grown))
    assert (cold.count("Compiling"), warm.stderr) == (1, "")
    assert cold.split()[-1] == warm.stdout.split()[-1]
    assert cached() == before != {}


def test_the_grown_search_equals_the_reference_given_the_same_rules(grown):
    script = f"""
import pickle, chess, engine, harness
from engine.reference import ReferenceSearch
from engine.evaluations.score import static_score

class Twin(ReferenceSearch):
    implements = ("razoring",)

    def negamax(self, board, depth, ply, alpha, beta):
        depth += ply > 1 and board.move_stack[-1].to_square == board.move_stack[-2].to_square
        if ply > 0 and depth == 2 and static_score(board, self.options.evaluation) + 300 <= alpha:
            self.counts["razored"] += 1
            depth -= 1
        return super().negamax(board, depth, ply, alpha, beta)

for fen, depth in {[(NAMED["italian"], 3), (NAMED["promotions"], 4), (NAMED["rook-ending"], 4)]}:
    options = dict(depth=depth, razoring=True, killer="recent", history=True)
    found = engine.Searcher(**options).search(chess.Board(fen))
    expected = Twin(engine.Options.parse(options)).search(chess.Board(fen))
    assert (found[:11], found.razored) == (expected[:11], expected.razored), (found, expected)
    assert found._fields[-1] == "razored" and pickle.loads(pickle.dumps(found)) == found
    print(found.razored)
assert (harness.Reply(None).razored, harness.Reply(None, razored=2).razored) == (None, 2)
"""
    assert sum(map(int, in_tree(grown, script).split())) > 0


def test_the_new_option_and_counter_reach_names_files_the_report_and_uci(grown, tmp_path):
    config = {
        "entrants": [{"depth": 4, "razoring": ["off", "on"]}],
        "matches": {"games": 2, "max_plies": 30},
        "positions": {"fens": [NAMED["kiwipete"]]},
    }
    out = tmp_path / "out"
    done = cli("run", write_config(tmp_path, config), "--out", out, **there(grown))
    assert done.returncode == 0, done.stderr
    assert [(row["entrant"], row["razoring"]) for row in rows(out, "entrants.csv")] == [
        ("alphabeta-d4", "False"),
        ("alphabeta+razoring-d4", "True"),
    ]
    for name in ("moves.csv", "positions.csv"):
        assert {row["entrant"] for row in rows(out, name) if int(row["razored"])} == {"alphabeta+razoring-d4"}
    assert [row["option"] for row in rows(out, "report/like_for_like.csv")] == ["razoring"]
    means = [row["mean_razored"] for row in rows(out, "report/tree_shape.csv")]
    assert means == sorted(row["razored"] for row in rows(out, "positions.csv"))
    assert "option name Razoring type check default false" in cli("uci", input="uci\n", **there(grown)).stdout
    config["entrants"] = [{"algorithm": "minimax", "razoring": True}]
    assert "razoring means nothing for minimax" in cli("check", write_config(tmp_path, config), **there(grown)).stderr


def test_a_released_run_loads_reports_and_resumes_after_growth(grown, tmp_path):
    out = shutil.copytree(STUDY / "unfinished", tmp_path / "out")
    done = cli("run", STUDY / "study.yaml", "--out", out, **there(grown))
    assert done.returncode == 0, done.stderr
    assert "they lack clock_ms and 35 more" in done.stderr
    assert contents(out) == contents(STUDY / "finished")
    for name in GROWING:
        assert (out / name).read_bytes().startswith((STUDY / "unfinished" / name).read_bytes())
    script = f"""
import harness
run = harness.load({str(out)!r})
print(run.moves["razored"].dtype, run.moves["razored"].count(), run.positions["razored"].count())
print(run.entrants["razoring"].tolist())
"""
    assert in_tree(grown, script) == "Int64 0 0\n[False, False, False, <NA>]\n"


@pytest.mark.parametrize("from_release_1", [False, True])
def test_only_a_run_whose_own_entrant_searches_differently_is_refused(grown, tmp_path, from_release_1):
    for scheme, status in (("recent", 0), ("shared", 2)):
        entrant = {"killer": scheme, "repetition": "second"}
        config, out = {"entrants": [entrant], "positions": {"fens": [NAMED["start"]]}}, tmp_path / scheme
        manifest = harness.run(config, out, quiet=True, report=False).manifest
        if from_release_1:
            del manifest["fingerprints"]
            manifest["search_signature"] = "466890-235e5840"
            (out / "manifest.json").write_text(json.dumps(manifest))
        done = cli("run", write_config(tmp_path, config), "--out", out, "--no-report", **there(grown))
        assert done.returncode == status, done.stderr
    assert "searches differently (alphabeta with killer: shared)" in done.stderr


def test_a_run_goes_on_after_the_trial_is_taken_out_again(grown, tmp_path):
    out = tmp_path / "out"
    assert cli("run", STUDY / "study.yaml", "--out", out, "--no-report", **there(grown)).returncode == 0
    lines = (out / "positions.csv").read_bytes().splitlines(keepends=True)
    (out / "positions.csv").write_bytes(b"".join(lines[:-4]))
    harness.run(STUDY / "study.yaml", out, quiet=True, report=False)
    assert [row["razored"] for row in rows(out, "positions.csv")] == ["0"] * 20 + [""] * 4
