"""Make a run's files ready for more rows, and destroy none: whatever leaves a file is first saved elsewhere."""

import itertools
import os
import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from harness.languages import counted
from harness.matches.judging import loss_cp
from harness.store import entrants, layout, pgn
from harness.store.checksums import (
    HEADER,
    Checksums,
    Extent,
    Units,
    extent_of,
    header_checksum,
    row_checksum,
    summed_columns,
    unit_key,
)
from harness.store.config_changes import has_judge
from harness.store.contents import Contents, Fault
from harness.store.csv_reader import lines_of, where
from harness.store.durable import append, flush, write_whole
from harness.store.manifest import Manifest, is_chess960
from harness.store.records import Judgements, Search, columns_of
from harness.store.source import Source, Start

Say = Callable[[str], None]
_RESAVED = "another program has saved this file, so the run cannot add to it, although `report` may still read it"


def faults_of(contents: Contents) -> list[Fault]:
    """All that stands in the way of adding rows."""
    resaved = [Fault(source.path, _RESAVED, 1) for source in contents.sources.values() if source.resaved]
    return [*contents.faults, *(fault for edited in contents.edited.values() for fault in edited.values()), *resaved]


def back_up(folder: Path) -> Path:
    """The folder has its name only once every copy is on the disk."""
    backup = next(path for n in itertools.count(1) if not (path := folder / f"{layout.BACKUP}-{n}").exists())
    draft = backup.with_suffix(".part")
    draft.mkdir(exist_ok=True)
    for name in (layout.MANIFEST, layout.CHECKSUMS, *layout.DATA):
        if (folder / name).exists():
            shutil.copyfile(folder / name, draft / name)
            flush(draft / name)
    return draft.rename(backup)


def mend(contents: Contents, manifest: Manifest, say: Say, *, backed_up: bool) -> Contents:
    """Keep what is whole and unedited, record it, and rebuild the files that follow from it. Returns the result."""
    folder, moved = contents.folder, []

    def set_aside(name: str, data: bytes, header: bytes = b"") -> None:
        if not backed_up and (data := data.strip(b"\0")).strip():
            path = folder / layout.SET_ASIDE / name
            path.parent.mkdir(exist_ok=True)
            append(path, (b"" if path.exists() else header) + data.removesuffix(b"\n") + b"\n")
            moved.append(name)

    if has_judge(manifest):  # An extension may have just brought the judge.
        contents.sources.setdefault(layout.JUDGEMENTS, Source(folder / layout.JUDGEMENTS))
    pgn_extent, rebuilt = _mend_pgn(contents, set_aside, backed_up=backed_up)
    if rebuilt:
        say(f"Note: {layout.PGN} lacked {counted(rebuilt, 'game')}, and is made whole from the other files.")
    starts, news = dict[str, Start](), dict[str, Units]()
    changed = backed_up or not contents.intact or manifest != contents.manifest
    # A torn file goes last: while it is torn, what depends on its lost end still reads as a crash's tail.
    for name, source in sorted(contents.sources.items(), key=lambda item: item[1].ends_in_mid_line):
        columns, starts[name] = source.columns, source.start
        if name in (layout.MOVES, layout.POSITIONS):
            columns = layout.widened(name, columns, [*layout.LEAN[name], *entrants.filled_columns(manifest)])
        if not backed_up:
            _cut_tail(source, set_aside)
        if backed_up or columns != source.columns:
            _rewrite(source, columns, _unedited(contents, source, columns))
            starts[name], changed = Start(), True
    if changed or not contents.sources[layout.GAMES].lines:
        news = {name: _news(contents, name) for name in contents.sources}
        contents = Contents(folder, manifest, starts)
    files = {name: (contents.sources[name].extent, units) for name, units in news.items()}
    contents.record.add(files | {layout.PGN: (pgn_extent, {})})
    if news and has_judge(manifest):  # A loss goes with its judgement, as a judge need not give the same score twice.
        fill_losses(folder, contents.judgements)
    entrants.write(folder, manifest, set_aside)
    if moved:
        say(f"Note: what was unfinished or did not belong in {', '.join(moved)} is now in {folder / layout.SET_ASIDE}.")
    return contents


def fill_losses(folder: Path, judged: Judgements) -> bool:
    """Make `loss_cp` in `positions.csv` what the judgements give. Returns whether the file has that column."""

    def loss(fen: str, move: str) -> int | None:
        return loss_cp(own.best_score, own.score) if (own := judged.get((fen, move))) else None

    def filled(table: pa.Table) -> pa.Table:
        losses = pa.array(map(loss, table["fen"].to_pylist(), table["move"].to_pylist()), pa.int64())
        return table.drop_columns("loss_cp").append_column("loss_cp", losses)

    source = Source(folder / layout.POSITIONS)
    if "loss_cp" not in source.columns:
        return False
    if any(own.loss_cp != loss(own.fen, own.move) for own in source.records(Search)):
        _rewrite(source, source.columns, map(filled, source.tables(source.columns)))
        Checksums(folder).add({source.name: (extent_of(source.path), {})})
    return True


def _news(contents: Contents, name: str) -> Units:
    """What the record lacks, and what it has although the file has not."""
    found, source = contents.checksums[name], contents.sources[name]
    recorded = {HEADER: header_checksum(source.columns)} if source.start.lines else contents.record.units(name)
    header, was = header_checksum(columns_of(contents.folder / name)), recorded.pop(HEADER, None)
    gone = sorted(recorded.keys() - found.keys() | contents.edited_units(name))
    new = {key: checksum for key, checksum in found.items() if key not in recorded}
    if was not in (None, header):  # The file has gained columns, and with them cells.
        new = _checksums(Source(contents.folder / name))
    return new | dict.fromkeys(gone) | ({} if header == was else {HEADER: header})


def _checksums(source: Source) -> dict[str, int]:
    found = Counter[str]()
    for table in source.tables(source.columns):
        keys = lines_of(table, layout.UNIT[source.name])
        for key, cells in zip(keys, lines_of(table, summed_columns(source.name, source.columns)), strict=True):
            found[key] += row_checksum(source.name, cells)
    return found


def _unedited(contents: Contents, source: Source, columns: Sequence[str]) -> Iterator[pa.Table]:
    edited = contents.edited_units(source.name)
    for table in source.filled_tables(columns, entrants.zero_counters(contents.manifest)):
        yield where(table, np.array([key not in edited for key in lines_of(table, layout.UNIT[source.name])]))


def _rewrite(source: Source, columns: Sequence[str], tables: Iterable[pa.Table]) -> None:
    """A crash leaves the old file."""
    blocks = ("\n".join([*lines_of(table, columns), ""]) for table in tables)
    write_whole(source.path, map(str.encode, itertools.chain([layout.csv_line(columns)], blocks)))


def _cut_tail(source: Source, set_aside: Callable[..., None]) -> None:
    """Cutting needs no room for a second copy of the file, which matters after a full disk."""
    header = layout.csv_line(source.columns).encode()
    if source.lines and not source.left_out and not source.ends_in_mid_line:
        return
    source.path.touch()
    with source.path.open("rb") as file:
        kept = min(source.left_out, default=source.lines + 1) - 1 - source.start.lines
        size = file.seek(source.start.extent.size) + sum(map(len, itertools.islice(file, kept)))
        set_aside(source.name, file.read(), header)
    os.truncate(source.path, size)
    # It may lack its header, or the line break of its last row.
    append(source.path, header if not size else b"\n" if size == source.extent.size - 1 else b"")


def _mend_pgn(contents: Contents, set_aside: Callable[..., None], *, backed_up: bool) -> tuple[Extent, int]:
    """Make the file hold each game that will be kept once, and nothing else. Returns also how many it lacked."""
    path, config, games = contents.folder / layout.PGN, contents.manifest["config"], contents.games
    if not path.exists():
        path.touch()
    listing, edited = contents.sources[layout.GAMES], contents.edited_units(layout.GAMES)
    start = Start.of(path, contents.record.latest(layout.PGN)) if listing.start.lines and not backed_up else Start()
    tables = listing.tables(["game_id"], past_start=bool(start.lines))
    ids = (own for table in tables for own in table["game_id"].to_pylist())
    plies = {own: games[own].plies for own in ids if own in games and unit_key(own) not in edited}
    # Games are compared below their first line. It holds the config's name, which may change.
    controls, written = {own["entrant"]: own.get("tc") for own in config["entrants"]}, {}
    for game_id, moves in contents.sources[layout.MOVES].moves_by_game(plies, past_start=bool(start.lines)):
        played = ((move.san, move, move.clock_after_ms) for move in moves)
        text = pgn.game_text(config["name"], games[game_id], controls, played, is_chess960(contents.manifest))
        written[text.encode().partition(b"\n")[2]] = text.encode()
    with path.open("rb") as file:
        file.seek(start.extent.size)
        blocks = re.split(rb"(?=\[Event )|(?<=[012]\n\n)", file.read())
    kept, strays = list[bytes](), list[bytes]()
    for block in blocks:
        is_wanted = block.startswith(b"[Event ") and written.pop(block.partition(b"\n")[2], None)
        (kept if is_wanted else strays).append(block)
    rest = b"".join([*kept, *written.values()])
    if written or any(strays):
        set_aside(layout.PGN, b"".join(strays))
        os.truncate(path, start.extent.size)
        append(path, rest)
    return start.extent.plus(rest), len(written)
