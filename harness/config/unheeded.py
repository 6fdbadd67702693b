"""Options that an entry sets, and that its entrants have no use for."""

from collections.abc import Iterable, Iterator

from engine import Options
from engine.options import OPTIONS


def unheeded(keys: Iterable[str], players: list[Options]) -> Iterator[str]:
    """Notes on an entry with these keys. A key that only some of a list's entrants use needs none."""
    for key in keys:
        if players and all(_ignores(options, key) for options in players):
            yield f"{key} has no effect on {players[0].family}" + f": {why_idle(key)}" * players[0].is_idle(key)
    for size in sorted({options.table_mb for options in players if options.table_mb.bit_count() > 1}):
        yield f"table_mb: {size} gives a table of {1 << size.bit_length() - 1} MB, as its size is a power of two"


def why_idle(key: str) -> str:
    option = OPTIONS.get(key.partition(".")[0])
    if option and (part_of := option.traits().get("part_of")):
        return f"it needs '{part_of[0]}: {part_of[1][0]}'" if part_of[1] else f"it needs '{part_of[0]}'"
    return "the entry's other options settle it, or ignore it"


def _ignores(options: Options, key: str) -> bool:
    if options.algorithm == "random":
        return key != "algorithm"
    if options.algorithm == "mcts" and (key == "draws" or (key == "evaluation" and options.playout == "random")):
        return True
    return options.is_idle(key)
