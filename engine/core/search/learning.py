"""Tell the ordering heuristics how each move did."""

from engine.core.jit import inlined
from engine.core.search.capture_history import forget_captures, reward_capture
from engine.core.search.captures import count_losing_capture
from engine.core.search.correction import forget_corrections
from engine.core.search.countermove import forget_countermoves, learn_countermove
from engine.core.search.history import forget_history, reward_history
from engine.core.search.killers import count_killer, forget_killers, penalise_killer, reward_killer
from engine.core.search.quiets import forget_quiets, reward_quiet
from engine.core.state import Node, State


@inlined
def learn_from_cutoff(state: State, node: Node, ply: int, depth: int, move: int, number: int) -> None:
    """A node's `number`-th move has cut off."""
    state.counters.cutoffs += 1
    state.counters.first_move_cutoffs += number == 1
    count_losing_capture(state, node)
    count_killer(state, node, True)
    reward_killer(state, node, ply, move)
    learn_countermove(state, node, move, True)
    reward_history(state, node, depth, move)
    reward_quiet(state, node, depth, move)
    reward_capture(state, node, depth, move)


@inlined
def learn_from_failure(state: State, node: Node, ply: int, move: int) -> None:
    """A move below the root has not cut off."""
    count_losing_capture(state, node)
    count_killer(state, node, False)
    penalise_killer(state, node, ply, move)
    learn_countermove(state, node, move, False)


@inlined
def forget(state: State) -> None:
    forget_killers(state)
    forget_countermoves(state)
    forget_history(state)
    forget_quiets(state)
    forget_captures(state)
    forget_corrections(state)
