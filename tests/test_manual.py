"""The guide does what it says, and the manual's links lead somewhere. docs/development.md explains the blocks."""

import re
import runpy
import shlex
import subprocess
import sys

import pytest

from harness.cli import main
from tests.runs import ROOT

DOCS = ROOT / "docs"
GUIDE = [*sorted((DOCS / "guide").glob("*.md")), DOCS / "mulai-cepat.md"]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "results" / "README.md", *sorted(DOCS.rglob("*.md"))]
BLOCK = re.compile(r"```(\w*)\n(.*?)```", re.DOTALL)


def obey(command):
    """The harness and the page's scripts run in this process, which has the engine loaded already."""
    match shlex.split(command):
        case ["python", "-m", "harness", *arguments] | ["python", "start.py", *arguments]:
            assert main(arguments) == 0, command
        case ["python", "-m", *arguments]:
            subprocess.run([sys.executable, "-m", *arguments], check=True)
        case ["python", script]:
            runpy.run_path(script)
        case _:
            pytest.fail(f"not a command that works on every system: {command}")


@pytest.mark.parametrize("page", GUIDE, ids=lambda page: page.stem)
def test_a_page_of_the_guide_leads_from_an_empty_folder_to_what_it_shows(page, tmp_path, monkeypatch, capsys, request):
    text, printed, shown = page.read_text("utf-8"), "", 0
    if "uci: stockfish" in text:
        request.getfixturevalue("stockfish")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("platformdirs.user_data_dir", lambda _: str(tmp_path / "data"))
    for language, block in BLOCK.findall(text):
        if language == "sh":
            for command in block.splitlines():
                obey(command)
            printed = " ".join("".join(capsys.readouterr()).split())
        elif language == "text":
            for part in re.split(r"…|\n", block):
                assert " ".join(part.split()) in printed
            shown += 1
        elif language != "console":
            (tmp_path / re.match(r"# (\S+)\n", block)[1]).write_text(block, "utf-8")
    assert shown
    for path in re.findall(r"`(results/[\w/]+\.\w+)`", text):
        assert (tmp_path / path).exists()


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    """GitHub's rule: a heading in lower case, without punctuation, and with hyphens for spaces."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = [
        (target, anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readme_leads_to_every_page_and_every_image_is_shown():
    assert set(DOCS.rglob("*.md")) <= {target for target, _ in links(ROOT / "README.md")}
    assert set((DOCS / "images").glob("*.png")) <= {target for page in PAGES for target, _ in links(page)}


def test_the_layout_names_every_package_and_only_folders_that_exist():
    section = prose(DOCS / "development.md").partition("## Layout")[2].partition("\n## ")[0]
    cells = re.findall(r"^\| ([^|]*) \|", section, re.MULTILINE)
    named = {ROOT / folder for cell in cells for folder in re.findall(r"`(\S+)/`", cell)}
    assert {file.parent for top in ("engine", "harness") for file in (ROOT / top).glob("*/__init__.py")} <= named
    assert all(folder.is_dir() for folder in named)
