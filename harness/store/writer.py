"""The one writer. A game counts once `games.csv` has its row, so its moves come first. The record comes last."""

import contextlib
import os
from collections.abc import Iterable, Mapping
from io import FileIO
from pathlib import Path

from harness.store import layout
from harness.store.checksums import SEAL, Checksums, entry_line, row_checksum, unit_key
from harness.store.records import Judgement, columns_of
from harness.store.row_text import GameRows


class Writer:
    def __init__(self, folder: Path, *, judged: bool) -> None:
        """It opens every file now, so that one which Excel holds stops the run before a game is half written."""
        own = {name: columns_of(folder / name) for name in layout.RELEASED if judged or name != layout.JUDGEMENTS}
        self.added: layout.Added = {name: columns[len(layout.RELEASED[name]) :] for name, columns in own.items()}
        older = [name for name in own if layout.is_older(name, own[name])]
        self.missing = list({new: None for name in older for new in layout.ADDED[name] if new not in own[name]})
        """Today's columns that the files were started without."""
        record = Checksums(folder)
        self._extents = {name: record.latest(name) for name in (*own, layout.PGN)}
        self._is_sealed, self._in_mid_write = record.is_sealed, False
        with contextlib.ExitStack() as stack:
            names = *self._extents, layout.CHECKSUMS
            self._files = {name: stack.enter_context(FileIO(folder / name, "a")) for name in names}
            self._open = stack.pop_all()

    def add_game(self, rows: GameRows) -> None:
        key = unit_key(rows.summary.game_id)
        self._write({layout.MOVES: {key: rows.moves}, layout.PGN: {key: rows.pgn}, layout.GAMES: {key: rows.game}})

    def add_positions(self, rows: Mapping[tuple[str, str], str]) -> None:
        """By position and entrant."""
        self._write({layout.POSITIONS: {unit_key(*key): row for key, row in rows.items()}})

    def add_judgements(self, judgements: Iterable[Judgement]) -> None:
        columns = *layout.RELEASED[layout.JUDGEMENTS], *self.added[layout.JUDGEMENTS]
        rows = {unit_key(own.fen, own.move): layout.csv_line(map(own._asdict().get, columns)) for own in judgements}
        self._write({layout.JUDGEMENTS: rows})

    def close(self) -> None:
        with self._open:
            if not (self._is_sealed or self._in_mid_write):
                self._append(layout.CHECKSUMS, SEAL)
            for file in self._files.values():
                os.fsync(file.fileno())

    def _write(self, files: Mapping[str, Mapping[str, str]]) -> None:
        """For each file in turn, the text of some units by their keys."""
        entry, self._in_mid_write = {}, True
        if self._is_sealed:
            self._append(layout.CHECKSUMS, b"\n")
            os.fsync(self._files[layout.CHECKSUMS].fileno())
            self._is_sealed = False
        for name, units in files.items():
            self._append(name, data := "".join(units.values()).encode())
            self._extents[name] = self._extents[name].plus(data)
            checksums = {key: _checksum(name, key, text) for key, text in units.items() if name != layout.PGN}
            entry[name] = self._extents[name], checksums
        self._append(layout.CHECKSUMS, entry_line(entry))
        self._in_mid_write = False

    def _append(self, name: str, data: bytes) -> None:
        """Unbuffered, so that the files grow in the order of these calls and readers see each game at once."""
        left = memoryview(data)
        while left:
            left = left[self._files[name].write(left) :]


def _checksum(name: str, key: str, rows: str) -> int:
    return sum([row_checksum(name, line[len(key) + 1 :]) for line in rows.split("\n")[:-1]])
