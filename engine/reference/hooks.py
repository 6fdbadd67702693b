"""Where the reference search asks a plug-in, if it has one. The calls come in the compiled engine's order."""

from collections.abc import Callable

import chess

from engine.constants import INFINITY, MAX_STATIC
from engine.evaluations.score import static_score
from engine.options import Options


class Hooks:
    """Those of no plug-in. A board is at the node whose ply is given."""

    cells = 0
    """Of the plug-in's `MEMORY`."""

    def __init__(self, options: Options) -> None:
        self.options = options

    def forget(self) -> None:
        """When killers are."""

    def start(self, board: chess.Board) -> None:
        """A search begins."""

    def counts(self) -> dict[str, int]:
        return {}

    def played(self, ply: int) -> None:
        """A move has led to a new node at this ply."""

    def evaluate(self, board: chess.Board, ply: int) -> int:
        return static_score(board, self.options.evaluation)

    def static(self, board: chess.Board, ply: int) -> int:
        """The same, for a technique to judge a node by."""
        return self.evaluate(board, ply)

    def enter(self, ply: int, depth: int, alpha: int, beta: int) -> None:
        """A node's moves are about to be ordered."""

    def sort(self, board: chess.Board, moves: list[chess.Move], ply: int, taken: Callable[[chess.Move], bool]) -> None:
        """`taken` is true of the moves that another ordering will place."""

    def verdict(self, board: chess.Board, move: chess.Move, ply: int, alpha: int, searched: int) -> int | None:
        """Plies to take off the move, or `None` to skip it."""
        return 0

    def cut_off(self, board: chess.Board, move: chess.Move, ply: int, alpha: int, searched: int) -> None:
        """`alpha` is from before the move."""


class PluginHooks(Hooks):
    def __init__(self, options: Options, is_due: Callable[[], bool]) -> None:
        from engine.plugins.plain import PlainPlugin  # Late, as it imports NumPy.

        super().__init__(options)
        assert options.plugin
        self._file, self._plugin = options.plugin, PlainPlugin(options.plugin, options.params, is_due)
        self.cells = self._plugin.cells
        self._margin = options.cutoff == "strict"
        self._statics: dict[int, int] = {}
        self._windows: dict[int, tuple[int, int, int]] = {}

    def forget(self) -> None:
        self._plugin.forget()

    def start(self, board: chess.Board) -> None:
        self._plugin.start()
        self._statics = {0: self.evaluate(board, 0)}

    def counts(self) -> dict[str, int]:
        return self._plugin.counts()

    def played(self, ply: int) -> None:
        self._statics.pop(ply, None)

    def evaluate(self, board: chess.Board, ply: int) -> int:
        score = super().evaluate(board, ply)
        if "evaluate" in self._file.hooks:
            score += self._plugin.call("evaluate", board, chess.Move.null(), ply, (0, -INFINITY, INFINITY), 0, score)
        return max(-MAX_STATIC, min(MAX_STATIC, score))

    def static(self, board: chess.Board, ply: int) -> int:
        if ply not in self._statics:
            self._statics[ply] = self.evaluate(board, ply)
        return self._statics[ply]

    def enter(self, ply: int, depth: int, alpha: int, beta: int) -> None:
        self._windows[ply] = depth, alpha, beta

    def sort(self, board: chess.Board, moves: list[chess.Move], ply: int, taken: Callable[[chess.Move], bool]) -> None:
        if "order" in self._file.hooks:
            alpha = self._windows[ply][1]
            moves.sort(key=lambda move: 0 if taken(move) else -self._ask("order", board, move, ply, alpha, 0))

    def verdict(self, board: chess.Board, move: chess.Move, ply: int, alpha: int, searched: int) -> int | None:
        hooks = self._file.hooks if ply else ()
        if self._file.reads_static and ("prune" in hooks or "reduce" in hooks):
            self.static(board, ply)
        if "prune" in hooks and searched and self._ask("prune", board, move, ply, alpha, searched):
            return None
        plies = self._ask("reduce", board, move, ply, alpha, searched) if "reduce" in hooks else 0
        if plies >= 0:
            return plies if alpha > -INFINITY else 0
        return -max(0, min(-plies, 2 * self._windows[0][0] - ply - self._windows[ply][0]))

    def cut_off(self, board: chess.Board, move: chess.Move, ply: int, alpha: int, searched: int) -> None:
        if "on_cutoff" in self._file.hooks:
            self._ask("on_cutoff", board, move, ply, alpha, searched)

    def _ask(self, hook: str, board: chess.Board, move: chess.Move, ply: int, alpha: int, searched: int) -> int:
        """Under a strict cut-off, the engine keeps each bound one further out."""
        depth, _, beta = self._windows[ply]
        window = depth, max(alpha - self._margin, -INFINITY), min(beta + self._margin, INFINITY)
        static = self.static(board, ply) if self._file.reads_static else 0
        return self._plugin.call(hook, board, move, ply, window, searched, static)
