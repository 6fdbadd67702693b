"""Tell the last page's files from a user's own. They must go, so that no thesis inputs a stale table."""

import base64
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from harness.store import layout

LISTING = layout.EXHIBITS


class Unlisted(NamedTuple):
    """The ids that release 1, which wrote no listing, may have left in a folder. New exhibits need no entry."""

    tables: tuple[str, ...]
    charts: tuple[str, ...] = ()


RUN_REPORT = Unlisted(
    tables=(
        *("summary", "positions_by_entrant", "tree_shape", "cost_by_phase", "time_by_cpu"),
        *("match_savings", "like_for_like", "paired_tests", "ladder"),
        *("results", "crosstable", "pairings", "sprt", "terminations", "failures"),
    ),
    charts=(
        *("nodes_by_depth", "time_by_depth", "cost_by_entrant", "nodes_by_ply"),
        *("saving_by_depth", "ladder_steps", "strength_by_cost", "llr_path"),
    ),
)


def list_exhibits(folder: Path, names: Iterable[str]) -> None:
    (folder / LISTING).write_text("".join(f"{name}\n" for name in names), encoding="utf-8", newline="\n")


def files_of_page(index: Path, unlisted: Unlisted | None, incoming: Iterable[str]) -> list[str]:
    """The names of those that are there. Release 1 wrote over any file with an `incoming` name, so that is its too."""
    listing, names = index.with_name(LISTING), set()
    if listing.is_file():
        names = {index.name, LISTING, *listing.read_text(encoding="utf-8", errors="replace").splitlines()}
    elif unlisted:
        names = {*incoming, *(_left_by_release_1(index, unlisted) if index.is_file() else ())}
    return sorted(path.name for path in index.parent.iterdir() if path.name in names and path.is_file())


def _left_by_release_1(index: Path, unlisted: Unlisted) -> list[str]:
    """A name alone proves little: a user may well save `results.csv`, or a plot under its function's name.

    So a table is ours if it is there in all three formats, and a chart if the page holds a copy of its picture.
    """
    page, names = index.read_bytes(), []
    for id in unlisted.tables:
        files = [f"{id}.csv", f"{id}.md", f"{id}.tex"]
        if all(index.with_name(name).is_file() for name in files):
            names += files
    for id in unlisted.charts:
        png = index.with_name(f"{id}.png")
        if png.is_file() and base64.b64encode(png.read_bytes()) in page:
            names += [png.name, f"{id}.pdf"]
    return names
