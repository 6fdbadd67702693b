"""What the evaluation counts in a position, for `tune`. Importing this module compiles it or loads it."""

from typing import Annotated

import numba
import numpy as np

from engine.core.board.attacks import RANK_8
from engine.core.board.exchange import exchange
from engine.core.board.movegen import find_pins, generate
from engine.core.board.position import load_position, piece_on
from engine.core.evaluation.drawish import divisor_for
from engine.core.evaluation.scales import Tally
from engine.core.evaluation.score import mop_up_lead
from engine.core.evaluation.total import positional_lead
from engine.core.jit import entry_point, inlined
from engine.core.jit.intrinsics import lowest, signed, without_lowest
from engine.core.jit.records import Array, dtype_of
from engine.core.state import Node, Request
from engine.core.weights import Weights


class Sample:
    """From the side to move. It starts zeroed."""

    is_sound: int
    is_quiet: int
    phase: int
    mop_up: int
    our_divisor: int
    their_divisor: int
    squares: Annotated[Array[Annotated[Array[Annotated[int, np.int16]], 64]], 6]
    """Our men less theirs, each on its square as a table lists it."""
    ours: Tally
    theirs: Tally


@inlined
def _is_quiet(node: Node) -> bool:
    """Not in check, and no capture or promotion wins material."""
    find_pins(node)
    node.count = 0
    generate(node, node.position.them, node.position.them | RANK_8)
    gains = 0
    for index in range(node.count):
        gains += exchange(node.position, signed(node.moves[index]), signed(0), signed(1))
    return not (gains or node.position.checkers)


@entry_point(*(numba.from_dtype(dtype_of(kind))[::1] for kind in (Weights, Node, Request, Sample)))
def take_samples(weights: Array[Weights], nodes: Array[Node], requests: Array[Request], samples: Array[Sample]) -> None:
    """Fill a sample for each request. The weights give the phase, and the node is room to work in."""
    position = nodes[0].position
    for at in range(len(requests)):
        sample = samples[at]
        sample.is_sound = load_position(weights[0], requests[at], position)
        if not sample.is_sound:
            continue
        sample.is_quiet, sample.phase, sample.mop_up = _is_quiet(nodes[0]), position.phase, mop_up_lead(position)
        sample.our_divisor = divisor_for(position, position.us)
        sample.their_divisor = divisor_for(position, position.them)
        positional_lead(sample.ours, sample.theirs, position)
        men = position.us | position.them
        while men:
            square = lowest(men)
            ours = signed(position.us >> square) & 1
            sample.squares[piece_on(position, square)][square ^ 56 * ours] += 2 * ours - 1
            men = without_lowest(men)
