"""The engine as Python sees it."""

import random
import threading
from collections.abc import Iterable
from time import perf_counter_ns, thread_time_ns
from typing import TYPE_CHECKING, Protocol

import chess

from engine import values
from engine.constants import MAX_DEPTH
from engine.errors import OptionError, PositionError
from engine.options import Options
from engine.options.memory import FRAME
from engine.reference import ReferenceSearch, base_order
from engine.reference.rules import board_of, no_move_error, require_sound
from engine.result import SearchResult
from engine.system.cpu_clock import SHORTEST_CPU_NS

if TYPE_CHECKING:
    from engine.backends.compiled import CompiledSearch
    from engine.backends.mcts import MonteCarloSearch


class Searcher:
    """A search algorithm with its options, spelled as in a config.

    >>> Searcher(depth=2, evaluation="material").search(chess.Board()).nodes
    59

    Bad options raise `OptionError`, and a plug-in's faults `PluginError`. `seed` matters to the algorithms `random` and
    `mcts` alone. One thread may search while others call `stop` and `progress`; a compiled search frees the GIL.
    """

    def __init__(self, *, seed: int = 0, **options: object) -> None:
        self.options = Options.parse(options)
        self._seed = seed
        self._mover = _RandomMover(seed)
        self._backend: _Backend = self._mover
        self._seeded: _RandomMover | MonteCarloSearch = self._mover
        self._compiled: CompiledSearch | None = None
        if self.options.backend == "reference":
            self._backend = ReferenceSearch(self.options)
        elif self.options.algorithm == "mcts":
            self._backend = self._compiled = self._seeded = _monte_carlo(self.options, seed)
        elif self.options.algorithm != "random":
            self._backend = self._compiled = _compiled(self.options)

    def search(self, board: chess.Board | str, moves: Iterable[chess.Move] | None = None) -> SearchResult:
        """Choose a move on a board or in a FEN, from `moves` if they are given. The move stack is the game so far.

        The board is left as it was. Raises `PositionError` if the position is impossible or has no move to choose.
        """
        try:
            board = board if isinstance(board, chess.Board) else _board_of(str(board))
            return self._backend.search(board) if moves is None else self._search_among(board, set(moves))
        finally:
            self._backend.clear_stop()

    def search_within(self, board: chess.Board, moves: Iterable[chess.Move], depth: int, nodes: int) -> SearchResult:
        """Like `search`, to these limits in place of its own, and on past a mate. Only a compiled search has it."""
        if not self._compiled:
            raise OptionError("only a compiled search takes other limits; use backend: compiled", "backend")
        try:
            banned = _all_but(board, set(moves))
            return self._compiled.search_within(board, nodes, values.integer(depth, 1, MAX_DEPTH), banned)
        finally:
            self._backend.clear_stop()

    def new_game(self, seed: int | None = None) -> None:
        """Forget what `keep: game` and `recall` kept, and any pending `stop`. Reseeds `random` and `mcts`."""
        self._seeded.seed = self._seed if seed is None else seed
        self._backend.new_game()
        self._backend.clear_stop()

    def stop(self) -> None:
        """End the running search, or the next one if none is running.

        It returns its last finished iteration. If there is none, it has depth 0, no score and a legal move.
        """
        self._backend.stop()

    def stop_at(self, moment_ns: int, last_iteration_ns: int = 0) -> None:
        """Like `stop`, once `time.perf_counter_ns` reaches this moment.

        If `last_iteration_ns` is given, no iteration begins after that moment, nor a second one for a forced move.
        """
        self._backend.stop_at(moment_ns, last_iteration_ns)

    def progress(self, board: chess.Board) -> SearchResult | None:
        """While another thread searches `board`: its last finished iteration and counts so far, untimed."""
        return self._backend.progress(board.turn)

    def _search_among(self, board: chess.Board, moves: set[chess.Move]) -> SearchResult:
        banned = _all_but(board, moves)
        if self._compiled:
            return self._compiled.search(board, banned)
        if self._backend is self._mover:
            return self._mover.search(board, moves)
        raise OptionError("the reference backend searches every move; use backend: compiled", "backend")


def perft(board: chess.Board, depth: int) -> int:
    """The number of legal move sequences of exactly `depth` plies."""
    try:
        depth = values.integer(depth, 0, MAX_DEPTH)
    except ValueError as error:
        raise ValueError(f"depth: {error}") from None
    return _move_generator().perft(board, depth)


def legal_moves(board: chess.Board) -> list[chess.Move]:
    """The compiled generator's moves, in base order."""
    return _move_generator().legal_moves(board)


def transcribe(board: chess.Board, moves: list[chess.Move]) -> list[str]:
    """For each move played from `board`: the FEN before it, its UCI, its SAN and the number of legal moves.

    Commas part the four. It is the text that python-chess gives, far sooner.
    """
    return _move_generator().transcribe(board, moves)


def _all_but(board: chess.Board, moves: set[chess.Move]) -> set[chess.Move]:
    require_sound(board)
    legal = set(board.legal_moves)
    if not moves or not moves <= legal:
        raise PositionError(
            f"the moves to choose from must be some of the legal moves, as `chess.Move`s, in {board.fen()}"
        )
    return legal - moves


def _board_of(fen: str) -> chess.Board:
    try:
        return board_of(fen)
    except ValueError as error:
        raise PositionError(f"not a FEN: {str(error)[:160]}") from None


class _Backend(Protocol):
    def search(self, board: chess.Board) -> SearchResult: ...
    def new_game(self) -> None: ...
    def stop(self) -> None: ...
    def stop_at(self, moment_ns: int, last_iteration_ns: int) -> None: ...
    def clear_stop(self) -> None: ...
    def progress(self, turn: chess.Color) -> SearchResult | None: ...


class _RandomMover:
    """Plays any legal move. It ends at once, so there is nothing to stop or to report on."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._random = random.Random(seed)

    def search(self, board: chess.Board, among: set[chess.Move] | None = None) -> SearchResult:
        require_sound(board)
        cpu_start, start = thread_time_ns(), perf_counter_ns()
        moves = base_order(board)
        if not moves:
            raise no_move_error(board)
        choices = moves if among is None else [move for move in moves if move in among]
        move = choices[int(self._random.random() * len(choices))]
        time_ns = perf_counter_ns() - start
        cpu_ns = thread_time_ns() - cpu_start if time_ns >= SHORTEST_CPU_NS else None
        return SearchResult(move, None, 0, len(moves), time_ns=time_ns, cpu_ns=cpu_ns, memory_bytes=FRAME)

    def new_game(self) -> None:
        self._random.seed(self.seed)

    def stop(self) -> None:
        return None

    def stop_at(self, moment_ns: int, last_iteration_ns: int) -> None:
        return None

    def clear_stop(self) -> None:
        return None

    def progress(self, turn: chess.Color) -> None:
        return None


def _compiled(options: Options) -> "CompiledSearch":
    from engine.backends.compiled import CompiledSearch  # Late, so that only a compiled search waits for Numba.

    return CompiledSearch(options)


def _monte_carlo(options: Options, seed: int) -> "MonteCarloSearch":
    from engine.backends.mcts import MonteCarloSearch  # Late, for the same reason.

    return MonteCarloSearch(options, seed)


_PER_THREAD = threading.local()


def _move_generator() -> "CompiledSearch":
    if not hasattr(_PER_THREAD, "generator"):
        _PER_THREAD.generator = _compiled(Options.parse({"evaluation": "material"}))
    generator: CompiledSearch = _PER_THREAD.generator
    return generator
