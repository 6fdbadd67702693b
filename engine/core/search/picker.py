"""The move picker: table move, captures, killers, countermove, the rest, and losing captures.

Moves come in batches, and a batch is listed only when the ones before it failed to cut off. That saves
time and changes nothing: the order is the one that sorting the whole list on entry would give. Only `quiets` reads
its tables as late as it can.
"""

from engine.core.board.attacks import EVERYWHERE
from engine.core.board.movegen import find_pins, generate, legal_form
from engine.core.board.position import NO_MOVE, is_capture, is_quiet
from engine.core.jit import compiled, inlined, technique
from engine.core.jit.intrinsics import signed, unsigned
from engine.core.search.base_order import put_in_base_order
from engine.core.search.captures import list_losing_captures, put_off_losing_captures, sort_by_mvv_lva
from engine.core.search.countermove import countermove_for
from engine.core.search.history import sort_by_history
from engine.core.search.killers import fetch_killers
from engine.core.search.plugin import lists_again, orders_on_entry, sort_by_plugin
from engine.core.search.pruning import leave_out_dropped
from engine.core.search.quiets import sort_quiets
from engine.core.search.tree import node_at
from engine.core.state import MAX_MOVES, Node, State

_DONE, _REST, _KILLERS, _CAPTURES, _TABLE_MOVE = range(5)
"""The stages count down."""


@inlined
def start_moves(state: State, node: Node, ply: int, table_move: int) -> None:
    """On entering a node below the root. `table_move` may be `NO_MOVE`."""
    # Cut-offs here will change the history table, so the parent can put off reading it no longer.
    if state.options.history:
        _list_all(state, node_at(state, ply - 1))
    _start(state, node, table_move)
    fetch_killers(state, node, ply)
    if orders_on_entry(state):
        _order_now(state, node, ply)


@compiled
def _order_now(state: State, node: Node, ply: int) -> None:
    _list_all(state, node)
    if lists_again(state):
        _start(state, node, node.picker.table_move)
        fetch_killers(state, node, ply)
        node.picker.is_ranked = 1


@inlined
def next_move(state: State, node: Node) -> int:
    """Each legal move once, then `NO_MOVE`."""
    picker = node.picker
    if picker.given == node.count and (picker.stage == _DONE or not _list_batch(state, node)):
        return NO_MOVE
    picker.given += 1
    return signed(node.moves[unsigned(picker.given - 1)])


@inlined
def list_root_moves(state: State, table_move: int) -> None:
    """Put them all in `moves`. Killers play no part, so they cannot break a tie."""
    _start(state, state.stack[0], table_move)
    _list_all(state, state.stack[0])


@inlined
def _start(state: State, node: Node, table_move: int) -> None:
    picker = node.picker
    find_pins(node)
    node.count = picker.given = picker.early_count = picker.killer_count = picker.killers_to = 0
    _start_techniques(state, node)
    picker.table_move = table_move
    picker.stage = _TABLE_MOVE if table_move != NO_MOVE else _CAPTURES if state.options.captures else _KILLERS


@technique(otherwise=None)
def _start_techniques(state: State, node: Node) -> None:
    picker = node.picker
    picker.countermove = countermove_for(state, node)
    picker.countermove_at = picker.quiets_dropped = picker.losing_count = picker.is_ranked = 0
    picker.losing_from = MAX_MOVES


@inlined
def _list_all(state: State, node: Node) -> None:
    while node.picker.stage != _DONE:
        _list_batch(state, node)


@compiled
def _list_batch(state: State, node: Node) -> bool:
    """Append the next batch that has any moves. False when none is left."""
    options, position, picker, start = state.options, node.position, node.picker, node.count
    victims = position.them | position.passant
    while node.count == start and picker.stage != _DONE:
        stage = picker.stage
        picker.stage -= 1
        if stage == _TABLE_MOVE:
            _list_early(node, legal_form(node, picker.table_move))
        elif stage == _CAPTURES and options.captures:
            generate(node, position.them, victims)
            put_in_base_order(state, node, start)
            _drop_early(node, start)
            sort_by_mvv_lva(state, node, start)
            put_off_losing_captures(state, node, start)
        elif stage == _KILLERS:
            for at in range(picker.killer_count):
                move = legal_form(node, picker.killers[at])
                if not (options.captures and is_capture(position, move)):  # Those have had their batch.
                    _list_early(node, move)
            picker.killers_from, picker.killers_to = start, node.count
            _list_countermove(state, node)
        elif stage == _REST:
            wanted, by_pawns = (~position.them, ~victims) if options.captures else (EVERYWHERE, EVERYWHERE)
            generate(node, wanted, by_pawns)
            leave_out_dropped(state, node, start)
            put_in_base_order(state, node, start)
            _drop_early(node, start)
            sort_by_history(state, node, start)
            sort_quiets(state, node, start)
            sort_by_plugin(state, node, start)
            list_losing_captures(state, node)
    return node.count > start


@technique(otherwise=None)
def _list_countermove(state: State, node: Node) -> None:
    picker, listed = node.picker, node.count
    if picker.countermove != NO_MOVE:
        move = legal_form(node, picker.countermove)
        _list_early(node, move if is_quiet(node.position, move) else signed(NO_MOVE))
        picker.countermove_at = node.count if node.count > listed else 0


@inlined
def _list_early(node: Node, move: int) -> None:
    """List a remembered move ahead of its batch, unless it is `NO_MOVE` or listed already."""
    if move == NO_MOVE:
        return
    for at in range(node.picker.early_count):
        if node.picker.early[at] == move:
            return
    node.moves[node.count] = node.picker.early[node.picker.early_count] = move
    node.count += 1
    node.picker.early_count += 1


@inlined
def _drop_early(node: Node, start: int) -> None:
    """Take the moves that were listed early out of the batch that begins at `start`."""
    for early in range(node.picker.early_count):
        listed, kept = node.picker.early[early], start
        for at in range(start, node.count):
            move = node.moves[unsigned(at)]
            node.moves[unsigned(kept)] = move
            kept += move != listed
        node.count = kept
