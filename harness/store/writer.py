"""The one writer. A game counts once its `games.csv` row is whole, so that row is written last."""

import contextlib
import os
from collections.abc import Iterable
from io import FileIO
from pathlib import Path

from harness.store import layout
from harness.store.durable import write_whole
from harness.store.records import Judgement, columns_of
from harness.store.rows import GameRows


class Writer:
    def __init__(self, folder: Path, *, judged: bool) -> None:
        """It opens every file now, so that one which Excel holds stops the run before a game is half written."""
        own = {name: columns_of(folder / name) for name in layout.RELEASED if judged or name != layout.JUDGEMENTS}
        if judged and not (folder / layout.JUDGEMENTS).exists():  # An extension has just brought the judge.
            write_whole(folder / layout.JUDGEMENTS, [layout.csv_line(own[layout.JUDGEMENTS]).encode()])
        self.added: layout.Added = {name: columns[len(layout.RELEASED[name]) :] for name, columns in own.items()}
        self.missing = sorted({new for name in own for new in layout.ADDED[name] if new not in own[name]})
        """Today's columns that the files were started without."""
        with contextlib.ExitStack() as stack:
            self._files = {name: stack.enter_context(FileIO(folder / name, "a")) for name in (*own, layout.PGN)}
            self._open = stack.pop_all()

    def add_game(self, rows: GameRows) -> None:
        self._append(layout.MOVES, rows.moves)
        self._append(layout.PGN, rows.pgn)
        self._append(layout.GAMES, rows.game)

    def add_positions(self, rows: str) -> None:
        self._append(layout.POSITIONS, rows)

    def add_judgements(self, judgements: Iterable[Judgement]) -> None:
        columns = *layout.RELEASED[layout.JUDGEMENTS], *self.added[layout.JUDGEMENTS]
        rows = (layout.csv_line(map(own._asdict().get, columns)) for own in judgements)
        self._append(layout.JUDGEMENTS, "".join(rows))

    def close(self) -> None:
        with self._open:
            for file in self._files.values():
                os.fsync(file.fileno())

    def _append(self, name: str, text: str) -> None:
        """Unbuffered, so that the files grow in the order of these calls and readers see each game at once."""
        data = memoryview(text.encode())
        while data:
            data = data[self._files[name].write(data) :]
