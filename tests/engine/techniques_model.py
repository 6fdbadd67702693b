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
OPTIONS += "futility reverse_futility late_move_pruning see_pruning check_extension iir repetition "
OPTIONS += "sure_mates endings singular correction_history capture_history probcut prune_principal prune_checks"
CONSTANTS = {
    "history_bonus": 200, "history_bonus_max": 1800, "null_move_depth": 2, "null_move_base": 3, "null_move_divisor": 4,
    "null_move_verify_pieces": 2, "null_move_verify_depth": 10, "lmr_depth": 3, "lmr_move": 3, "lmr_base": 17_000,
    "lmr_divisor": 22_000, "lmr_history": 8192, "futility_depth": 4, "futility_base": 60, "futility_margin": 90,
    "delta_margin": 200, "reverse_futility_depth": 4, "reverse_futility_margin": 75, "late_move_depth": 7,
    "late_move_base": 3, "see_depth": 7, "see_quiet_margin": 50, "see_capture_margin": 90, "iir_depth": 4,
    "singular_depth": 6, "singular_margin": 6, "singular_double": 25, "correction_weight": 32, "probcut_depth": 5,
    "probcut_margin": 180,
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


def mix(x):
    x = (x ^ x >> 32) * 0x9E3779B97F4A7C15 % 2**64
    return (x ^ x >> 29) * 0x9E3779B97F4A7C15 % 2**64


def cells(board):
    seen = board if board.turn else board.mirror()
    theirs, ours = seen.occupied_co
    keys = mix(mix(ours & seen.pawns) ^ theirs & seen.pawns), mix(ours & ~seen.pawns), mix(theirs & ~seen.pawns)
    return [(board.turn, table, key >> 51) for table, key in enumerate(keys)]


def ending_score(board, score):
    men = {side: [*board.piece_map(mask=board.occupied_co[side]).values()] for side in chess.COLORS}
    kinds = {side: "".join(sorted(man.symbol().lower() for man in own)).replace("k", "") for side, own in men.items()}
    if min(map(len, kinds.values())) > 2:
        return score
    for side in chess.COLORS:
        own, other, prey = kinds[side], kinds[not side], board.king(not side)
        shades = {bool(chess.BB_LIGHT_SQUARES >> square & 1) for square in board.pieces(chess.BISHOP, side)}
        lead = sum(WORTH[man.piece_type] * (1 if man.color == side else -1) for man in men[True] + men[False])
        lead += 20 * min(chess.square_manhattan_distance(prey, centre) for centre in chess.SquareSet(chess.BB_CENTER))
        lead += 14 * (14 - chess.square_manhattan_distance(prey, board.king(side)))
        sign = 1 if side == board.turn else -1
        if not other and ("q" in own or "r" in own or len(shades) == 2):
            return sign * (4000 + lead)
        if not other and "b" in own and "n" in own:
            corners = (chess.A8, chess.H1) if True in shades else (chess.A1, chess.H8)
            return sign * (4000 + lead - 100 * min(chess.square_manhattan_distance(prey, own) for own in corners))
        if "q" in own and other in ("r", "b", "n"):
            return sign * (2000 + lead)
    side = board.turn == (score > 0)
    shades = {bool(chess.BB_LIGHT_SQUARES >> square & 1) for square in board.pieces(chess.BISHOP, side)}
    files = {chess.square_file(square) for square in board.pieces(chess.PAWN, side)}
    if set(kinds[side]) <= {"b", "p"} and files in ({0}, {7}):
        corner = chess.square(*files, 7 * side)
        is_held = chess.square_distance(board.king(not side), corner) <= 1
        return 0 if is_held and bool(chess.BB_LIGHT_SQUARES >> corner & 1) not in shades else score
    return 0 if kinds[side] == "n" or (set(kinds[side]) <= {"b"} and len(shades) < 2) else score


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
        self.corrections, self.fixed = Counter(), [None]

    def static(self):
        score = static_score(self.board, self.evaluation)
        score = ending_score(self.board, score) if self.on.endings else score
        errors = sum(self.corrections[cell] for cell in cells(self.board)) if self.on.correction_history else 0
        return score + errors * self.on.correction_weight // 512

    def capture_key(self, move):
        return self.board.turn, self.board.piece_type_at(move.from_square), victim(self.board, move), move.to_square

    def captures(self, moves):
        def rank(move):
            key = _, piece, taken, _ = self.capture_key(move)
            return -32 * WORTH[taken] - self.merits[key] if self.on.capture_history else (-taken, piece)

        return sorted(filter(self.board.is_capture, moves), key=rank)

    def is_principal(self, alpha, beta):
        return self.on.algorithm == "pvs" and beta - alpha > 1 and not self.on.prune_principal

    def search(self, depth):
        score = 0
        for now in range(1 if self.on.deepening or self.on.aspiration else depth, depth + 1):
            self.iteration = now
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
        self.fixed.append(None)

    def pop(self):
        for stack in (self.board, self.last, self.path, self.fixed):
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

    def reward(self, keys, depth, sign):
        bonus = sign * min(self.on.history_bonus * depth, self.on.history_bonus_max)
        for key in keys:
            self.merits[key] += bonus - self.merits[key] * abs(bonus) // 16_384

    def counter_key(self):
        return self.last[-1] and (self.board.turn, self.last[-1][1].from_square, self.last[-1][1].to_square)

    def order(self, ply, table_move, moves):
        board, first, losing = self.board, [table_move] * (table_move in moves), []
        remembered = [*self.killers.get(ply, ()), self.countermoves.get(self.counter_key())]
        yield from first
        early = len(first)
        for move in self.captures(moves) if self.on.captures else ():
            if move not in first:
                (losing if self.on.captures == "see" and exchange(board, move) < 0 else first).append(move)
        for move in remembered:
            first += [move] * (move in moves and move not in first and is_quiet(board, move))
        yield from first[early:]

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
        best = standing = -INFINITY if evading else self.static()
        moves = base_order(board) if on.quiescence and best < beta else []
        for move in self.captures(moves) + [m for m in moves if not board.is_capture(m) and (evading or m.promotion)]:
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
        principal, table_move = self.is_principal(alpha, beta), self.root_move if on.table else None
        if ply:
            known, lower, upper, table_move = self.table.get(self.path[-1], (0, -INFINITY, INFINITY, None))
            lower, upper = rebase(lower, -ply), rebase(upper, -ply)
            if known >= depth and not principal and (lower >= beta or lower == upper or upper <= alpha):
                return lower if lower >= beta else upper
        static = self.fixed[-1] = self.static() if self.fixed[-1] is None else self.fixed[-1]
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

        def trial(plies, bar, tries):
            first = self.table.get(self.path[-1], [None])[-1]
            plies -= bool(on.iir and plies >= on.iir_depth and not first)
            return self.search_moves(plies, ply, bar - 1, bar, first, improving, tries=tries)[0]

        bar, extension = beta + on.probcut_margin, 0
        may_try = on.probcut and ply and depth >= on.probcut_depth and not (checked or principal)
        if may_try and abs(beta) + on.probcut_margin <= MAX_STATIC:
            score = trial(depth - 3, bar, lambda m: not is_quiet(board, m) and static + exchange(board, m) >= bar)
            if score >= bar:
                return min(score, MAX_STATIC)
        known, lower = self.table.get(self.path[-1], (0, -INFINITY))[:2]
        may_try = on.singular and ply and table_move and on.singular_depth <= depth <= known + 3
        if may_try and abs(lower) <= MAX_STATIC and ply + depth < 2 * self.iteration:
            bar = lower - on.singular_margin * depth // 4
            score = trial((depth - 1) // 2, bar, lambda move: move != table_move)
            if score >= bar >= beta:
                return bar
            extension = -(lower >= beta) if score >= bar else 1 + (score < bar - on.singular_double)
        best, move = self.search_moves(depth, ply, alpha, beta, table_move, improving, extension)
        if ply:
            self.correct(depth, alpha, beta, best, move)
            self.store(depth, ply, alpha, beta, best, move)
        return best

    def correct(self, depth, alpha, beta, best, move):
        board, error = self.board, best - self.fixed[-1]
        if not self.on.correction_history or board.is_check() or abs(best) > MAX_STATIC or board.is_stalemate():
            return
        if (error <= 0 if best <= alpha else is_quiet(board, move)) and (best < beta or error >= 0):
            step = max(-256, min(256, error * depth // 8))
            for cell in cells(board):
                self.corrections[cell] += step - self.corrections[cell] * abs(step) // 1024

    def store(self, depth, ply, alpha, beta, best, move):
        known, lower, upper, kept = self.table.get(self.path[-1], (0, -INFINITY, INFINITY, None))
        bounds = rebase(best, ply) if best > alpha else -INFINITY, rebase(best, ply) if best < beta else INFINITY
        sooner = (max(bounds[0], -bounds[1], MAX_STATIC) - max(lower, -upper, MAX_STATIC)) * bool(self.on.sure_mates)
        if self.on.table and (sooner > 0 or (sooner == 0 and known <= depth + 3)):
            self.table[self.path[-1]] = depth, *bounds, move or kept

    def search_moves(self, depth, ply, alpha, beta, table_move, improving, extension=0, tries=None):
        """The best score, and the move if it beat alpha."""
        board, on, checked = self.board, self.on, self.board.is_check()
        moves = self.order(ply, table_move, base_order(board))
        best, best_move, number, dropped, failed = -INFINITY, None, 0, False, []
        for move in filter(tries, moves) if ply else list(moves):
            quiet, forcing = is_quiet(board, move), checked or board.gives_check(move)
            spared = forcing and not on.prune_checks
            if ply and not checked and best >= -MAX_STATIC:
                margin = on.see_quiet_margin if quiet else on.see_capture_margin
                loses = on.see_pruning and depth <= on.see_depth and exchange(board, move) < -margin * depth
                if (loses and not spared) or (dropped and quiet and not forcing):
                    continue
            number, reduction, plies = number + 1, 0, depth + extension * (move == table_move)
            if on.lmr and quiet and not spared and depth >= on.lmr_depth and number >= on.lmr_move:
                reduction = (int(100 * math.log(depth)) * int(100 * math.log(number)) + on.lmr_base) // on.lmr_divisor
                reduction += (not improving and not checked) - self.is_principal(alpha, beta)
                reduction = max(
                    0, min(reduction - (self.merit(move) + on.lmr_history // 2) // on.lmr_history, depth - 2)
                )
            self.push(move)
            score = self.search_child(plies - 1, ply + 1, alpha, beta, number, reduction)
            self.pop()
            best = max(best, score)
            if score > alpha:
                alpha, best_move = score, move
                self.root_move = self.root_move if ply else move
            if score >= beta:
                self.learn(depth, ply, move, failed)
                break
            failed += [move] * (ply > 0)
            if ply and not checked and best >= -MAX_STATIC:
                late = on.late_move_pruning and depth <= on.late_move_depth
                late = late and number >= (on.late_move_base + depth**2) // (2 - improving)
                hope = self.statics[ply] + on.futility_base + on.futility_margin * depth
                futile = on.futility and depth <= on.futility_depth and hope <= alpha <= MAX_STATIC
                dropped = dropped or late or futile
        return best if number else alpha if tries else (ply - MATE) * checked, best_move

    def search_child(self, depth, ply, alpha, beta, number, reduction):
        if reduction and (score := -self.node(depth - reduction, ply, -alpha - 1, -alpha)) <= alpha:
            return score
        if self.on.algorithm == "pvs" and number > 1:
            score = -self.node(depth, ply, -alpha - 1, -alpha)
            if not alpha < score < beta:
                return score
        return -self.node(depth, ply, -beta, -alpha)

    def learn(self, depth, ply, move, failed):
        for own in filter(self.board.is_capture, [*failed, move]) if self.on.capture_history and ply else ():
            self.reward([self.capture_key(own)], depth, 1 if own == move else -1)
        if not is_quiet(self.board, move):
            return
        if self.on.killer and ply:
            self.killers[ply] = [move, *(own for own in self.killers.get(ply, ()) if own != move)][:2]
        if self.on.countermove and self.last[-1]:
            self.countermoves[self.counter_key()] = move
        for own in [move, *failed] * bool(self.on.quiets):
            if is_quiet(self.board, own):
                self.reward(self.merit_keys(own), depth, 1 if own == move else -1)
