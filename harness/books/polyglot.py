"""Polyglot books: each line of book moves, followed from the start to its end, gives one position."""

from collections.abc import Iterator
from pathlib import Path

import chess
import chess.polyglot

from harness.books.position import Position
from harness.errors import InputError

DEFAULT_PLIES = 16


def read_polyglot(path: Path, plies: int | None) -> Iterator[Position]:
    try:
        reader = chess.polyglot.open_reader(path)
    except (OSError, ValueError):
        raise InputError("not a Polyglot book: its size is no multiple of 16 bytes", path, 1) from None
    with reader:
        if reader.get(chess.Board()) is None:
            raise InputError("not a Polyglot book, or one with no move for the starting position", path, 1)
        pending, seen, number = [chess.Board()], set(), 0
        while pending:
            board = pending.pop()
            moves = [] if board.ply() >= (plies or DEFAULT_PLIES) else [entry.move for entry in reader.find_all(board)]
            if not moves:
                number += 1
                yield Position.of(board, "", number)
            for move in reversed(moves):
                child = board.copy(stack=False)
                child.push(move)
                if (key := chess.polyglot.zobrist_hash(child)) not in seen:
                    seen.add(key)
                    pending.append(child)
