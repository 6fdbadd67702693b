"""Syzygy tablebases: the result of an ending under best play, with the half-move clock as it stands."""

import functools
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

import chess
from chess import syzygy

from harness.errors import RunError
from harness.files.digests import hash_tables, tables_in
from harness.players.inputs import found_here

WDL, DTZ = ".rtbw", ".rtbz"
LOSS, DRAW, WIN = -1, 0, 1
_MAGIC = {WDL: bytes.fromhex("71e8235d"), DTZ: bytes.fromhex("d7660ca5")}
_KNOWN = Path(__file__).with_name("known_tables.json")
"""Of the published tables to four pieces: the CRC-32 of the first 80 bytes, of the last 16, and of all."""
_MOST_SEARCHED = 6


class Tablebase(NamedTuple):
    """It travels with a job, and each process opens the files once."""

    folder: Path
    digest: str
    pieces: int
    """The most that a table has."""

    @classmethod
    def at(cls, folder: Path, *, needs_dtz: bool = False) -> Self:
        """Raises `ValueError` unless every table is whole, and has those that its captures and promotions lead to."""
        if not folder.is_dir():
            raise ValueError(f"there is no folder {folder}; give one folder, which may hold the tables in subfolders")
        files, known = tables_in(folder), json.loads(_KNOWN.read_bytes())
        wdl, dtz = ({path.stem for path in files.values() if path.suffix == own} for own in (WDL, DTZ))
        if not wdl:
            raise ValueError(f"{folder} holds no Syzygy table like KQvK{WDL}")
        if damaged := [str(path) for path in files.values() if not _is_whole(path, known)]:
            raise ValueError(f"damaged, so download it again: {some(damaged)}")
        needed = {name + WDL for name in syzygy.all_dependencies(wdl | dtz)}
        needed |= {name + DTZ for name in syzygy.all_dependencies(wdl if needs_dtz else dtz)}
        if missing := sorted(needed - files.keys(), key=lambda name: (len(name), name)):
            why = "a judge needs both files of each ending" if needs_dtz and not dtz else "its other tables need them"
            raise ValueError(f"{folder} lacks {some(missing)}; {why}")
        return cls(folder, hash_tables(folder), max(map(len, wdl)) - 1)

    def gaps(self) -> list[str]:
        """The endings of up to `pieces` that have no table."""
        return sorted(set(syzygy.tablenames(piece_count=self.pieces)) - _opened(self).endings)

    def covers(self, board: chess.Board) -> bool:
        """Raises `RunError` if this machine lacks the tables."""
        endings = _opened(self).endings
        return board.occupied.bit_count() <= self.pieces and not board.castling_rights and _ending(board) in endings

    def result(self, board: chess.Board) -> int | None:
        """For the side to move. `None` if the tables cannot tell. Raises `RunError`."""
        if not self.covers(board):
            return None
        tables = _opened(self)
        try:
            if tables.agree(board.copy(stack=False)):
                return tables.result(board.copy(stack=False))
        except Exception:  # What python-chess does with a damaged table is undefined.
            pass
        _opened.cache_clear()
        cause = f"the table {_ending(board)} in {self.folder}, or one that it leads to, is damaged"
        raise RunError(f"{cause}, as it gives no sound answer for {board.fen()}; download it again")


class _Tables(syzygy.Tablebase):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        files = tables_in(folder).values()
        self.endings = {"KvK", *(path.stem for path in files if self.add_file(path))}

    def agree(self, board: chess.Board) -> bool:
        """Whether the position is worth what its best move is. Large tables would take too long to check whole."""
        own = self.probe_wdl(board)
        best = max((-self.probe_wdl(board) for _ in _after_each_move(board)), default=own)
        return best in (own, 2 * own)  # One more ply can make a win too long for the fifty-move rule.

    def result(self, board: chess.Board) -> int | None:
        clock = board.halfmove_clock
        if clock >= 100:
            return LOSS if board.is_checkmate() else DRAW
        fresh = int(self.probe_wdl(board) / 2)  # A cursed win or a blessed loss is ±1, and so a draw.
        if fresh == DRAW or not clock or board.is_checkmate():
            return fresh
        if (distance := self.get_dtz(board)) is None:
            return None
        if spare := 100 - clock - abs(distance):
            return fresh if spare > 0 else DRAW
        # A distance may be rounded down by one ply. With none to spare only a search can tell, and a long one is slow.
        if abs(distance) > _MOST_SEARCHED:
            return None
        hoped, board = max(fresh, DRAW), board.copy(stack=False)
        return hoped if any(self.result(board) == -hoped for _ in _after_each_move(board)) else hoped - 1


def some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")


@functools.cache
def _opened(tablebase: Tablebase) -> _Tables:
    folder = found_here(tablebase.folder)
    try:
        if Tablebase.at(folder).digest != tablebase.digest:
            raise ValueError(f"{folder} holds other tables than the run began with")
    except (ValueError, OSError) as error:
        raise RunError(f"every machine needs the run's tablebase: {error}") from None
    return _Tables(folder)


def _ending(board: chess.Board) -> str:
    return syzygy.normalize_tablename(syzygy.calc_key(board))


def _after_each_move(board: chess.Board) -> Iterator[None]:
    for move in list(board.legal_moves):
        board.push(move)
        yield
        board.pop()


def _is_whole(path: Path, known: dict[str, list[int]]) -> bool:
    """A table ends in 16 bytes of checksum, after blocks of 64. One that another generator made is not `known`."""
    with path.open("rb") as file:
        if path.stat().st_size % 64 != 16 or not (start := file.read(80)).startswith(_MAGIC[path.suffix]):
            return False
        file.seek(-16, 2)
        end = file.read()
    ends = {zlib.crc32(start), zlib.crc32(end)}
    if path.name in known and any(ends.intersection(own[:2]) for own in known.values()):
        return zlib.crc32(path.read_bytes()) == known[path.name][2]
    return any(end)
