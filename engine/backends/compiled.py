"""The compiled backend: carries boards into the engine's state and results out of it."""

import functools
import operator
import struct
from array import array
from collections.abc import Collection, Sequence
from time import perf_counter_ns, thread_time_ns
from typing import TYPE_CHECKING, Any

import chess
import numpy as np

from engine.backends.game_so_far import has_new_repetition, reversible_moves
from engine.backends.packed_network import packed_network
from engine.backends.packed_weights import packed_weights
from engine.backends.table_memory import Storage
from engine.constants import MAX_DEPTH
from engine.core import entry
from engine.core.board.position import IDENTITY, OTHER_VIEW, PROMOTION_SHIFT, TO_SHIFT
from engine.core.builds import UNSOUND, Build, build_for
from engine.core.jit.records import allocate, dtype_of, view
from engine.core.search.tree import UNKNOWN
from engine.core.state import FIFTY_MOVES, MAX_PLY, MEMO_FULL, Request, Result, State
from engine.errors import PositionError
from engine.options import COUNTERS, OPTIONS, Options
from engine.options.memory import memory_rule
from engine.reference.rules import no_move_error, require_sound
from engine.result import SearchResult
from engine.system.cpu_clock import SHORTEST_CPU_NS

if TYPE_CHECKING:
    from engine.plugins.native import NativePlugin

# A state starts with the request, the result and the counters. Every search passes them, so they go in one piece.
_REQUEST = struct.Struct(f"={dtype_of(Request).itemsize // 8}Q")
_ANSWERED = (*Result.__annotations__, *COUNTERS)
_ANSWER = struct.Struct(f"={len(_ANSWERED)}q")
_ADDED = ("move", "score", "time_ns", "cpu_ns", "pv", "plugin_counters", "waited_ns", "repeats", "memory_bytes")
"""The fields that Python works out."""
_in_order = operator.itemgetter(*map((*_ADDED, *_ANSWERED).index, SearchResult._fields))
_NO_LIMIT = 1 << 62
_LONGEST_LINE = 160
_TURNS = {turn: [not turn, turn] * MAX_PLY for turn in chess.COLORS}
"""Who moves after the first move of a line."""


class CompiledSearch:
    """One search state. Use it from one thread at a time, `stop`, `stop_at` and `progress` aside."""

    def __init__(self, options: Options, build: Build | None = None) -> None:
        self._options = options
        self._build = build or build_for(options.is_plain)
        self._states = allocate(State, busiest="stack")
        np.asarray(self._states)["stack"]["ply"] = range(MAX_PLY)
        self._state = view(self._states)
        self._lines: list[Any] = [self._state.lines[depth] for depth in range(MAX_DEPTH + 1)]
        self._bytes = np.asarray(self._states).view(np.uint8).data
        for key, option in OPTIONS.items():
            setattr(self._state.options, key, option.code(getattr(options, key)))
        np.asarray(self._states)["weights"] = packed_weights(options.evaluation)
        self._network = options.evaluation.network and packed_network(options.evaluation.network, self._state.net)
        most_nodes = options.nodes if options.nodes and options.node_limit == "hard" else _NO_LIMIT
        self._limits = (options.depth or MAX_DEPTH, most_nodes, options.budgeted)
        self._storage = Storage(self._states, options.table, options.table_mb) if options.table != "off" else None
        self._past = np.asarray(self._states)["past"][0].data
        self._awaits_third = (options.draws, options.repetition) == ("tree", "third")
        self._first_turn: chess.Color | None = None
        self._chess960 = False
        self._plugin = _plug_in(options, self._state)
        self._memory = memory_rule(options, self._plugin.cells if self._plugin else 0)
        self._filled = self._state.tree if options.algorithm == "mcts" else self._state.table

    def new_game(self) -> None:
        self._first_turn = None
        self._state.recall.kept.count = 0

    def stop(self) -> None:
        self._state.cancelled = 1

    def stop_at(self, moment_ns: int, last_iteration_ns: int) -> None:
        self._state.cancel_at, self._state.last_iteration_at = moment_ns, last_iteration_ns

    def clear_stop(self) -> None:
        state = self._state
        state.cancelled = state.cancel_at = state.last_iteration_at = 0

    def search(self, board: chess.Board, banned: Collection[chess.Move] = ()) -> SearchResult:
        forget = self._first_turn is None or self._options.keep == "move"
        if forget:
            self._first_turn = board.turn
        if self._storage:
            # A kept score could hide that a position is now a draw.
            self._storage.start_search(forget or (self._awaits_third and has_new_repetition(board)))
        past, has_passant = reversible_moves(board)
        while True:
            if self._plugin:
                self._plugin.start(forget)
            if not self._prepare(board, forget, *self._limits, past, banned):
                raise no_move_error(board)
            if has_passant:  # Below the root, even an illegal capture en passant sets a position apart.
                self._state.path[FIFTY_MOVES - len(past)] = 0
            status, time_ns, cpu_ns = self._run()
            if status != MEMO_FULL or self._storage is None:
                return self._result(board.turn, time_ns, cpu_ns if time_ns >= SHORTEST_CPU_NS else None)
            self._storage.grow_memo()

    def search_within(
        self, board: chess.Board, nodes: int, depth: int | None = None, banned: Collection[chess.Move] = ()
    ) -> SearchResult:
        """It stops at so many nodes, whatever its own budget. If `depth` is given, a mate does not end it sooner."""
        usual = self._limits
        self._limits = (depth or usual[0], nodes, usual[2] and not depth)
        try:
            return self.search(board, banned)
        finally:
            self._limits = usual

    def progress(self, turn: chess.Color) -> SearchResult | None:
        """The last finished iteration with the counts so far, or `None` before the first."""
        result = self._result(turn, 0, 0)
        return result if result.depth else None

    def legal_moves(self, board: chess.Board) -> list[chess.Move]:
        """In base order."""
        count = self._prepare(board, False, *self._limits)
        turn, moves = board.turn, self._state.stack[0].moves
        return [decode_move(moves[at] & IDENTITY, turn) for at in range(count)]

    def perft(self, board: chess.Board, depth: int) -> int:
        self._prepare(board, False, depth, _NO_LIMIT, False)
        return entry.perft(self._states) if depth else 1

    def transcribe(self, board: chess.Board, moves: list[chess.Move]) -> list[str]:
        self._prepare(board, False, *self._limits)
        codes: Any = np.array([encode_move(move) for move in moves], np.int64)
        text: Any = np.empty(_LONGEST_LINE * len(moves), np.uint8)
        length = entry.transcribe(self._states, codes, board.halfmove_clock, board.fullmove_number, text)
        if length == entry.ILLEGAL:
            raise PositionError(f"one of the moves from {board.fen()} is not legal")
        return bytes(text[:length]).decode().splitlines()

    def _prepare(
        self,
        board: chess.Board,
        forget: bool,
        depth: int,
        nodes: int,
        budgeted: bool,
        past: Sequence[chess.Move] = (),
        banned: Collection[chess.Move] = (),
    ) -> int:
        if board.uci_variant != "chess":
            require_sound(board)
        if board.chess960 != self._chess960:
            np.asarray(self._states)["stack"]["chess960"] = self._chess960 = board.chess960
        turn = board.turn
        if past:
            self._past[: len(past)] = array("H", [move.from_square | move.to_square << TO_SHIFT for move in past])
        # Side 0 is whoever moved when the tables were last empty, so mirrored games hash alike.
        _REQUEST.pack_into(
            self._bytes, 0,
            board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings,
            board.occupied_co[turn], board.occupied_co[not turn],
            board.clean_castling_rights(), 0 if board.ep_square is None else 1 << board.ep_square,
            not turn, turn != self._first_turn, forget, depth, nodes, budgeted,
            len(past), len(banned), board.halfmove_clock,
        )  # fmt: skip
        count = self._build.prepare(self._states)
        if count == UNSOUND:
            require_sound(board)
            raise PositionError(f"impossible position ({board.fen()})")
        for at, move in enumerate(banned):
            self._state.banned[at] = encode_move(move) ^ (0 if turn else OTHER_VIEW)
        return count

    def _run(self) -> tuple[int, int, int]:
        search, states = self._build.search, self._states
        if self._options.time_ms is not None:
            self._state.deadline = perf_counter_ns() + self._options.time_ms * 1_000_000
        cpu_start = thread_time_ns()
        start = perf_counter_ns()
        status = search(states)
        end = perf_counter_ns()
        return status, end - start, thread_time_ns() - cpu_start

    def _result(self, turn: chess.Color, time_ns: int, cpu_ns: int | None) -> SearchResult:
        answer = _ANSWER.unpack_from(self._bytes, _REQUEST.size)
        code, score, depth, _, seldepth = answer[:5]
        move, line = decode_move(code & IDENTITY, turn), self._lines[depth]
        pv = move, *map(decode_move, line.moves[1 : line.length], _TURNS[turn])
        counted = (self._plugin and self._plugin.counts()) or None
        memory = self._memory(seldepth, self._filled.used)
        added = move, None if score == UNKNOWN else score, time_ns, cpu_ns, pv, counted, None, None, memory
        return tuple.__new__(SearchResult, _in_order(added + answer))


def _plug_in(options: Options, state: State) -> "NativePlugin | None":
    if not options.plugin:
        return None
    from engine.plugins.native import NativePlugin  # Late, so that no other search waits for its imports.

    return NativePlugin(options.plugin, options.params, state.hooks, functools.partial(_is_due, state))


def _is_due(state: State) -> bool:
    return bool(state.cancelled) or any(0 < moment <= perf_counter_ns() for moment in (state.deadline, state.cancel_at))


def encode_move(move: chess.Move) -> int:
    """From White's side of the board."""
    return move.from_square | move.to_square << TO_SHIFT | ((move.promotion or 1) - 1) << PROMOTION_SHIFT


def decode_move(identity: int, turn: chess.Color) -> chess.Move:
    if not turn:
        identity ^= OTHER_VIEW
    promotion = identity >> PROMOTION_SHIFT
    return chess.Move(identity & 63, identity >> TO_SHIFT & 63, promotion + 1 if promotion else None)
