"""Polyglot books: each line of book moves, followed from the start to its end, gives one position."""

from collections.abc import Iterator
from typing import Any, cast

import chess
import chess.polyglot

from harness.books.position import Position
from harness.errors import InputError

DEFAULT_PLIES = 16


class _Entries(chess.polyglot.MemoryMappedReader):
    """python-chess's reader over bytes, as a book from an archive has no file to map."""

    def __init__(self, data: bytes) -> None:
        self.mmap = cast(Any, data)

    def __len__(self) -> int:
        return len(cast(bytes, self.mmap)) // chess.polyglot.ENTRY_STRUCT.size


def read_polyglot(data: bytes, source: str, plies: int | None, chess960: bool) -> Iterator[Position]:
    if len(data) % chess.polyglot.ENTRY_STRUCT.size:
        raise InputError("not a Polyglot book: its size is no multiple of 16 bytes", source, 1)
    reader = _Entries(data)

    def listed(board: chess.Board) -> list[chess.Board]:
        return [_after(board, entry.move) for entry in reader.find_all(board)]

    def answered(board: chess.Board) -> list[chess.Board]:
        """A repertoire lists one side's moves only. The other side's are those that it has an answer to."""
        return [child for move in sorted(board.legal_moves, key=str) if listed(child := _after(board, move))]

    start = chess.Board(chess960=chess960)
    has_white, has_black = bool(listed(start)), bool(answered(start))
    if not has_white and not has_black:
        raise InputError("not a Polyglot book, or one with no line from the starting position", source, 1)
    pending, seen, number = [start], set(), 0
    while pending:
        board = pending.pop()
        follow = listed if (has_white if board.turn else has_black) else answered
        children = follow(board) if board.ply() < (plies or DEFAULT_PLIES) else []
        if not children:
            number += 1
            yield Position.of(board, "", number)
        for child in reversed(children):
            if (key := chess.polyglot.zobrist_hash(child)) not in seen:
                seen.add(key)
                pending.append(child)


def _after(board: chess.Board, move: chess.Move) -> chess.Board:
    child = board.copy(stack=False)
    child.push(move)
    return child
