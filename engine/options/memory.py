"""The rule of `memory_bytes`. Its sizes are those of the compiled engine's records, which a test holds them to."""

from collections.abc import Callable

from engine.options.resolved import Options

FRAME = 2368
"""A ply's position, its list of moves and its best line."""
ENTRY, VERTEX, KILLERS, CELL = 16, 32, 88, 8
"""Of a transposition table or memo, of MCTS's tree, of one ply's store, and of a plug-in's `MEMORY`."""
HISTORY, COUNTERMOVES, BUTTERFLY, CONTINUATION, RECALL = 32_768, 16_384, 16_384, 1_196_032, 20_376
CAPTURES, CORRECTIONS = 9216, 98_304


def memory_rule(options: Options, cells: int = 0) -> Callable[[int, int], int]:
    """From a search's greatest ply, and its filled entries or vertices, to bytes. `cells` are the plug-in's."""
    quiets = {"off": 0, "butterfly": BUTTERFLY, "continuation": CONTINUATION}[options.quiets]
    tables = HISTORY * options.history + COUNTERMOVES * options.countermove + quiets + RECALL * options.recall
    tables += CAPTURES * options.capture_history + CORRECTIONS * options.correction_history
    fixed = FRAME + tables + CELL * cells + KILLERS * (options.killer == "shared")
    for_a_ply = FRAME + KILLERS * (options.killer not in ("off", "shared"))
    for_an_item = VERTEX if options.algorithm == "mcts" else ENTRY
    return lambda plies, filled: fixed + for_a_ply * plies + for_an_item * filled
