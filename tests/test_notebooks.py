"""Every notebook runs from top to bottom in a real kernel, in an empty folder, on a small run."""

import os
import re
import shutil
import sys
import zipfile

import docx
import pytest

import harness
from tests.runs import ROOT, write_config

nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def execute(name, folder, overrides):
    """Run a notebook with other values after its `parameters` cell, and return all outputs."""
    notebook = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4)
    (at,) = (at for at, cell in enumerate(notebook.cells) if "parameters" in cell.metadata.get("tags", ()))
    notebook.cells.insert(at + 1, nbformat.v4.new_code_cell(f"WORKERS = 2; {overrides}"))
    return outputs_of(notebook, folder)


def outputs_of(notebook, folder):
    env = os.environ | {"PYTHONPATH": str(ROOT), "IPYTHONDIR": str(folder / "ipython")}
    client = nbclient.NotebookClient(
        notebook, timeout=600, startup_timeout=180, resources={"metadata": {"path": str(folder)}}
    )
    if os.name == "posix":  # The default, free TCP ports, can collide when several kernels start at once.
        client.km = client.create_kernel_manager()
        client.km.transport, client.km.ip = "ipc", "kernel"
    client.execute(env=env, cleanup_kc=True)
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def plots_in(outputs):
    return sum("image/png" in output.get("data", ()) for output in outputs)


def text_of(outputs):
    return "".join(output.get("text", "") + output.get("data", {}).get("text/plain", "") for output in outputs)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_killer_notebook_plays_its_games_with_two_workers_and_a_progress_bar(folder):
    outputs = execute("killer", folder, "CONFIG = 'quick'; FOLDER = Path('small')")
    run = harness.load(folder / "small")
    assert run.manifest["workers"] == 2
    assert len(run.games) == run.manifest["planned_games"]
    assert "games: 100%" in text_of(outputs)
    pairs = len(run.positions) // 2
    assert f"The same move in {pairs} of {pairs} pairs" in text_of(outputs)
    assert plots_in(outputs) == 4


def test_the_papers_notebook_makes_its_comparison(folder):
    outputs = execute("papers", folder, "PAPERS = ['alvaro']")
    assert "g3.t1.DP" in text_of(outputs)
    assert plots_in(outputs) == 2


def test_the_dataset_notebook_goes_from_self_play_to_a_model_that_beats_its_baseline(folder):
    outputs = execute("dataset", folder, "MOVES = 12_000; WORKERS = 1")
    baseline, _, model = map(float, re.findall(r"^[a-z ]+: (0\.\d{4})", text_of(outputs), re.MULTILINE))
    assert model < baseline and plots_in(outputs) == 1
    assert (folder / "results/self-play.parquet.md").exists()


COLAB = """
import shutil, types, sys
files = types.SimpleNamespace(
    upload=lambda: {shutil.copy("../laptop/project.zip", "upload.zip"): b""},
    download=lambda path: shutil.copy(path, "../laptop"),
)
sys.modules["google.colab"] = types.SimpleNamespace(files=files)
"""


@pytest.mark.skipif(os.name != "posix", reason="Colab runs Linux")
def test_in_colab_the_chapter_notebook_goes_from_an_upload_to_a_download(folder, monkeypatch):
    """`start.py` finds an environment whose Python is this one, and whose pip does nothing."""
    for name in ("laptop", "content", "venv/bin"):
        (folder / name).mkdir(parents=True)
    (folder / "venv/bin/python").write_text(f'#!/bin/sh\n[ "$2" = pip ] || exec "{sys.executable}" "$@"\n')
    (folder / "venv/bin/python").chmod(0o755)
    monkeypatch.setenv("PLYGROUND_VENV", str(folder / "venv"))
    monkeypatch.chdir(folder / "content")
    with zipfile.ZipFile(folder / "laptop/project.zip", "w") as project:
        for name in ("start.py", "pyproject.toml"):
            project.write(ROOT / name, f"plyground-main/{name}")

    settings = "LANGUAGE = 'id'; DEPTHS = [1, 2]; GAMES = 2; POSITIONS = 8"
    outputs = execute("chapter", folder / "content", settings + COLAB)
    tables = [output["data"]["text/markdown"] for output in outputs if "text/markdown" in output.get("data", ())]
    assert len(tables) == 3 and all("mtdf" in table for table in tables)
    assert plots_in(outputs) == 4
    assert docx.Document(folder / "laptop/report.docx").core_properties.language == "id"
    shutil.unpack_archive(folder / "laptop/study.zip", folder / "laptop")
    assert len(harness.load(folder / "laptop/study").positions) == 3 * 2 * 8
    assert (folder / "laptop/study/study.yaml").exists()


def test_a_cell_can_start_a_run_as_a_command_and_with_the_run_magic(folder):
    write_config(folder, {"entrants": [{"depth": [1, 2]}], "matches": {"games": 2, "max_plies": 6}})
    cells = [
        f'!"{sys.executable}" -m harness run test.yaml --out shell --workers 1',
        "%run -m harness run test.yaml --out magic --workers 1 --no-report",
    ]
    outputs = outputs_of(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells))), folder)
    assert [len(harness.load(folder / name).games) for name in ("shell", "magic")] == [2, 2]
    assert (folder / "shell/report/index.html").exists() and "Traceback" not in text_of(outputs)


def test_notebooks_are_valid_hold_no_outputs_and_say_how_to_start():
    assert [path.stem for path in NOTEBOOKS] == ["chapter", "dataset", "killer", "papers"]
    for path in NOTEBOOKS:
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
        assert "python start.py notebook" in notebook.cells[0].source
