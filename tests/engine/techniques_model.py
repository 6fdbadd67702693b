"""docs/reference/techniques.md in python-chess, written from the page. It shares only the static score with the engine.

Its table is a dictionary, so it holds for searches too small to fill a bucket.
"""

import math
from collections import Counter
from types import SimpleNamespace

import chess

from engine.evaluations.score import static_score

INFINITY, MATE, MAX_STATIC = 32_000, 30_000, 29_000
WORTH = (0, 100, 300, 300, 500, 900, 0)
OPTIONS = "algorithm captures killer countermove quiets table deepening aspiration draws quiescence null_move lmr "
OPTIONS += "futility reverse_futility late_move_pruning see_pruning check_extension iir repetition"
CONSTANTS = {
    "history_bonus": 200, "history_bonus_max": 1800, "null_move_depth": 2, "null_move_base": 3, "null_move_divisor": 4,
    "null_move_verify_pieces": 2, "null_move_verify_depth": 10, "lmr_depth": 3, "lmr_move": 3, "lmr_base": 17_000,
    "lmr_divisor": 22_000, "lmr_history": 8192, "futility_depth": 4, "futility_base": 60, "futility_margin": 90,
    "delta_margin": 200, "reverse_futility_depth": 4, "reverse_futility_margin": 75, "late_move_depth": 7,
    "late_move_base": 3, "see_depth": 7, "see_quiet_margin": 50, "see_capture_margin": 90, "iir_depth": 4,
}  # fmt: skip


def seen_from(color, square):
    return square if color else square ^ 56


def base_order(board):
    def place(move):
        squares = (seen_from(board.turn, square) for square in (move.from_square, move.to_square))
        return board.piece_type_at(move.from_square), *squares, -(move.promotion or 0)

    return sorted(board.legal_moves, key=place)


def victim(board, move):
    return chess.PAWN if board.is_en_passant(move) else board.piece_type_at(move.to_square) or 0


def captures(board, moves):
    taking = filter(board.is_capture, moves)
    return sorted(taking, key=lambda move: (-victim(board, move), board.piece_type_at(move.from_square)))


def is_quiet(board, move):
    return not board.is_capture(move) and not move.promotion


def gain(board, move):
    return WORTH[victim(board, move)] + (WORTH[move.promotion] - 100 if move.promotion else 0)


def exchange(board, move):
    target = move.to_square
    if board.is_castling(move):
        return 0

    def take_back(side, prize, occupied):
        takers = chess.SquareSet(board.attackers_mask(side, target, occupied) & occupied)
        if not takers:
            return 0
        square = min(takers, key=lambda own: (board.piece_type_at(own), seen_from(board.turn, own)))
        piece, occupied = board.piece_type_at(square), occupied ^ 1 << square
        if piece == chess.KING:
            return 0 if board.attackers_mask(not side, target, occupied) & occupied else prize
        promoted = 800 * (piece == chess.PAWN and chess.square_rank(target) in (0, 7))
        return max(0, prize + promoted - take_back(not side, WORTH[piece] + promoted, occupied))

    occupied = board.occupied ^ 1 << move.from_square ^ (1 << (target ^ 8) if board.is_en_passant(move) else 0)
    placed = move.promotion or board.piece_type_at(move.from_square)
    return gain(board, move) - take_back(not board.turn, WORTH[placed], occupied)


def officers(board):
    return (board.occupied_co[board.turn] & ~board.pawns & ~board.kings).bit_count()


def key_of(board):
    pieces = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    passant = board.ep_square if board.has_pseudo_legal_en_passant() else None
    return *pieces, board.occupied_co[chess.WHITE], board.turn, board.castling_rights, passant


def rebase(score, plies):
    return score + (plies if score > 0 else -plies) * (MAX_STATIC < abs(score) < INFINITY)


class Model:
    """One search. Each option that is given must be on; `table` is `deep`, and `killer` is `quiet`."""

    def __init__(self, board, evaluation, **options):
        self.board, self.evaluation = board.copy(), evaluation
        self.on = SimpleNamespace(**dict.fromkeys(OPTIONS.split()) | CONSTANTS | options)
        self.nodes, self.root_move, self.path, self.last = 0, None, [key_of(board)], [None, None]
        past, self.stood = board.copy(), Counter()
        while past.move_stack:
            past.pop()
            self.stood[key_of(past)] += 1
        self.statics, self.killers, self.countermoves, self.table, self.merits = {}, {}, {}, {}, Counter()

    def search(self, depth):
        score = 0
        for now in range(1 if self.on.deepening or self.on.aspiration else depth, depth + 1):
            width = 20 if self.on.aspiration and now > 1 else math.inf
            while True:
                alpha, beta = (score - width, score + width) if width <= 1000 else (-INFINITY, INFINITY)
                score, width = self.node(now, 0, alpha, beta), 2 * width
                if alpha < score < beta:
                    break
        return self.root_move, score, self.nodes

    def push(self, move):
        self.nodes += 1
        self.last.append((self.board.piece_type_at(move.from_square), move) if move else None)
        self.board.push(move)
        self.board.halfmove_clock *= bool(move)
        self.path.append(key_of(self.board))

    def pop(self):
        for stack in (self.board, self.last, self.path):
            stack.pop()

    def is_drawn(self):
        board, clock = self.board, self.board.halfmove_clock
        minors = [((board.knights | board.bishops) & own).bit_count() for own in board.occupied_co]
        too_few = max(minors) <= 1 or (not board.bishops and sum(minors) == 2)
        dead = too_few and not board.pawns | board.rooks | board.queens
        repeated = self.path[-1] in self.path[-1 - clock : -1]
        if clock >= len(self.path) - 1:
            repeated |= self.stood[self.path[-1]] >= (1 if self.on.repetition == "second" else 2)
        return self.on.draws and (repeated or clock >= 100 or dead) and not board.is_checkmate()

    def merit_keys(self, move):
        side, piece = self.board.turn, self.board.piece_type_at(move.from_square)
        yield side, move.from_square, move.to_square
        for back in (1, 2) * (self.on.quiets == "continuation"):
            last = self.last[-back]
            yield side, back, last and (last[0], last[1].to_square), piece, move.to_square

    def merit(self, move):
        return sum(self.merits[key] for key in self.merit_keys(move))

    def reward(self, move, bonus):
        for key in self.merit_keys(move):
            self.merits[key] += bonus - self.merits[key] * abs(bonus) // 16_384

    def counter_key(self):
        return self.last[-1] and (self.board.turn, self.last[-1][1].from_square, self.last[-1][1].to_square)

    def order(self, ply, table_move, moves):
        board, first, losing = self.board, [table_move] * (table_move in moves), []
        for move in captures(board, moves) if self.on.captures else ():
            if move not in first:
                (losing if self.on.captures == "see" and exchange(board, move) < 0 else first).append(move)
        for move in [*self.killers.get(ply, ()), self.countermoves.get(self.counter_key())]:
            first += [move] * (move in moves and move not in first and is_quiet(board, move))
        yield from first

        def rank(move):
            if is_quiet(board, move):
                return self.merit(move)
            return math.inf if move.promotion in (None, chess.QUEEN) else -math.inf

        rest = [move for move in moves if move not in first + losing]
        yield from sorted(rest, key=rank, reverse=True) if self.on.quiets else rest
        yield from losing

    def quiesce(self, ply, alpha, beta):
        board, on = self.board, self.on
        if board.is_checkmate():
            return ply - MATE
        if on.quiescence == "full" and not officers(board) and board.is_stalemate():
            return 0
        evading = on.quiescence == "full" and board.is_check()
        best = standing = -INFINITY if evading else static_score(board, self.evaluation)
        moves = base_order(board) if on.quiescence and best < beta else []
        for move in captures(board, moves) + [m for m in moves if not board.is_capture(m) and (evading or m.promotion)]:
            alpha = max(alpha, best)
            futile = on.futility and standing + gain(board, move) + on.delta_margin <= alpha
            if not board.is_check() and (futile or (on.see_pruning and exchange(board, move) < 0)):
                continue
            self.push(move)
            best = max(best, 0 if self.is_drawn() else -self.quiesce(ply + 1, -beta, -alpha))
            self.pop()
            if best >= beta:
                break
        return best

    def node(self, depth, ply, alpha, beta):
        board, on, checked = self.board, self.on, self.board.is_check()
        if ply and self.is_drawn():
            return 0
        depth += bool(ply and checked and on.check_extension)
        if depth <= 0:
            return self.quiesce(ply, alpha, beta)
        principal, table_move = on.algorithm == "pvs" and beta - alpha > 1, self.root_move if on.table else None
        if ply:
            known, lower, upper, table_move = self.table.get(self.path[-1], (0, -INFINITY, INFINITY, None))
            lower, upper = rebase(lower, -ply), rebase(upper, -ply)
            if known >= depth and not principal and (lower >= beta or lower == upper or upper <= alpha):
                return lower if lower >= beta else upper
        static = static_score(board, self.evaluation)
        self.statics[ply] = -math.inf if checked else static
        improving = ply < 2 or static > self.statics[ply - 2]
        if ply and not (checked or principal or abs(beta) > MAX_STATIC):
            margin = on.reverse_futility_margin * depth - on.reverse_futility_margin // 2 * improving
            if on.reverse_futility and depth <= on.reverse_futility_depth and static - margin >= beta:
                return static
            if on.null_move and depth >= on.null_move_depth and static >= beta and self.last[-1] and officers(board):
                reduction = on.null_move_base + depth // on.null_move_divisor
                self.push(chess.Move.null())
                score = -self.node(depth - 1 - reduction, ply + 1, -beta, 1 - beta)
                self.pop()
                if score >= beta and officers(board) > on.null_move_verify_pieces and depth < on.null_move_verify_depth:
                    return min(score, MAX_STATIC)
                depth = max(depth - reduction, 1) if score >= beta else depth
        depth -= bool(ply and on.iir and depth >= on.iir_depth and not table_move)
        best, move = self.search_moves(depth, ply, alpha, beta, table_move, improving)
        known, *_, kept = self.table.get(self.path[-1], (0, None))
        if on.table and ply and known <= depth + 3:
            bounds = rebase(best, ply) if best > alpha else -INFINITY, rebase(best, ply) if best < beta else INFINITY
            self.table[self.path[-1]] = depth, *bounds, move or kept
        return best

    def search_moves(self, depth, ply, alpha, beta, table_move, improving):
        """The best score, and the move if it beat alpha."""
        board, on, checked = self.board, self.on, self.board.is_check()
        moves = self.order(ply, table_move, base_order(board))
        best, best_move, number, dropped, failed = -INFINITY, None, 0, False, []
        for move in moves if ply else list(moves):
            quiet, forcing = is_quiet(board, move), checked or board.gives_check(move)
            if ply and not forcing and best >= -MAX_STATIC:
                margin = on.see_quiet_margin if quiet else on.see_capture_margin
                loses = on.see_pruning and depth <= on.see_depth and exchange(board, move) < -margin * depth
                if loses or (dropped and quiet):
                    continue
            number, reduction = number + 1, 0
            if on.lmr and quiet and not forcing and depth >= on.lmr_depth and number >= on.lmr_move:
                reduction = (int(100 * math.log(depth)) * int(100 * math.log(number)) + on.lmr_base) // on.lmr_divisor
                reduction += (not improving) - (on.algorithm == "pvs" and beta - alpha > 1)
                reduction = max(
                    0, min(reduction - (self.merit(move) + on.lmr_history // 2) // on.lmr_history, depth - 2)
                )
            self.push(move)
            score = self.search_child(depth - 1, ply + 1, alpha, beta, number, reduction)
            self.pop()
            best = max(best, score)
            if score > alpha:
                alpha, best_move = score, move
                self.root_move = self.root_move if ply else move
            if score >= beta:
                if quiet:
                    self.learn(depth, ply, move, failed)
                break
            failed += [move] * (quiet and ply > 0)
            if ply and not checked and best >= -MAX_STATIC:
                late = on.late_move_pruning and depth <= on.late_move_depth
                late = late and number >= (on.late_move_base + depth**2) // (2 - improving)
                hope = self.statics[ply] + on.futility_base + on.futility_margin * depth
                futile = on.futility and depth <= on.futility_depth and hope <= alpha <= MAX_STATIC
                dropped = dropped or late or futile
        return best if number else (ply - MATE) * checked, best_move

    def search_child(self, depth, ply, alpha, beta, number, reduction):
        if reduction and (score := -self.node(depth - reduction, ply, -alpha - 1, -alpha)) <= alpha:
            return score
        if self.on.algorithm == "pvs" and number > 1:
            score = -self.node(depth, ply, -alpha - 1, -alpha)
            if not alpha < score < beta:
                return score
        return -self.node(depth, ply, -beta, -alpha)

    def learn(self, depth, ply, move, failed):
        if self.on.killer and ply:
            self.killers[ply] = [move, *(own for own in self.killers.get(ply, ()) if own != move)][:2]
        if self.on.countermove and self.last[-1]:
            self.countermoves[self.counter_key()] = move
        for own in [move, *failed] * bool(self.on.quiets):
            self.reward(own, min(self.on.history_bonus * depth, self.on.history_bonus_max) * (1 if own == move else -1))
