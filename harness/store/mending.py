"""Make a run's files ready for more rows, and destroy none: whatever leaves a file is first saved elsewhere."""

import itertools
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.store import entrants, layout, pgn
from harness.store.audit import Audit, Fault
from harness.store.durable import append, flush, write_whole
from harness.store.manifest import Manifest
from harness.store.source import Source
from harness.store.widening import widen

Say = Callable[[str], None]
_RESAVED = "another program has saved this file, so the run cannot add to it, although `report` may still read it"


def faults_of(audit: Audit) -> list[Fault]:
    """All that stands in the way of adding rows."""
    resaved = [Fault(source.path, _RESAVED, 1) for source in audit.sources.values() if source.resaved]
    return [*audit.faults, *audit.edited.values(), *resaved]


def back_up(folder: Path) -> Path:
    """The folder has its name only once every copy is on the disk."""
    backup = next(path for n in itertools.count(1) if not (path := folder / f"{layout.BACKUP}-{n}").exists())
    draft = backup.with_suffix(".part")
    draft.mkdir(exist_ok=True)
    for name in (layout.MANIFEST, *layout.DATA):
        if (folder / name).exists():
            shutil.copyfile(folder / name, draft / name)
            flush(draft / name)
    return draft.rename(backup)


def mend(folder: Path, manifest: Manifest, audit: Audit, say: Say, *, backed_up: bool) -> None:
    """Keep what is whole and unedited, and rebuild the files that follow from it."""
    moved = []

    def set_aside(name: str, data: bytes, header: bytes = b"") -> None:
        if not backed_up and (data := data.strip(b"\0")).strip():
            path = folder / layout.SET_ASIDE / name
            path.parent.mkdir(exist_ok=True)
            append(path, (b"" if path.exists() else header) + data.removesuffix(b"\n") + b"\n")
            moved.append(name)

    # A torn file goes last: while it is torn, what depends on its lost end still reads as a crash's tail.
    for source in sorted(audit.sources.values(), key=lambda source: bool(source.torn)):
        if backed_up:
            _rewrite(source, audit.keeps(source.name))
        else:
            _cut_tail(source, audit.keeps(source.name), set_aside)
    if rebuilt := pgn.mend(folder, manifest["config"], audit.sound_games, set_aside):
        say(f"Note: {layout.PGN} lacked {rebuilt:,} game(s), which are written again from the other files.")
    widen(folder, manifest)
    entrants.write(folder, manifest, set_aside)
    if moved:
        say(f"Note: what was unfinished or did not belong in {', '.join(moved)} is now in {folder / layout.SET_ASIDE}.")


def _header(source: Source) -> bytes:
    return layout.csv_line(source.columns).encode()


def _rewrite(source: Source, keeps: Callable[[int, bytes], bool]) -> None:
    def kept() -> Iterator[bytes]:
        yield _header(source)
        yield from (line for number, line in source.readable_lines() if keeps(number, line))

    write_whole(source.path, kept())


def _cut_tail(source: Source, keeps: Callable[[int, bytes], bool], set_aside: Callable[..., None]) -> None:
    """Cutting needs no room for a second copy of the file, which matters after a full disk."""
    if not source.start:
        set_aside(source.name, source.torn)
        write_whole(source.path, [_header(source)])
        return
    size, leaving, in_one_piece = source.start, list[bytes](), True
    for number, line in source.lines():
        if not keeps(number, line):
            leaving.append(line)
        elif leaving:
            in_one_piece = False  # A game without moves may stand among those that go.
        else:
            size += len(line)
    set_aside(source.name, b"".join(leaving) + source.torn, _header(source))
    if not in_one_piece:
        _rewrite(source, keeps)
    elif size > source.end:
        append(source.path, b"\n")
    elif size < source.path.stat().st_size:
        os.truncate(source.path, size)
