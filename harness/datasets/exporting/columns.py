"""The columns of an export, and what its card says of each."""

from engine.options.plugin_file import COLUMN_PREFIX

ESSENTIAL = {
    "game_id": "The game. It is the run's own `game_id`, plus 1,000,000,000 for each run before that one",
    "ply": "The move's number in the game, from 1 after the opening",
    "color": "The mover, `white` or `black`",
    "fen": "The position before the move",
    "move": "The move in UCI notation",
    "score": "Centipawns from the mover's side, or empty if it gave none. Mate in n plies is ±(30,000 − n)",
    "result": "The mover's points from the game: 1, 0.5 or 0",
    "quiet": "The mover is not in check, no capture or promotion wins material, and `move` is neither of the two",
    "split": "`train`, `validation` or `test`",
    "seen_in_train": "This row is in `validation` or `test`, and a row of `train` has the same position",
    "termination": "How the game ended",
}
"""Every export starts with these, even where they are constant."""
_OTHERS = {
    "run": "The run that the game comes from",
    "entrant": "The mover's name",
    "san": "The move in standard algebraic notation",
    "legal_moves": "The number of legal moves",
    "phase": "`opening`, `middlegame` or `endgame`",
    "depth": "The depth of the search, in plies",
    "seldepth": "The greatest ply that the search reached",
    "pv": "The line that the mover expected, in UCI notation",
    "nodes": "Positions that the search entered",
    "qnodes": "The part of `nodes` in the quiescence search",
    "leaves": "Static evaluations",
    "cutoffs": "Nodes that were cut off",
    "first_move_cutoffs": "Nodes that were cut off by their first move",
    "table_probes": "Look-ups in the transposition table",
    "table_hits": "Look-ups that ended the node",
    "memory_bytes": "The memory that the search used",
    "time_ns": "The time of the search, in nanoseconds",
    "cpu_ns": "Its CPU time",
    "waited_ns": "The time that it lost to other programs",
    "repeats": "How often it was made again to get an undisturbed time",
    "clock_ms": "The mover's clock before the move, in milliseconds",
    "clock_after_ms": "Its clock after the move",
}


def meaning(column: str) -> str:
    counter = "A plug-in's own counter" if column.startswith(COLUMN_PREFIX) else "A counter of a search technique"
    return (ESSENTIAL | _OTHERS).get(column, counter)
