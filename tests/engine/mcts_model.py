"""docs/reference/mcts.md in python-chess. It shares the static evaluation with the engine, and nothing else."""

import contextlib
import functools
import math
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

import chess

from engine.evaluations.presets import PRESETS
from engine.evaluations.score import static_score

W = 100_000_000
COUNTED = ("nodes", "leaves", "simulations", "playout_nodes", "tree_draws", "tree_full")


def splitmix64(state):
    while True:
        z = state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB % 2**64
        yield z ^ (z >> 31)


@functools.cache
def result_for(score):
    return round(W / (1 + Decimal(10) ** (Decimal(-score) / 400)))


def score_for(mean):
    guess = round(400 * math.log10((mean + 1) / (W - mean + 1)))
    near = range(max(guess - 2, -2000), min(guess + 2, 2000) + 1) or [max(-2000, min(2000, guess))]
    return max((score for score in near if result_for(score) <= mean), default=-2000)


def in_base_order(board):
    view = 0 if board.turn else 56

    def key(move):
        piece = board.piece_type_at(move.from_square)
        return piece, move.from_square ^ view, move.to_square ^ view, -(move.promotion or 0)

    return sorted(board.legal_moves, key=key)


def identity(board):
    pieces = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    passant = board.ep_square if board.has_pseudo_legal_en_passant() else None
    return pieces, board.occupied_co[chess.WHITE], board.turn, board.clean_castling_rights(), passant


def minors_alone(board):
    """Each side's minor pieces, the fewer first; `None` if there is more on the board."""
    if board.pawns or board.rooks or board.queens:
        return None
    return sorted(chess.popcount(side & ~board.kings) for side in board.occupied_co)


@dataclass
class Vertex:
    move: chess.Move | None
    visits: int = 0
    total: int = 0
    children: list = field(default_factory=list)
    proof: int = 0
    """The move's score, once it is a proven mate."""

    def favourite(self):
        return max(self.children, key=lambda child: (child.proof, child.visits, child.total))


class Spent(Exception):
    pass


class Model:
    def __init__(
        self,
        board,
        *,
        nodes,
        seed=0,
        exploration=0.15,
        playout="evaluation",
        room=128 * 32768,
        moves=None,
        repetition="third",
        sure_mates=True,
    ):
        self.proves = sure_mates and repetition == "third"
        self.start, self.budget, self.exploration, self.playout = board, nodes, exploration, playout
        self.outputs, self.counts, self.seldepth = splitmix64(seed), Counter(), 0
        self.root = Vertex(None, children=[Vertex(m) for m in in_base_order(board) if moves is None or m in moves])
        self.room = room - 1 - len(self.root.children)
        past, stood = board.copy(), Counter()
        while past.move_stack:
            past.pop()
            stood[identity(past)] += 1
        self.game = {identity(board), *(key for key, times in stood.items() if times > 1 or repetition == "second")}

    def below(self, count):
        return (next(self.outputs) >> 32) * count // 2**32

    def count_node(self):
        if self.counts["nodes"] == self.budget:
            raise Spent
        self.counts["nodes"] += 1

    def select(self, parent):
        children = parent.children
        if untried := sum(not child.visits for child in children):
            first = len(children) - untried
            drawn = first + self.below(untried)
            children[first], children[drawn] = children[drawn], children[first]
            return children[first]
        weight = self.exploration * math.sqrt(math.floor(math.log(parent.visits) * 1024) / 1024)
        children = [child for child in children if not child.proof]
        return max(children, key=lambda c: c.total // c.visits + weight * math.floor(W / math.sqrt(c.visits)))

    def expand(self, vertex, board):
        moves = in_base_order(board)
        if len(moves) > self.room:
            self.counts["tree_full"] += 1
        else:
            vertex.children, self.room = [Vertex(move) for move in moves], self.room - len(moves)

    def play_out(self, board):
        mover = board.turn
        while moves := in_base_order(board):
            if self.playout == "evaluation":
                self.counts["leaves"] += 1
                return result_for(max(-2000, min(2000, static_score(board, PRESETS["standard"]))))
            if board.halfmove_clock >= 100 or minors_alone(board) in ([0, 0], [0, 1]):
                return W // 2
            self.count_node()
            self.counts["playout_nodes"] += 1
            board.push(moves[self.below(len(moves))])
        return W // 2 if not board.is_check() else 0 if board.turn == mover else W

    def simulate(self):
        """Returns whether the root is decided."""
        board, way, seen, drawn = self.start.copy(stack=False), [self.root], set(self.game), False
        while way[-1].children:
            self.count_node()
            way.append(vertex := self.select(way[-1]))
            board.push(vertex.move)
            self.seldepth = max(self.seldepth, len(way) - 1)
            minors = minors_alone(board)
            dead = minors in ([0, 0], [0, 1], [1, 1]) or (minors == [0, 2] and not board.bishops)
            drawn = (identity(board) in seen or board.halfmove_clock >= 100 or dead) and not board.is_checkmate()
            seen.add(identity(board))
            self.counts["tree_draws"] += drawn
            if vertex.visits and not vertex.children and not drawn and len(way) - 1 < 64:
                self.expand(vertex, board)
        mate = (len(way) == 2 or self.proves) and board.is_checkmate()
        result = W // 2 if drawn else self.play_out(board)
        for height, vertex in enumerate(reversed(way)):
            vertex.visits += 1
            vertex.total += result if height % 2 else W - result
        self.counts["simulations"] += 1
        way[-1].proof = 29_999 * mate
        for vertex in reversed(way[:-1]):
            proofs = [child.proof for child in vertex.children]
            if max(proofs) > 0 or all(proofs):
                vertex.proof = -max(proofs) + (1 if max(proofs) > 0 else -1)
        return self.root.proof

    def search(self):
        with contextlib.suppress(Spent):
            while not self.simulate():
                pass
        vertex = best = self.root.favourite()
        move, score, line = best.move, best.proof or score_for(best.total // best.visits) if best.visits else None, []
        while vertex and vertex.visits and len(line) < 32:
            line.append(vertex.move)
            vertex = vertex.children and vertex.favourite()
        found = {"move": move, "score": score, "depth": len(line), "seldepth": self.seldepth}
        return found | {"pv": tuple(line or [move])} | {name: self.counts[name] for name in COUNTED}
