"""Legal moves, in base order: by piece, then from square, then to square, then promotion."""

from engine.core.board.attacks import (
    ANTIDIAGONALS,
    BETWEEN,
    BISHOP,
    DIAGONALS,
    EMPTY,
    EVERYWHERE,
    FILE_A,
    FILE_H,
    FILES,
    KING,
    KING_ATTACKS,
    KNIGHT,
    PAWN,
    QUEEN,
    RANK_1,
    RANK_2,
    RANK_7,
    RAY_THROUGH,
    ROOK,
    SLANTS,
    STRAIGHTS,
    attackers,
    piece_attacks,
)
from engine.core.board.position import (
    NO_MOVE,
    PIECE_SHIFT,
    PROMOTION_SHIFT,
    encode,
    landings,
    origin_of,
    piece_on,
    promotion_of,
    target_of,
)
from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import bit, lowest, popcount, signed, unsigned, without_lowest
from engine.core.jit.records import Bitboard
from engine.core.state import Node, Position

_LEFT, _AHEAD, _RIGHT, _DOUBLE = 7, 8, 9, 16


@inlined
def find_pins(node: Node) -> None:
    """Work out what checks and pins forbid. Everything below needs this first."""
    position = node.position
    pieces, checkers = position.pieces, position.checkers
    king = lowest(pieces[KING] & position.us)
    snipers = (pieces[BISHOP] | pieces[QUEEN]) & SLANTS[king] | (pieces[ROOK] | pieces[QUEEN]) & STRAIGHTS[king]
    snipers &= position.them
    pinned = EMPTY
    while snipers:
        blockers = BETWEEN[king][lowest(snipers)] & (position.us | position.them)
        pinned |= EMPTY if without_lowest(blockers) else blockers
        snipers = without_lowest(snipers)
    node.king, node.pinned, node.allowed = king, pinned & position.us, ~position.us
    if checkers:
        node.allowed = EMPTY if without_lowest(checkers) else checkers | BETWEEN[king][lowest(checkers)]


@compiled
def passant_pawns(node: Node) -> Bitboard:
    """Pawns that may take en passant. Two pawns leave one rank, so pins do not tell: try the move."""
    position = node.position
    victim = position.passant >> 8
    candidates = (victim << 1 & ~FILE_A | victim >> 1 & ~FILE_H) & position.pieces[PAWN] & position.us
    legal = EMPTY
    while candidates:
        pawn = bit(lowest(candidates))
        after = (position.us | position.them) ^ pawn ^ victim ^ position.passant
        if not attackers(position, node.king, after) & ~victim:
            legal |= pawn
        candidates ^= pawn
    return legal


@inlined
def _movable_pawns(node: Node, wanted: Bitboard) -> tuple[Bitboard, Bitboard, Bitboard, Bitboard]:
    """The pawns that can capture left, push, capture right and push twice, onto wanted squares."""
    position, king = node.position, node.king & 63
    pawns, free = position.pieces[PAWN] & position.us, ~node.pinned
    empty, allowed = ~(position.us | position.them), node.allowed & wanted
    pushers = pawns & (free | FILES[king]) & empty >> _AHEAD
    left = pawns & (free | ANTIDIAGONALS[king]) & ~FILE_A & (position.them & allowed) >> _LEFT
    right = pawns & (free | DIAGONALS[king]) & ~FILE_H & (position.them & allowed) >> _RIGHT
    if position.passant & wanted:
        takers = passant_pawns(node)
        left |= takers & position.passant >> _LEFT
        right |= takers & position.passant >> _RIGHT
    return left, pushers & allowed >> _AHEAD, right, pushers & RANK_2 & (empty & allowed) >> _DOUBLE


@inlined
def _piece_targets(node: Node, piece: int, origin: int) -> Bitboard:
    """For a knight, bishop, rook or queen."""
    targets = piece_attacks(piece, origin, node.position.us | node.position.them) & node.allowed
    if node.pinned & bit(origin):
        targets &= RAY_THROUGH[node.king][origin]
    return targets


@inlined
def _unattacked(position: Position, squares: Bitboard, occupied: Bitboard) -> Bitboard:
    safe = untested = squares & ~KING_ATTACKS[lowest(position.pieces[KING] & position.them)]
    while untested:
        if attackers(position, lowest(untested), occupied):
            safe ^= bit(lowest(untested))
        untested = without_lowest(untested)
    return safe


@compiled
def _castling_target(node: Node, corner: int, wanted: Bitboard) -> Bitboard:
    """With the rook on `corner`, if that is legal. The two may cross each other's squares, but no other piece."""
    position, king = node.position, node.king & 63
    landing, beside = landings(king, corner)
    others = (position.us | position.them) ^ bit(king) ^ bit(corner)
    walk, target = BETWEEN[king][landing] | bit(landing), bit(corner if node.chess960 else landing) & wanted
    if not target or others & (walk | bit(beside)) or _unattacked(position, walk, others) != walk:
        return EMPTY
    return target


@compiled
def _king_targets(node: Node, wanted: Bitboard) -> Bitboard:
    position, king = node.position, node.king & 63
    occupied = (position.us | position.them) ^ bit(king)
    targets = _unattacked(position, KING_ATTACKS[king] & ~position.us & wanted, occupied)
    rooks = EMPTY if position.checkers else position.castling & RANK_1
    while rooks:
        if not BETWEEN[king][lowest(rooks)] & occupied:
            targets |= _castling_target(node, lowest(rooks), wanted)
        rooks = without_lowest(rooks)
    return targets


@inlined
def _add_moves(node: Node, count: int, piece: int, origin: int, targets: Bitboard) -> int:
    while targets:
        node.moves[unsigned(count)] = encode(piece, origin, lowest(targets))
        count += 1
        targets = without_lowest(targets)
    return count


@inlined
def _add_pawn_move(node: Node, count: int, origin: int, step: int, able: Bitboard) -> int:
    """Always write the move, and keep it only if the pawn is able: no branch to mispredict."""
    node.moves[unsigned(count)] = encode(signed(PAWN), origin, origin + step)
    return count + (signed(able >> origin) & 1)


@inlined
def _add_piece_moves(node: Node, count: int, piece: int, wanted: Bitboard) -> int:
    movers = node.position.pieces[piece] & node.position.us
    while movers:
        origin = lowest(movers)
        count = _add_moves(node, count, piece, origin, _piece_targets(node, piece, origin) & wanted)
        movers = without_lowest(movers)
    return count


@compiled
def generate(node: Node, wanted: Bitboard, wanted_by_pawns: Bitboard) -> None:
    """Append the legal moves that land on wanted squares to `node.moves`."""
    count = node.count
    left, ahead, right, double = _movable_pawns(node, wanted_by_pawns)
    pawns = (left | ahead | right | double) & ~RANK_7
    while pawns:
        origin = lowest(pawns)
        count = _add_pawn_move(node, count, origin, signed(_LEFT), left)
        count = _add_pawn_move(node, count, origin, signed(_AHEAD), ahead)
        count = _add_pawn_move(node, count, origin, signed(_RIGHT), right)
        count = _add_pawn_move(node, count, origin, signed(_DOUBLE), double)
        pawns = without_lowest(pawns)
    pawns = (left | ahead | right) & RANK_7
    while pawns:
        pawn = bit(lowest(pawns))
        targets = (left & pawn) << _LEFT | (ahead & pawn) << _AHEAD | (right & pawn) << _RIGHT
        while targets:
            for below_queen in range(4):
                promotion = (QUEEN - below_queen) << PROMOTION_SHIFT
                node.moves[count] = encode(signed(PAWN), lowest(pawn), lowest(targets)) | promotion
                count += 1
            targets = without_lowest(targets)
        pawns ^= pawn
    count = _add_piece_moves(node, count, signed(KNIGHT), wanted)
    count = _add_piece_moves(node, count, signed(BISHOP), wanted)
    count = _add_piece_moves(node, count, signed(ROOK), wanted)
    count = _add_piece_moves(node, count, signed(QUEEN), wanted)
    node.count = _add_moves(node, count, signed(KING), node.king, _king_targets(node, wanted))


@inlined
def list_all_moves(node: Node) -> None:
    find_pins(node)
    node.count = 0
    generate(node, EVERYWHERE, EVERYWHERE)


@inlined
def _count_piece_moves(node: Node, piece: int) -> int:
    movers, count = node.position.pieces[piece] & node.position.us, 0
    while movers:
        count += popcount(_piece_targets(node, piece, lowest(movers)))
        movers = without_lowest(movers)
    return count


@compiled
def count_moves(node: Node) -> int:
    """The number of legal moves, without listing them. Finds the pins itself."""
    find_pins(node)
    left, ahead, right, double = _movable_pawns(node, EVERYWHERE)
    count = popcount(left) + popcount(ahead) + popcount(right) + popcount(double)
    if (left | ahead | right) & RANK_7:
        count += 3 * (popcount(left & RANK_7) + popcount(ahead & RANK_7) + popcount(right & RANK_7))
    count += _count_piece_moves(node, signed(KNIGHT)) + _count_piece_moves(node, signed(BISHOP))
    count += _count_piece_moves(node, signed(ROOK)) + _count_piece_moves(node, signed(QUEEN))
    return count + popcount(_king_targets(node, EVERYWHERE))


@inlined
def is_checkmate(node: Node) -> bool:
    return bool(node.position.checkers) and count_moves(node) == 0


@compiled
def legal_form(node: Node, identity: int) -> int:
    """The move with this (from, to, promotion) if it is legal here, else `NO_MOVE`."""
    position, origin, target = node.position, origin_of(identity), bit(target_of(identity))
    if not position.us & bit(origin):
        return NO_MOVE
    piece = piece_on(position, origin)
    if (piece == PAWN and bool(bit(origin) & RANK_7)) != (promotion_of(identity) != 0):
        return NO_MOVE
    if piece == PAWN:
        left, ahead, right, double = _movable_pawns(node, target)
        legal = (left | ahead | right | double) & bit(origin)
    elif piece == KING:
        legal = _king_targets(node, target)
    else:
        legal = _piece_targets(node, piece, origin) & target
    return identity | piece << PIECE_SHIFT if legal else NO_MOVE
