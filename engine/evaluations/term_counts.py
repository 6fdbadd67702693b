"""The positional terms in plain python-chess, one square at a time, as docs/reference/evaluation.md defines them."""

from collections import Counter
from collections.abc import Iterator

import chess
from chess import BLACK, WHITE, square_distance, square_file, square_rank

from engine.constants import CANNOT_WIN, OPPOSITE_BISHOPS

Count = tuple[str, object, int]
"""A term, a label, and how many."""
_FORCE = {chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


def term_counts(board: chess.Board, color: chess.Color) -> Counter[tuple[str, str]]:
    """One side's counts, by term and label."""
    side = _White(board if color == WHITE else board.mirror())
    counts = Counter({("tempo", ""): int(color == board.turn)})
    for term, label, count in (*side.pawns(), *side.pieces(), *side.cover(), *side.assault(), *side.threats()):
        counts[term, str(label)] += count
    return counts


def drawish_divisor(board: chess.Board, leader: chess.Color) -> int:
    ours, theirs = ([kind for kind in _FORCE for _ in board.pieces(kind, color)] for color in (leader, not leader))
    lead = sum(_FORCE[kind] for kind in ours) - sum(_FORCE[kind] for kind in theirs)
    if not board.pieces(chess.PAWN, leader) and (lead <= _FORCE[chess.KNIGHT] or ours == [chess.KNIGHT] * 2):
        return CANNOT_WIN
    opposite = ours == theirs == [chess.BISHOP] and len(set(map(_shade, chess.SquareSet(board.bishops)))) == 2
    return OPPOSITE_BISHOPS if opposite else 1


def _shade(square: chess.Square) -> int:
    return (square_file(square) + square_rank(square)) % 2


def _offsets(origin: chess.Square, squares: chess.SquareSet) -> list[tuple[int, int]]:
    """For each square: how many files it is to either side, and how many ranks ahead."""
    return [(abs(square_file(s) - square_file(origin)), square_rank(s) - square_rank(origin)) for s in squares]


class _White:
    """Black's terms are White's on the mirrored board."""

    def __init__(self, board: chess.Board) -> None:
        self.board = board
        self.own_pawns, self.enemy_pawns = (board.pieces(chess.PAWN, color) for color in (WHITE, BLACK))
        self.own_king, self.enemy_king = (board.pieces(chess.KING, color).pop() for color in (WHITE, BLACK))
        self.pawn_guarded = {target for pawn in self.enemy_pawns for target in board.attacks(pawn)}

    def pawns(self) -> Iterator[Count]:
        for pawn in self.own_pawns:
            rank, stop = square_rank(pawn) + 1, pawn + 8
            friends, enemies = _offsets(pawn, self.own_pawns), _offsets(pawn, self.enemy_pawns)
            doubled = any(aside == 0 and ahead > 0 for aside, ahead in friends)
            yield "doubled_pawn", "", doubled
            yield "isolated_pawn", "", all(aside != 1 for aside, _ in friends)
            yield "supported_pawn", rank, (1, -1) in friends
            yield "phalanx_pawn", rank, (1, 0) in friends
            if not doubled and not any(aside <= 1 and ahead > 0 for aside, ahead in enemies):
                blocked = self.board.piece_at(stop) is not None
                yield "passed_pawn", rank, 1
                yield "blocked_passer", rank, blocked
                yield "free_passer", rank, not blocked and not self.board.is_attacked_by(BLACK, stop)
                yield "passer_own_king", rank, square_distance(self.own_king, stop)
                yield "passer_enemy_king", rank, square_distance(self.enemy_king, stop)

    def pieces(self) -> Iterator[Count]:
        board = self.board
        yield "bishop_pair", "", len(set(map(_shade, board.pieces(chess.BISHOP, WHITE)))) == 2
        for square, name in self._own_pieces():
            moves = len(set(board.attacks(square)) - self.pawn_guarded - {*self.own_pawns, self.own_king})
            yield "safe_mobility", name, moves
            yield "cramped", name, max(4 - moves, 0)
            friends, enemies = _offsets(square, self.own_pawns), _offsets(square, self.enemy_pawns)
            if name == "rook" and all(aside for aside, _ in friends):
                yield "rook_open_file" if all(aside for aside, _ in enemies) else "rook_half_open_file", "", 1
            if name == "bishop":
                yield "bishop_pawns", "", sum(_shade(pawn) == _shade(square) for pawn in self.own_pawns)
            if name in ("knight", "bishop") and square_rank(square) + 1 in (4, 5, 6) and (1, -1) in friends:
                yield "outpost", name, not any(aside == 1 and ahead > 0 for aside, ahead in enemies)

    def cover(self) -> Iterator[Count]:
        king = self.own_king
        for term, pawns, reach in (("king_shelter", self.own_pawns, 3), ("pawn_storm", self.enemy_pawns, 4)):
            yield from ((term, ahead, 1) for aside, ahead in _offsets(king, pawns) if aside <= 1 and 0 < ahead <= reach)
        covered = {square_file(pawn) for pawn in self.own_pawns if square_rank(pawn) >= square_rank(king)}
        yield "king_open_file", "", sum(abs(file - square_file(king)) <= 1 for file in set(range(8)) - covered)
        if self.board.pieces(chess.QUEEN, BLACK):
            screen = self.enemy_pawns | self.board.occupied_co[WHITE]
            yield "king_exposure", "", len(_reach_of(chess.QUEEN, king, screen) - screen)

    def assault(self) -> Iterator[Count]:
        board, king = self.board, self.enemy_king
        around = zip(chess.SQUARES, _offsets(king, chess.SquareSet(chess.BB_ALL)), strict=True)
        zone = chess.SquareSet(square for square, (aside, ahead) in around if aside <= 1 and -2 <= ahead <= 1)
        pressure = [(name, len(board.attacks(square) & zone)) for square, name in self._own_pieces()]
        yield from (("king_attack", name, count) for name, count in pressure)
        if board.pieces(chess.QUEEN, WHITE) and (attackers := sum(count > 0 for _, count in pressure)):
            yield "king_attackers", min(attackers, 4), 1
        for square in board.attacks(king):
            attacked = bool(set(board.attackers(WHITE, square)) - {self.own_king})
            yield "king_weak_square", "", attacked and list(board.attackers(BLACK, square)) == [king]
        for kind in _FORCE:
            checks = _reach_of(kind, king, chess.SquareSet(board.occupied)) - board.occupied_co[WHITE]
            reached = [square for square in checks if board.attackers(WHITE, square) & board.pieces(kind, WHITE)]
            yield "safe_check", chess.piece_name(kind), any(map(self._is_safe_check, reached))

    def threats(self) -> Iterator[Count]:
        board = self.board
        pushed = chess.SquareSet(pawn + 8 for pawn in self.own_pawns if self._is_safe_push(pawn + 8))
        for square, man in board.piece_map(mask=board.occupied_co[BLACK] & ~board.kings).items():
            if man.piece_type == chess.PAWN and square in self.pawn_guarded:
                continue
            kinds = {board.piece_type_at(attacker) for attacker in board.attackers(WHITE, square)}
            yield "minor_threat", chess.piece_name(man.piece_type), bool(kinds & {chess.KNIGHT, chess.BISHOP})
            yield "rook_threat", chess.piece_name(man.piece_type), chess.ROOK in kinds
            yield "hanging", "", bool(kinds) and not board.is_attacked_by(BLACK, square)
            if man.piece_type != chess.PAWN:
                yield "pawn_threat", "", chess.PAWN in kinds
                yield "push_threat", "", (1, -1) in _offsets(square, pushed)

    def _own_pieces(self) -> list[tuple[chess.Square, str]]:
        return [(square, chess.piece_name(kind)) for kind in _FORCE for square in self.board.pieces(kind, WHITE)]

    def _is_safe_check(self, square: chess.Square) -> bool:
        defenders = list(self.board.attackers(BLACK, square))
        return not defenders or (defenders == [self.enemy_king] and len(self.board.attackers(WHITE, square)) > 1)

    def _is_safe_push(self, square: chess.Square) -> bool:
        if self.board.piece_at(square) or square in self.pawn_guarded:
            return False
        return self.board.is_attacked_by(WHITE, square) or not self.board.is_attacked_by(BLACK, square)


def _reach_of(kind: chess.PieceType, square: chess.Square, blockers: chess.SquareSet) -> chess.SquareSet:
    """What such a piece would attack from the square."""
    board = chess.BaseBoard.empty()
    board.set_piece_map(dict.fromkeys(blockers, chess.Piece(chess.PAWN, WHITE)) | {square: chess.Piece(kind, WHITE)})
    return board.attacks(square)
