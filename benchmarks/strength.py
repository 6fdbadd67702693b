"""The presets against other engines: in games, in time to depth, and on tactics."""

import os
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import harness
from benchmarks.measure import Row, middlegames, ratio_row
from harness.players.termination import FORFEITS
from harness.players.uci import find_executable
from harness.report.analysis.study import RunStudy
from harness.stats.pentanomial import elo
from harness.store.reader import Run

_MODERN = {"name": "modern", "preset": "modern", "table_mb": 32}
_RIVALS: dict[str, dict[str, object]] = {
    "glaurung": {"Threads": 1, "OwnBook": False, "Hash": 32},
    "toga2": {"Number of Threads": 1, "OwnBook": False, "Hash": 32},
    "ethereal-chess": {"Threads": 1, "Hash": 32},
    "stockfish": {"Threads": 1, "Hash": 32},
}
_CONTROL, _BOOK, _SUITE = "4+0.04", "2moves_v1.epd.zip", "wacnew.epd"
_UNPLAYED = (*FORFEITS, "time_without_material")


def glaurung(rounds: int) -> Iterator[Row]:
    """One match, so `rounds` is not used."""
    yield _match("modern", "glaurung", 200)


def rivals(rounds: int) -> Iterator[Row]:
    """One match each, so `rounds` is not used."""
    yield _match("modern", "toga2", 60)
    yield _match("modern", "ethereal-chess", 60)


def neural(rounds: int) -> Iterator[Row]:
    """One match each, so `rounds` is not used."""
    yield _match("neural", "ethereal-chess", 200)
    yield _match("neural", "stockfish", 40)


def depth(rounds: int) -> Iterator[Row]:
    measure = "time to depth 12, geometric mean of 20 middlegames"
    if lacking := _lacking(measure, "glaurung"):
        yield lacking
        return
    entrants = [own | {"depth": 12} for own in (_MODERN, _rival("glaurung"))]
    config = {"entrants": entrants, "positions": {"fens": [board.fen() for board in middlegames(20)]}}
    times: dict[tuple[str, str], list[float]] = {}
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as folder:
            for row in _run(config, folder, workers=1).positions.to_dict("records"):
                times.setdefault((row["entrant"], row["fen"]), []).append(row["time_ns"] / 1e6)
    ours, peer = (
        statistics.geometric_mean(statistics.median(own) for (entrant, _), own in times.items() if entrant == name)
        for name in ("modern", "glaurung")
    )
    yield ratio_row(measure, f"{ours:.0f} ms", f"Glaurung: {peer:.0f} ms", peer / ours)


def tactics(rounds: int) -> Iterator[Row]:
    """One pass, so `rounds` is not used."""
    measure = "Win at Chess, solved at one second each"
    if lacking := _lacking(measure, "glaurung", _SUITE):
        yield lacking
        return
    entrants = [own | {"time_ms": 1000} for own in (_MODERN, _rival("glaurung"))]
    with tempfile.TemporaryDirectory() as folder:
        run = _run({"entrants": entrants, "positions": {"file": _published(_SUITE)}}, folder)
        ours, peer = (run.positions.loc[run.positions["entrant"] == name, "solved"] for name in run.entrant_names)
    yield Row(measure, str(ours.sum()), f"Glaurung: {peer.sum()}", f"of {len(ours)}")


def _match(preset: str, program: str, games: int) -> Row:
    """A pair of games with a forfeit or a fallen flag is left out whole, so that each opening has both colours."""
    if lacking := _lacking(f"{games} games at {_CONTROL}", program, _BOOK):
        return lacking
    entrants = [own | {"tc": _CONTROL} for own in (_MODERN | {"name": preset, "preset": preset}, _rival(program))]
    with tempfile.TemporaryDirectory() as folder:
        run = _run({"entrants": entrants, "matches": {"games": games, "openings": {"file": _published(_BOOK)}}}, folder)
        forfeited = run.games.loc[run.games["termination"].isin(_UNPLAYED), "pair_id"]
        points = RunStudy(run).pairs["points"].drop(forfeited)
    score, lead = 50 * points.mean(), elo([int((points == halves / 2).sum()) for halves in range(5)])
    measure = f"{2 * len(points)} games at {_CONTROL}, and {games - 2 * len(points)} left out for a forfeit"
    name = run.manifest["id_names"][run.entrant_names[1]]
    return Row(measure, f"{score:.1f}%", f"{name}: {100 - score:.1f}%", f"{lead} Elo")


def _rival(program: str) -> dict[str, Any]:
    return {"name": program, "uci": program, "options": _RIVALS[program]}


def _run(config: dict[str, Any], folder: str, workers: int | None = None) -> Run:
    return harness.run(config, folder, workers=workers, quiet=True, report=False)


def _published(name: str) -> Path:
    return Path(os.environ.get("PLYGROUND_TEST_DATA", ""), "published", name).absolute()


def _lacking(measure: str, program: str, *files: str) -> Row | None:
    needs = [f"published/{name} in PLYGROUND_TEST_DATA" for name in files if not _published(name).is_file()]
    needs += [] if find_executable(program) else [program]
    return Row(measure, "", "", f"needs {' and '.join(needs)}") if needs else None
