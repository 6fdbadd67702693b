"""`import`: PGN files become a run. They are read twice, first to find the pairs, so their size does not matter."""

import contextlib
import functools
import hashlib
import itertools
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tqdm import tqdm

from harness.books.game import Game as Written
from harness.books.pgn import stream_games
from harness.datasets.importing.games import Played, Skip, Skipped, is_chess960, replay, tag, white_score
from harness.datasets.importing.pairs import find_pairs, seat_of
from harness.errors import InputError
from harness.files.text import read_bytes
from harness.languages import counted
from harness.players.imported import IMPORTED, ImportedEntrant
from harness.players.protocol import Limit
from harness.players.time_control import TimeControl
from harness.store import entrants
from harness.store.contents import Contents
from harness.store.manifest import imported_manifest, is_run, write_manifest
from harness.store.recovery import mend
from harness.store.row_text import game_rows
from harness.store.writer import Writer

_SKIPS = {
    Skip.VARIANT: "of a variant",
    Skip.UNFINISHED: "without a result",
    Skip.CUT: "cut short",
    Skip.EMPTY: "without moves",
    Skip.INVALID: "with an error",
}
_SHOWN = 3


@dataclass
class _Tally:
    players: dict[str, ImportedEntrant] = field(default_factory=dict)
    games: int = 0
    moves: int = 0
    pairs: int = 0
    analysed: int = 0
    chess960: bool = False
    """Whether most of the games are of Chess960, and so the run is."""
    skipped: Counter[Skip] = field(default_factory=Counter)
    places: dict[Skip, list[str]] = field(default_factory=dict)
    cut_archives: set[Path] = field(default_factory=set)

    def add(self, played: Played) -> None:
        """A player keeps a time control or an engine's name only if all its games have it."""
        self.games += 1
        self.moves += len(played.game.plies)
        self.analysed += played.analysed
        for new in (played.white, played.black):
            if (old := self.players.setdefault(new.name, new)) != new:
                control = old.control if old.control == new.control else None
                id_name = old.id_name if old.id_name == new.id_name else None
                self.players[new.name] = replace(old, control=control, id_name=id_name)

    def skip(self, path: Path, skipped: Skipped) -> None:
        self.skipped[skipped.why] += 1
        if self.skipped[skipped.why] <= _SHOWN:
            place = f"{path}, line {skipped.line}: {skipped}".removesuffix(": ")
            self.places.setdefault(skipped.why, []).append(place)

    def losses(self) -> Iterator[str]:
        for why, count in self.skipped.items():
            yield f"Skipped {counted(count, 'game')} {_SKIPS[why]}{', such as' if count > _SHOWN else ''}:"
            yield from (f"  {place}" for place in self.places[why])
        for path in sorted(self.cut_archives):
            yield f"Warning: {path} ends too soon, so only the games before that place were read."


def import_games(files: Sequence[Path], out: Path, *, quiet: bool = True) -> str:
    """Make the run, whole or not at all, and return the summary for the terminal. Raises `InputError`."""
    _require_new(out)
    sources, tally = _sources(files), _Tally()
    total, pairs = _survey(files, tally, quiet)
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f"{out.name}.importing-", dir=out.parent) as around:
        (draft := Path(around, "run")).mkdir()
        _write(draft, files, _games(files, tally, "importing", total, quiet), pairs, tally)
        if not tally.games:
            raise InputError(
                "\n".join(["there is no game to import.", *tally.losses()]), files[0] if len(files) == 1 else None
            )
        record = {"files": sources, "skipped": dict(tally.skipped), "analysed_moves": tally.analysed}
        manifest = imported_manifest(out.name, list(tally.players.values()), tally.games, tally.chess960)
        manifest |= {IMPORTED: record}
        entrants.write(draft, manifest, lambda *_: None)
        write_manifest(draft, manifest)
        _require_new(out)
        if out.exists():
            out.rmdir()
        draft.rename(out)
    games = counted(tally.games, "Chess960 game" if tally.chess960 else "game")
    done = f"Imported {games} of {counted(len(tally.players), 'player')} into {out}"
    done += f", with {counted(tally.moves, 'move')} and {counted(tally.pairs, 'pair')}."
    if tally.analysed:
        done += (
            f"\nNote: the scores of {counted(tally.analysed, 'move')} are an analysis (%eval), not the players' own."
        )
    return "\n".join([done, *tally.losses(), f'For the tables and plots: python -m harness report "{out}"'])


def _require_new(out: Path) -> None:
    if outer := next((own for own in out.resolve().parents if own.is_file() or is_run(own)), None):
        raise InputError("this is a file or a run's folder, and cannot hold a run; choose another --out", outer)
    if out.is_symlink() or (out.exists() and (out.is_file() or any(out.iterdir()) or out.samefile("."))):
        raise InputError("this exists already, and import overwrites nothing; name a new folder with --out", out)


def _sources(files: Sequence[Path]) -> list[dict[str, str]]:
    seen: dict[str, Path] = {}
    for path in files:
        read_bytes(path, 0)
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if digest in seen:
            raise InputError(f"this is the same as {seen[digest]}, so its games would count twice", path)
        seen[digest] = path
    return [{"name": path.name, "sha256": digest} for digest, path in seen.items()]


def _games(
    files: Sequence[Path], tally: _Tally, task: str, total: int | None, quiet: bool
) -> Iterator[tuple[int, tuple[int, Written]]]:
    """Each game with its number, and the number of its file."""
    games = (
        (at, written)
        for at, path in enumerate(files)
        for written in stream_games(path, functools.partial(tally.cut_archives.add, path))
    )
    return enumerate(tqdm(games, task, total, unit=" games", disable=quiet, delay=1.5, mininterval=1))


def _survey(files: Sequence[Path], tally: _Tally, quiet: bool) -> tuple[int, dict[int, int]]:
    """The number of games, and the pairs."""
    seats, number, kinds = [], -1, Counter[bool]()
    for number, (file, written) in _games(files, tally, "finding pairs", None, quiet):
        with contextlib.suppress(Skipped):
            white_score(written)
            kinds[is_chess960(written)] += 1
            if seat := seat_of(written, file, number):
                seats.append(seat)
    tally.chess960 = kinds[True] > kinds[False]
    return number + 1, find_pairs(seats)


def _write(
    draft: Path,
    files: Sequence[Path],
    games: Iterator[tuple[int, tuple[int, Written]]],
    pairs: dict[int, int],
    tally: _Tally,
) -> None:
    # The players are not known yet, and any of them may have a clock.
    blank = imported_manifest(draft.name, [ImportedEntrant("?", "?", Limit(), None, control=TimeControl(1))], 0)
    mend(Contents(draft, blank), blank, print, backed_up=False)  # It starts the files.
    awaited, open_pairs, new_ids = set(pairs.values()), dict[int, int](), itertools.count(1)
    with contextlib.closing(Writer(draft, judged=False)) as writer:
        for number, (file, written) in games:
            try:
                played = replay(written, tally.chess960)
            except Skipped as skipped:
                tally.skip(files[file], skipped)
                continue
            tally.add(played)
            pair_id = open_pairs.pop(pairs.get(number, -1), None)
            tally.pairs += pair_id is not None
            pair_id = pair_id or next(new_ids)
            if number in awaited:
                open_pairs[number] = pair_id
            event = tag(written, "Event") or "?"
            writer.add_game(game_rows(event, tally.games, pair_id, *played[:4], writer.added))
