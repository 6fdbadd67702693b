"""The reference search itself."""

from collections import Counter, defaultdict
from functools import cached_property
from time import perf_counter_ns, thread_time_ns
from typing import Any

import chess

from engine.constants import INFINITY, MATE, MAX_STATIC
from engine.errors import OptionError
from engine.evaluations.exchange import exchange
from engine.options import DEFAULT_DEPTH, Options
from engine.options.memory import memory_rule
from engine.reference.hooks import Hooks, PluginHooks
from engine.reference.moves import captures_among, count_node, is_quiet, listed_moves
from engine.reference.quiescence import quiesce
from engine.reference.reductions import late_move_reduction, null_move_reduction, trusts_null_move
from engine.reference.rules import history_moves, no_move_error, require_sound
from engine.result import SearchResult
from engine.system.cpu_clock import SHORTEST_CPU_NS


class ReferenceSearch:
    implements: tuple[str, ...] = ()
    """The options that a subclass adds itself, like `("table",)`. If it names `quiescence`, that replaces ours."""
    returning: tuple[chess.Move, ...] = ()
    _cancel_at = 0

    def __init__(self, options: Options) -> None:
        self.options = options
        self.stopped = False
        self.new_game()

    def new_game(self) -> None:
        """Empty all that the search has learnt. Under `keep: move` this runs before every search."""
        self.killers: defaultdict[int, dict[chess.Move, int]] = defaultdict(dict)  # by ply: move -> weight
        self.history: Counter[tuple[int, int]] = Counter()
        self._replies: dict[tuple[bool, int, int], chess.Move] = {}  # by side to move and last move
        self._hooks.forget()

    def search(self, board: chess.Board) -> SearchResult:
        self._refuse_what_it_lacks()
        require_sound(board)
        moves, depth = listed_moves(board, self.options), self.options.depth or DEFAULT_DEPTH
        if not moves:
            raise no_move_error(board)
        if self.options.keep == "move":
            self.new_game()
        board = board.copy()
        (self.drawing, self.returning), self.best_move = history_moves(board, self.options.repetition), moves[0]
        self.counts: Counter[str] = Counter()
        cpu_start, start = thread_time_ns(), perf_counter_ns()
        self._hooks.start(board)
        score = self.negamax(board, depth, 0, -INFINITY, INFINITY)
        self.counts.update(time_ns=perf_counter_ns() - start, cpu_ns=thread_time_ns() - cpu_start)
        counts: dict[str, Any] = {**self.counts, "plugin_counters": self._hooks.counts() or None}
        plies = counts.pop("seldepth", 0)
        if type(self) is ReferenceSearch:  # A subclass may enter nodes itself, and keep anything.
            counts |= {"seldepth": plies, "memory_bytes": memory_rule(self.options, self._hooks.cells)(plies, 0)}
        found = SearchResult(self.best_move, score, depth, len(moves), **counts)
        if found.time_ns < SHORTEST_CPU_NS:
            found = found._replace(cpu_ns=None)
        return found._replace(score=None, depth=0) if self.stopped else found

    def negamax(self, board: chess.Board, depth: int, ply: int, alpha: int, beta: int) -> int:
        """The value of the position for the side to move (fail-soft)."""
        if board.is_checkmate():
            return ply - MATE
        if depth <= 0:
            if self.options.quiescence and "quiescence" not in self.implements:
                return quiesce(board, self._hooks, self.counts, ply, alpha, beta)
            self.counts["leaves"] += 1
            return self._hooks.evaluate(board, ply)
        enough = beta + self._tie_margin  # The least score that cuts off.

        if ply > 0 and (reduction := null_move_reduction(board, self._hooks, depth, ply, enough)):
            board.push(chess.Move.null())
            self._hooks.played(ply + 1)
            count_node(self.counts, ply + 1, null_tries=1)
            score = self._test(board, depth - reduction - 1, ply + 1, enough)
            board.pop()
            if score >= enough and trusts_null_move(board, self.options, depth):
                self.counts["null_cutoffs"] += 1
                return min(score, MAX_STATIC)
            if score >= enough:  # It may be zugzwang.
                self.counts["null_verifications"] += 1
                depth = max(depth - reduction, 1)

        self._hooks.enter(ply, depth, alpha, beta)
        moves = self.order(board, listed_moves(board, self.options), ply)
        remembered = self._remembered(board, ply)
        best, number = -INFINITY if moves else 0, 0  # 0 is stalemate
        for move in moves:
            verdict = self._hooks.verdict(board, move, ply, alpha, number)
            if verdict is None:
                continue
            number += 1
            score = self._score_of(board, move, number, depth, ply, alpha, beta, verdict)
            if self._is_due():
                break
            if score > best:
                best = score
                if ply == 0:
                    self.best_move = move
            if self.options.algorithm == "minimax":
                continue
            cut = score >= enough
            if move in remembered:
                self.counts.update({f"{remembered[move]}_tries": 1, f"{remembered[move]}_cutoffs": int(cut)})
            if self.options.captures == "see" and ply > 0 and board.is_capture(move):
                self.counts["losing_captures"] += exchange(board, move) < 0
            self.learn(board, move, depth, ply, cut)
            if cut:
                self.counts["cutoffs"] += 1
                self.counts["first_move_cutoffs"] += number == 1
                self._hooks.cut_off(board, move, ply, alpha, number)
                break
            alpha = max(alpha, score)
        return best

    def order(self, board: chess.Board, moves: list[chess.Move], ply: int) -> list[chess.Move]:
        """Reorder a node's moves. Each sort is stable, so the last one has the highest priority."""
        if self.options.history:
            moves.sort(key=lambda m: 0 if board.is_capture(m) else -self.history[m.from_square, m.to_square])
        if self.options.killer == "weighted" and ply > 0:
            self.killers[ply] = dict(sorted(self.killers[ply].items(), key=lambda item: -item[1])[:2])
        remembered, by_captures = list(self._remembered(board, ply)), self.options.captures != "off"
        self._hooks.sort(board, moves, ply, lambda m: m in remembered or (by_captures and board.is_capture(m)))
        if remembered:
            moves.sort(key=lambda m: remembered.index(m) if m in remembered else len(remembered))
        if by_captures:
            captures = captures_among(board, listed_moves(board, self.options))
            losing = [move for move in captures if self.options.captures == "see" and exchange(board, move) < 0]
            moves = [m for m in captures if m not in losing] + [m for m in moves if m not in captures] + losing
        if self.options.root_sort and ply == 0:
            moves.sort(key=lambda m: self._score_after(board, m))
        return moves

    def learn(self, board: chess.Board, move: chess.Move, depth: int, ply: int, cut: bool) -> None:
        """Called after each searched move, with the board as it was before the move."""
        scheme = self.options.killer
        if cut:
            self.history[move.from_square, move.to_square] += depth * depth
        if scheme == "weighted" and (cut or move in self.killers[ply]):
            self.killers[ply][move] = self.killers[ply].get(move, 0) + (1 if cut else -1)
        elif cut and (scheme in ("recent", "shared") or (scheme == "quiet" and is_quiet(board, move))):
            store, size = (0, 5) if scheme == "shared" else (ply, 2)
            newest_first = [move, *(killer for killer in self.killers[store] if killer != move)]
            self.killers[store] = dict.fromkeys(newest_first[:size], 1)
        if cut and self.options.countermove and ply > 0 and board.peek() and is_quiet(board, move):
            self._replies[_last_move(board)] = move

    def stop(self) -> None:
        self.stopped = True

    def stop_at(self, moment_ns: int, last_iteration_ns: int = 0) -> None:
        self._cancel_at = moment_ns

    def clear_stop(self) -> None:
        self.stopped, self._cancel_at = False, 0

    def progress(self, turn: chess.Color) -> None:
        """There are no iterations to report on."""

    @property
    def _hooks(self) -> Hooks:
        self._kept_hooks.options = self.options  # A subclass may have replaced them.
        return self._kept_hooks

    @cached_property
    def _kept_hooks(self) -> Hooks:
        return PluginHooks(self.options, self._is_due) if self.options.plugin else Hooks(self.options)

    def _is_due(self) -> bool:
        if self._cancel_at and self._cancel_at <= perf_counter_ns():
            self.stopped = True
        return self.stopped

    @property
    def _tie_margin(self) -> int:
        return self.options.cutoff == "strict"

    def _remembered(self, board: chess.Board, ply: int) -> dict[chess.Move, str]:
        """The killers and then the countermove, each with its counters' name. Captures in order need no help."""
        if ply == 0:
            return {}
        found = dict.fromkeys(self.killers[0 if self.options.killer == "shared" else ply], "killer")
        found = found if self.options.killer != "off" else {}
        if self.options.countermove and (reply := self._replies.get(_last_move(board))) and is_quiet(board, reply):
            found.setdefault(reply, "countermove")
        return {m: name for m, name in found.items() if self.options.captures == "off" or not board.is_capture(m)}

    def _score_of(
        self,
        board: chess.Board,
        move: chess.Move,
        number: int,
        depth: int,
        ply: int,
        alpha: int,
        beta: int,
        verdict: int,
    ) -> int:
        """Search a node's `number`-th move: less deeply at first, if it is a late one or a plug-in says so."""
        drawn, depth = ply == 0 and move in self.drawing, depth - min(verdict, 0)
        reduction = 0 if drawn else late_move_reduction(board, self._hooks, move, depth, ply, number)
        reduction = min(reduction + max(verdict, 0), depth - 1)
        board.push(move)
        self._hooks.played(ply + 1)
        count_node(self.counts, ply + 1, reductions=int(reduction > 0), extensions=int(verdict < 0))
        better = alpha + 1 - self._tie_margin
        score = self._test(board, depth - 1 - reduction, ply + 1, better) if reduction else 0
        if not drawn and (not reduction or score >= better):
            self.counts["researches"] += reduction > 0
            score = -self.negamax(board, depth - 1, ply + 1, -beta, -alpha)
        board.pop()
        return min(score, 0) if ply == 0 and move in self.returning else score

    def _test(self, board: chess.Board, depth: int, ply: int, bound: int) -> int:
        """The score of the move just played, by a null window: all that it tells is whether it reaches `bound`."""
        return -self.negamax(board, depth, ply, -bound + self._tie_margin, 1 - bound - self._tie_margin)

    def _refuse_what_it_lacks(self) -> None:
        kind = type(self)
        if self.options.plugin and kind.negamax is not ReferenceSearch.negamax and "plugin" not in self.implements:
            raise OptionError(f"{kind.__name__} has a search of its own, which would not call a plug-in", "plugin")
        if lacking := [key for key in self.options.beyond_reference() if key not in self.implements]:
            what = self.options.algorithm if lacking[0] == "algorithm" else lacking[0]
            fix = f"remove it, or if {kind.__name__} adds it, give that class `implements = {tuple(lacking)}`"
            raise OptionError(f"the reference search has no {what}; {fix}", lacking[0])

    def _score_after(self, board: chess.Board, move: chess.Move) -> int:
        board.push(move)
        score = self._hooks.evaluate(board, 1)
        board.pop()
        return score


def _last_move(board: chess.Board) -> tuple[bool, int, int]:
    return board.turn, board.peek().from_square, board.peek().to_square
