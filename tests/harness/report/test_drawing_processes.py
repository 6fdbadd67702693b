"""Other processes draw a large report's charts, which changes no file."""

import subprocess
import sys

import matplotlib as mpl

from harness.report import write_report
from tests.harness.report.runs import run
from tests.runs import ROOT, TEXT

UNGUARDED = """
import sys
import harness, matplotlib
from harness.report import write

print("started")
matplotlib.rcParams["font.family"] = "serif"
write._MANY_ENTRANTS, write.default_workers = 2, lambda: 2
write.write_report(harness.load(sys.argv[1]), language="id")
"""


def test_a_script_without_a_main_guard_gets_the_same_bytes_as_one_process_draws(tmp_path, drawing, monkeypatch):
    done = run(
        {"entrants": [{"depth": 1}, {"algorithm": "random"}], "matches": {"games": 2, "max_plies": 8}}, tmp_path / "run"
    )
    with mpl.rc_context({"font.family": "serif"}):
        write_report(done, tmp_path / "alone", language="id")
    (tmp_path / "script.py").write_text(UNGUARDED)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    script = subprocess.run([sys.executable, tmp_path / "script.py", done.folder], capture_output=True, **TEXT)
    assert (script.returncode, script.stdout.split(), script.stderr) == (0, ["started"], "")
    alone, pooled = (
        {path.name: path.read_bytes() for path in folder.glob("[!.]*") if path.suffix not in (".docx", ".xlsx")}
        for folder in (tmp_path / "alone", done.folder / "report")
    )
    assert alone == pooled and "cost_by_entrant.png" in alone
