"""One pass over the root's moves. Unlike any other node, the root knows the game so far and must name a move."""

from engine.constants import INFINITY
from engine.core.board.position import DRAWS, IDENTITY, NO_MOVE
from engine.core.jit import compiled, inlined, merged
from engine.core.jit.intrinsics import signed
from engine.core.search.best_move_time import note_effort
from engine.core.search.draws import as_table_move, flag_drawing_moves, is_returning
from engine.core.search.learning import learn_from_cutoff
from engine.core.search.limits import must_stop
from engine.core.search.memo import MEMO, memo_minimax
from engine.core.search.negamax import search_child
from engine.core.search.picker import list_root_moves
from engine.core.search.plugin import note_window, tell_of_cutoff
from engine.core.search.recall import clear_seen_replies, prefer_seen_replies
from engine.core.search.root_sort import sort_root
from engine.core.search.table import has_table
from engine.core.search.trace import trace_score, trace_window
from engine.core.search.tree import play
from engine.core.search.variation import extend_line
from engine.core.search.window import raised_alpha
from engine.core.state import State


@inlined
def _drop_banned(state: State) -> None:
    root = state.stack[0]
    for banned in range(state.request.banned_count):
        kept = 0
        for at in range(root.count):
            root.moves[kept] = root.moves[at]
            kept += root.moves[at] & IDENTITY != state.banned[banned]
        root.count = kept


@compiled
def _order_root(state: State) -> None:
    """With a table, the last pass's best move comes first."""
    list_root_moves(
        state, as_table_move(state.options, state.root_move) if has_table(state.options) else signed(NO_MOVE)
    )
    _drop_banned(state)
    sort_root(state)
    flag_drawing_moves(state)


@merged
def search_root(state: State, depth: int, alpha: int, beta: int) -> int:
    """As `negamax`, and the best move that beats alpha goes into `state.root_move`.

    The table is neither asked nor told, as draws by history make the root's value depend on the game.
    """
    root, child = state.stack[0], state.stack[1]
    note_window(state, root, depth, alpha, beta)
    trace_window(state, signed(0), depth, alpha, beta)
    _order_root(state)
    original_alpha, best = alpha, signed(-INFINITY)
    for index in range(root.count):
        if must_stop(state):
            break
        move, nodes_before = signed(root.moves[index]), state.counters.nodes
        play(state, root, move, child)
        clear_seen_replies(state)
        if move & DRAWS:
            score = 0
        elif state.options.table == MEMO:
            score = -memo_minimax(state, signed(1), depth - 1)
        else:
            score = search_child(state, signed(1), depth - 1, alpha, beta, index + 1, signed(0))
        if state.status:
            break
        trace_score(state, signed(1), -score)
        note_effort(state, move, nodes_before)
        if score > 0 and is_returning(state, move):
            score = child.line_length = 0
        if score > best:
            best = score
            if best > original_alpha:
                state.root_move, state.root_score = move, score
                extend_line(root, move, child)
                prefer_seen_replies(state)
            if best >= beta:
                learn_from_cutoff(state, root, signed(0), depth, move, index + 1)
                tell_of_cutoff(state, root, move, alpha, index + 1)
                break
            alpha = raised_alpha(state.options, alpha, best)
    trace_score(state, signed(0), best)
    return best
