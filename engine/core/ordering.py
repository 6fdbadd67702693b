"""The order of moves: table move, captures, killers, then the rest by history or in base order.

Moves come in batches, and a batch is made only when the ones before it failed to cut off. That saves
time and changes nothing: the order is the one that sorting the whole list on entry would give.
"""

from engine.core.attacks import EVERYWHERE, RANK_8
from engine.core.evaluate import evaluate
from engine.core.intrinsics import signed, unsigned
from engine.core.jit import compiled, inlined
from engine.core.killers import fetch_killers, reward_killer
from engine.core.movegen import find_pins, generate, legal_form
from engine.core.position import (
    DRAWS,
    FROM_TO,
    IDENTITY,
    NO_MOVE,
    fixed_view,
    is_capture,
    make_move,
    piece_of,
    piece_on,
    target_of,
)
from engine.core.state import Node, State

TABLE_MOVE, CAPTURES, KILLERS, REST, DONE = range(5)


@compiled
def _sort(state: State, node: Node, start: int) -> None:
    """Sort `node.moves` from `start` by `state.sort_keys`, highest first. Ties keep their order."""
    moves, keys = node.moves, state.sort_keys
    for end in range(start + 1, node.count):
        move, key, at = moves[unsigned(end)], keys[unsigned(end)], end
        while at > start and keys[unsigned(at - 1)] < key:
            moves[unsigned(at)], keys[unsigned(at)] = moves[unsigned(at - 1)], keys[unsigned(at - 1)]
            at -= 1
        moves[unsigned(at)], keys[unsigned(at)] = move, key


@inlined
def _sort_by_mvv_lva(state: State, node: Node, start: int) -> None:
    """Most valuable victim, then least valuable attacker, by kind: pawn < knight < bishop < rook < queen."""
    if node.count - start < 2:
        return
    for at in range(start, node.count):
        move = signed(node.moves[at])
        worth = 8 * (1 + piece_on(node.position, target_of(move))) - piece_of(move)
        state.sort_keys[at] = worth if is_capture(node.position, move) else 0
    _sort(state, node, start)


@inlined
def _sort_by_history(state: State, node: Node, start: int) -> None:
    for at in range(start, node.count):
        move = signed(node.moves[unsigned(at)])
        merit = state.history[fixed_view(node.position, move) & FROM_TO]
        state.sort_keys[unsigned(at)] = 0 if is_capture(node.position, move) else merit
    _sort(state, node, start)


@inlined
def _list_early(node: Node, identity: int) -> None:
    """List a remembered move ahead of its batch, if it is legal here and not listed yet."""
    move = legal_form(node, identity)
    if move == NO_MOVE:
        return
    for at in range(node.count):
        if node.moves[at] == move:
            return
    node.moves[node.count] = node.early[node.early_count] = move
    node.count += 1
    node.early_count += 1


@inlined
def _drop_early(node: Node, start: int) -> None:
    """Take the moves that were listed early out of the batch that begins at `start`."""
    for early in range(node.early_count):
        listed, kept = node.early[early], start
        for at in range(start, node.count):
            move = node.moves[unsigned(at)]
            node.moves[unsigned(kept)] = move
            kept += move != listed
        node.count = kept


@compiled
def more_moves(state: State, node: Node) -> bool:
    """Append the next batch that has any moves. False when none is left."""
    options, position, start = state.options, node.position, node.count
    victims = position.them | position.passant
    while node.count == start and node.stage != DONE:
        stage = node.stage
        node.stage += 1
        if stage == TABLE_MOVE:
            _list_early(node, node.hint)
        elif stage == CAPTURES and options.captures:
            generate(node, position.them, victims)
            _drop_early(node, start)
            _sort_by_mvv_lva(state, node, start)
        elif stage == KILLERS:
            for at in range(node.killer_count):
                _list_early(node, node.killers[at])
        elif stage == REST:
            if options.captures:
                generate(node, ~position.them, ~victims)
            else:
                generate(node, EVERYWHERE, EVERYWHERE)
            _drop_early(node, start)
            if options.history:
                _sort_by_history(state, node, start)
    return bool(node.count > start)


@inlined
def _start(node: Node, hint: int) -> None:
    find_pins(node)
    node.count = node.early_count = node.killer_count = 0
    node.hint = hint
    node.stage = CAPTURES if hint == NO_MOVE else TABLE_MOVE


@inlined
def start_moves(state: State, node: Node, ply: int, depth: int, hint: int) -> None:
    """On entering a node below the root. `hint` is the table's move, or `NO_MOVE`."""
    _start(node, hint)
    if state.options.killer:
        fetch_killers(state, node, ply)
    elif hint == NO_MOVE and not state.options.captures:
        node.stage = REST
    # Subtrees change the history table, so only a node above leaves may put off reading it.
    if state.options.history and depth > 1:
        while more_moves(state, node):
            pass


@compiled
def order_root(state: State, hint: int) -> None:
    """List all root moves and flag those that draw. Killers play no part, so they cannot break a tie."""
    node, child = state.stack[0], state.stack[1].position
    _start(node, hint)
    while more_moves(state, node):
        pass
    if state.options.root_sort:
        for at in range(node.count):
            make_move(state.weights, node.position, signed(node.moves[at]), child)
            state.sort_keys[at] = -evaluate(state.weights, child)
        _sort(state, node, node.early_count)
    for drawing in range(state.request.drawing_count):
        for at in range(node.count):
            if node.moves[at] & IDENTITY == state.drawing[drawing]:
                node.moves[at] |= DRAWS


@inlined
def list_tactical_moves(state: State, node: Node) -> None:
    """For quiescence: captures by MVV-LVA, then the other promotions."""
    _start(node, signed(NO_MOVE))
    position = node.position
    generate(node, position.them, position.them | position.passant | RANK_8)
    _sort_by_mvv_lva(state, node, signed(0))


@inlined
def learn_from_cutoff(state: State, node: Node, ply: int, depth: int, move: int) -> None:
    if state.options.killer and ply > 0:
        reward_killer(state, node, ply, move)
    if state.options.history:
        state.history[fixed_view(node.position, move) & FROM_TO] += depth * depth


@inlined
def forget_ordering(state: State) -> None:
    if state.options.killer:
        for ply in range(len(state.killers)):
            state.killers[ply].count = 0
    if state.options.history:
        for at in range(len(state.history)):
            state.history[at] = 0
