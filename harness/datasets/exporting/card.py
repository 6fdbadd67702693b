"""The dataset card, and the summary for the terminal. People publish the card, so it names no folder or machine."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from importlib import resources
from typing import Any

import jinja2
import yaml
from tabulate import tabulate

from harness.datasets.exporting.columns import meaning
from harness.datasets.exporting.games import OPENING_PLIES, SPLITS, Games
from harness.datasets.exporting.rows import run_names
from harness.datasets.exporting.writing import SUMMED, Written
from harness.files.paths import Paths, each_text
from harness.languages import counted
from harness.players.termination import UNPLAYED
from harness.store.manifest import is_chess960, stages_of
from harness.store.reader import Run
from harness.version import CITATION, __version__

_TYPES = {"int64": "integer", "double": "number", "bool": "true or false", "string": "text"}
_MOST_ENTRANTS = 100
"""An imported file may have thousands of players."""


def summary(runs: Sequence[Run], games: Games, written: Written) -> list[str]:
    notes = [f"Note: {note}" for note in _notes(runs, games)]
    return [_size(games), "", _counts(games, written, "plain"), *[""] * bool(notes), *notes]


def card_text(
    name: str, runs: Sequence[Run], games: Games, left_out: Mapping[str, object], written: Written, size: int, sha: str
) -> str:
    template = resources.files(__package__).joinpath("card.md.jinja").read_text("utf-8")
    pages = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    pages.filters |= {"quoted": _quoted, "counted": counted}
    columns = [(f"`{own.name}`", _TYPES[str(own.type)], meaning(own.name)) for own in written.schema]
    endings = games.terminations.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    damage = [f"In {own}, {text}." for own, run in zip(run_names(runs), runs, strict=True) for text in run.warnings]
    return pages.from_string(template).render(
        name=name,
        is_csv=name.lower().endswith(".csv"),
        size=_size(games),
        notes=[*_notes(runs, games), *map(Paths(runs[0].folder).hide, damage)],
        counts=_counts(games, written, "pipe"),
        endings=[(ending, count, ending in UNPLAYED) for ending, count in endings.items() if count],
        opening_plies=OPENING_PLIES,
        columns=columns,
        constant={column: value for column, value in left_out.items() if value is not None},
        runs=[
            _described(*own)
            for own in zip(runs, run_names(runs), _folders(runs), games.played.to_dict("records"), strict=True)
        ],
        bytes=size,
        sha=sha,
        summed=SUMMED,
        data_checksum=written.data_checksum,
        version=__version__,
        citation=CITATION.format(version=__version__),
    )


def _size(games: Games) -> str:
    repeated = int(games.played["repeated"].sum())
    left_out = f" Left out: {counted(repeated, 'repeated game')}." if repeated else ""
    return f"The table has {counted(games.moves, 'move')} of {counted(len(games.ids), 'game')}.{left_out}"


def _counts(games: Games, written: Written, style: str) -> str:
    rows: list[list[Any]] = []
    for at, split in enumerate(SPLITS):
        scores = games.white_scores[games.splits == at]
        results = (int((scores == points).sum()) for points in (1, 0.5, 0))
        moves = (written.counts[split, what] for what in ("ply", "quiet", "seen_in_train"))
        rows.append([split, len(scores), *results, *moves])
    rows.append(["all", *map(sum, list(zip(*rows, strict=True))[1:])])
    headers = "split", "games", "White won", "drawn", "Black won", "moves", "quiet", "seen in train"
    return tabulate(rows, headers, style, intfmt=",")


def _notes(runs: Sequence[Run], games: Games) -> Iterator[str]:
    for run, name, played in zip(runs, run_names(runs), games.played.to_dict("records"), strict=True):
        matches = run.config["matches"] or {}
        unit, planned = (
            ("moves", matches["moves"]) if matches.get("moves") else ("games", run.manifest["planned_games"])
        )
        if played[unit] < planned and not matches.get("sprt"):
            size = f"{played[unit]:,} of {planned:,} {unit}"
            yield f"The run {name} is unfinished, with {size}. A rebuild may have more."
        if analysed := run.manifest.get("imported", {}).get("analysed_moves"):
            yield f"In {name}, `score` of {counted(analysed, 'move')} is an analysis (%eval), not the player's own."
        if is_chess960(run.manifest):
            yield (
                f"The games of {name} are of Chess960, so `fen` is X-FEN, and `move` has castling as the king taking "
                "its own rook. Read a row with `chess.Board(fen, chess960=True)`. Where random plies follow the start "
                "positions, different splits can hold openings that come from one of them."
            )
        if (openings := matches.get("openings", {})).get("file") and openings.get("random_plies"):
            yield (
                f"The openings of {name} are a book's, each followed by {openings['random_plies']} random plies. "
                "Different splits can hold openings that come from one position of the book."
            )
    if empty := [split for at, split in enumerate(SPLITS) if at not in games.splits]:
        yield f"No game is in {' or '.join(empty)}, because there are too few different openings."


def _folders(runs: Sequence[Run]) -> list[str]:
    """Two of one name cannot lie side by side, so each is then in a folder that has its number."""
    names = [run.folder.resolve().name for run in runs]
    return names if len(set(names)) == len(names) else [f"{at}/{name}" for at, name in enumerate(names, 1)]


def _described(run: Run, name: str, folder: str, played: Mapping[Any, int]) -> dict[str, Any]:
    """Older manifests hold whole paths."""
    manifest, hide = run.manifest, Paths(run.folder).hide
    entrants = [{key: own for key, own in entry.items() if own is not None} for entry in run.config["entrants"]]
    config = each_text(hide, run.config | {"entrants": entrants[:_MOST_ENTRANTS]})
    imported = manifest.get("imported", {}).get("files", [])
    return {
        "name": name,
        "folder": folder,
        "rebuilt": f"rebuilt/{name.replace('#', '-')}",
        "played": played,
        "stages": stages_of(manifest),
        "config": yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None, width=116),
        "more_entrants": max(0, len(entrants) - _MOST_ENTRANTS),
        "inputs": each_text(hide, manifest["inputs"]) | {own["name"]: own["sha256"] for own in imported},
        "imported": [own["name"] for own in imported],
        "may_differ": any(own["kind"] != "builtin" or own.get("time_ms") or own.get("tc") for own in entrants),
    }


def _quoted(word: str) -> str:
    """In double quotes if it needs any, since every shell knows those."""
    return word if shlex.quote(word) == word else f'"{word}"'
