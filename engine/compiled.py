"""The compiled backend: carries boards into the engine's state and results out of it."""

import functools
import struct
import threading
from time import perf_counter_ns, thread_time_ns
from typing import Any

import chess
import numpy as np

from engine.constants import MAX_DEPTH, MAX_PHASE
from engine.core import entry
from engine.core.evaluate import PACKING
from engine.core.position import IDENTITY, OTHER_VIEW, PROMOTION_SHIFT, TO_SHIFT
from engine.core.root import NO_SCORE
from engine.core.state import MEMO_FULL, REQUEST, RESULT, STATE, SWITCHES
from engine.errors import PositionError
from engine.options import ALGORITHMS, KILLER_SCHEMES, TABLES, Options
from engine.presets import Evaluation
from engine.result import SearchResult
from engine.rules import drawing_moves, no_move_error, require_sound
from engine.storage import Storage

_REQUEST = struct.Struct(f"={REQUEST.itemsize // 8}Q")
_RESULT = struct.Struct(f"={RESULT.itemsize // 8}q")
_RESULT_OFFSET = REQUEST.itemsize
_NO_NODE_LIMIT = 1 << 62
_LONGEST_LINE = 160


class CompiledSearch:
    """One search state. Use it from one thread at a time, `stop` and `progress` aside."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._states: Any = np.zeros(1, STATE)
        self._bytes = self._states.view(np.uint8).data
        self._cancelled = self._states["cancelled"]
        self._states["options"] = _switches(options)
        self._states["weights"] = _weights(options.evaluation)
        self._limits = (options.depth or MAX_DEPTH, options.nodes or _NO_NODE_LIMIT, options.budgeted)
        self._storage = Storage(self._states, options.table, options.table_mb) if options.table != "off" else None
        self._first_turn: chess.Color | None = None

    def new_game(self) -> None:
        self._first_turn = None
        self._states["replies_kept"]["count"] = 0

    def stop(self) -> None:
        self._cancelled[0] = 1

    def clear_stop(self) -> None:
        self._cancelled[0] = 0

    def search(self, board: chess.Board) -> SearchResult:
        forget = self._first_turn is None or self._options.keep == "move"
        if forget:
            self._first_turn = board.turn
        if self._storage:
            self._storage.start_search(forget)
        while True:
            if not self._prepare(board, forget, *self._limits, history=True):
                raise no_move_error(board)
            status, time_ns, cpu_ns = self._run()
            if status != MEMO_FULL or self._storage is None:
                return self._result(board.turn, time_ns, cpu_ns)
            self._storage.grow_memo()

    def progress(self, turn: chess.Color) -> SearchResult | None:
        """The last finished iteration with the counts so far, or `None` before the first."""
        result = self._result(turn, 0, 0)
        return result if result.depth else None

    def legal_moves(self, board: chess.Board) -> list[chess.Move]:
        """In base order."""
        count = self._prepare(board, False, *self._limits)
        turn = board.turn
        return [_decode(move & IDENTITY, turn) for move in self._root_moves[:count].tolist()]

    def perft(self, board: chess.Board, depth: int) -> int:
        self._prepare(board, False, depth, _NO_NODE_LIMIT, False)
        return entry.perft(self._states) if depth else 1

    def transcribe(self, board: chess.Board, moves: list[chess.Move]) -> list[str]:
        self._prepare(board, False, *self._limits)
        codes, text = (
            np.array([_encode(move) for move in moves], np.int64),
            np.empty(_LONGEST_LINE * len(moves), np.uint8),
        )
        length = entry.transcribe(self._states, codes, board.halfmove_clock, board.fullmove_number, text)
        if length == entry.UNSOUND:
            raise PositionError(f"one of the moves from {board.fen()} is not legal")
        return text[:length].tobytes().decode().splitlines()

    @functools.cached_property
    def _root_moves(self) -> Any:
        return self._states["stack"]["moves"][0, 0]

    def _prepare(
        self, board: chess.Board, forget: bool, depth: int, nodes: int, budgeted: bool, history: bool = False
    ) -> int:
        if board.chess960 or board.uci_variant != "chess":
            require_sound(board)
        turn = board.turn
        drawing = drawing_moves(board) if history and board.halfmove_clock >= 3 else ()
        # Side 0 is whoever moved when the tables were last empty, so mirrored games hash alike.
        _REQUEST.pack_into(
            self._bytes, 0,
            board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings,
            board.occupied_co[turn], board.occupied_co[not turn],
            board.clean_castling_rights(), 0 if board.ep_square is None else 1 << board.ep_square,
            not turn, turn != self._first_turn, forget, depth, nodes, budgeted, len(drawing),
        )  # fmt: skip
        count = entry.prepare(self._states)
        if count == entry.UNSOUND:
            require_sound(board)
            raise PositionError(f"impossible position ({board.fen()})")
        if drawing:
            self._states["drawing"][0, : len(drawing)] = [
                _encode(move) ^ (0 if turn else OTHER_VIEW) for move in drawing
            ]
        return count

    def _run(self) -> tuple[int, int, int]:
        search, states, timer = entry.search, self._states, None
        if self._options.time_ms is not None:
            timer = threading.Timer(self._options.time_ms / 1000, states["out_of_time"].fill, (1,))
            timer.daemon = True
            timer.start()
        try:
            cpu_start = thread_time_ns()
            start = perf_counter_ns()
            status = search(states)
            end = perf_counter_ns()
            return status, end - start, thread_time_ns() - cpu_start
        finally:
            if timer:
                timer.cancel()
                timer.join()

    def _result(self, turn: chess.Color, time_ns: int, cpu_ns: int) -> SearchResult:
        move, score, *counters = _RESULT.unpack_from(self._bytes, _RESULT_OFFSET)
        score = None if score == NO_SCORE else score
        return SearchResult._make((_decode(move & IDENTITY, turn), score, *counters, time_ns, cpu_ns))


def _encode(move: chess.Move) -> int:
    """From White's side of the board."""
    return move.from_square | move.to_square << TO_SHIFT | ((move.promotion or 1) - 1) << PROMOTION_SHIFT


def _decode(identity: int, turn: chess.Color) -> chess.Move:
    if not turn:
        identity ^= OTHER_VIEW
    promotion = identity >> PROMOTION_SHIFT
    return chess.Move(identity & 63, identity >> TO_SHIFT & 63, promotion + 1 if promotion else None)


def _switches(options: Options) -> tuple[int, ...]:
    coded = {
        "algorithm": ALGORITHMS.index(options.algorithm),
        "killer": KILLER_SCHEMES.index(options.killer),
        "captures": options.captures != "off",
        "table": TABLES.index(options.table),
        "strict": options.cutoff == "strict",
    }
    return tuple(coded[name] if name in coded else getattr(options, name) for name in SWITCHES.names or ())


@functools.lru_cache(maxsize=64)
def _weights(evaluation: Evaluation) -> tuple[Any, ...]:
    opening, ending = evaluation.opening, evaluation.ending
    squares = [[(opening.worth(p, s) << PACKING) + ending.worth(p, s) for s in range(64)] for p in range(6)]
    mobility = [(early << PACKING) + late for early, late in zip(opening.mobility, ending.mobility, strict=True)]
    mobility_phase = evaluation.mobility_phase if any(mobility) else MAX_PHASE + 1
    return squares, mobility, evaluation.phase_weights, evaluation.blend, mobility_phase, evaluation.mop_up
