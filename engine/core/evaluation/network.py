"""A network's score. The *accumulators* hold its hidden layer, before the clipping, for each side's view.

They describe the position that was scored last. The next one is a move or two away, so only the rows of the men that
have moved are taken out and put in. Castling, promotion, a null move and a new game need no rule of their own.
"""

from engine.constants import HIDDEN_ONE, NETWORK_INPUTS, OUTPUT_ONE
from engine.core.board.position import pass_turn, piece_on
from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import copy, lowest, record_reader, signed, without_lowest
from engine.core.jit.records import Bitboard
from engine.core.jit.vectors import Block, add_block, weigh_block
from engine.core.state import Net, Position

ACCUMULATORS, OUTPUTS, INPUTS = 0, 2, 4
"""The first row of each part. A row is `Net.width` blocks. The accumulators are by `Position.side`."""
_HALF = NETWORK_INPUTS // 2
_block_at = record_reader(Block)


@inlined
def _add_men(net: Net, position: Position, squares: Bitboard, sign: int) -> None:
    address, width = net.address, net.width
    ours, theirs = (ACCUMULATORS + position.side) * width, (ACCUMULATORS + 1 - position.side) * width
    while squares:
        square = lowest(squares)
        man, is_theirs = 64 * piece_on(position, square) + square, signed(position.them >> square) & 1
        our_row = (INPUTS + _HALF * is_theirs + man) * width
        their_row = (INPUTS + _HALF * (1 - is_theirs) + (man ^ 56)) * width
        for at in range(width):
            add_block(_block_at(address, ours + at), _block_at(address, our_row + at), sign)
            add_block(_block_at(address, theirs + at), _block_at(address, their_row + at), sign)
        squares = without_lowest(squares)


@inlined
def _catch_up(net: Net, position: Position) -> None:
    last = net.last
    if last.side != position.side:
        pass_turn(last, last)
    changed = last.us ^ position.us | last.them ^ position.them
    for kind in range(6):
        changed |= last.pieces[kind] ^ position.pieces[kind]
    _add_men(net, last, changed & (last.us | last.them), signed(-1))
    _add_men(net, position, changed & (position.us | position.them), signed(1))
    copy(last, position)


@compiled
def network_score(net: Net, position: Position) -> int:
    """Centipawns for the side to move."""
    _catch_up(net, position)
    output = HIDDEN_ONE * net.bias
    for view in range(2):
        hidden, weights = (ACCUMULATORS + (position.side ^ view)) * net.width, (OUTPUTS + view) * net.width
        for at in range(net.width):
            output += weigh_block(_block_at(net.address, hidden + at), _block_at(net.address, weights + at))
    return output * net.scale // (HIDDEN_ONE * HIDDEN_ONE * OUTPUT_ONE)
