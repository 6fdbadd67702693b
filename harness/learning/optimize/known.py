"""What an entrant tells of one of its numbers: its value, its limits, and whether it is whole."""

import contextlib
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from engine import Options, values
from engine.evaluations.terms import PIECE_NAMES, SLOTS, Evaluation
from engine.options import LIMITS, OPTIONS
from engine.options.real import Real
from harness.config.document import Unquoted, native
from harness.config.sweeps import value_at
from harness.players.entrant import Entrant
from harness.players.uci.entrant import UciEntrant
from harness.players.uci.options import Option


class Known(NamedTuple):
    value: float | None = None
    whole: bool | None = None
    min: float = -math.inf
    max: float = math.inf


def declared_options(entrant: Entrant) -> dict[str, Option]:
    """A UCI engine's, by their names in lower case. Raises `Forfeit`."""
    if not isinstance(entrant, UciEntrant):
        return {}
    with contextlib.closing(entrant.start()) as player:
        player.new_game(0)
        return {option.name.lower(): option for option in player.declared}


def known_of(parts: Sequence[str], entry: Mapping[str, Any], entrant: Entrant, declared: Mapping[str, Option]) -> Known:
    """`parts` lead to the number from the top of the entry. Raises `ValueError` if no number can stand there."""
    root, rest, player, written = parts[0], parts[1:], entrant.player, _number(value_at(entry, parts))
    if root == "options" and rest and isinstance(entrant, UciEntrant):
        return _of_uci(rest[0], declared, written)
    if not isinstance(player, Options) or root not in OPTIONS:
        return Known(written, True, 1) if root in LIMITS else Known(written, True if root in OPTIONS else None)
    if root == "params" and rest:
        if not player.plugin:
            raise ValueError("params are a plug-in's; add one, like 'plugin: idea.py'")
        params = dict(player.plugin.params) | dict(player.params or ())
        if rest[0] not in params:
            hint = values.suggest(rest[0], params) if params else "it has no PARAMS"
            raise ValueError(f"{player.plugin} has no such parameter; {hint}")
        return Known(params[rest[0]], True)
    if root == "evaluation" and rest:
        return Known(_weight(player.evaluation, rest) if written is None else written, True)
    option = OPTIONS[root]
    if not hasattr(option, "high"):
        raise ValueError("it is not a number; to compare its values, list them in a config for `run`")
    return Known(_number(getattr(player, root)), not isinstance(option, Real), getattr(option, "low", 0), option.high)


def _of_uci(name: str, declared: Mapping[str, Option], written: float | None) -> Known:
    """UCI has no real numbers, so engines take them as text."""
    if not (option := declared.get(name.lower())):
        hint = values.suggest(name, [own.name for own in declared.values()]) if declared else "it has none"
        raise ValueError(f"the engine has no such option; {hint}")
    if option.type not in ("spin", "string"):
        raise ValueError(f"it is an option of the type {option.type}, and not a number")
    default, low, high = (_number(option.word_after(word)) for word in ("default", "min", "max"))
    known = Known(default if written is None else written, option.type == "spin")
    return known if low is None or high is None else known._replace(min=low, max=high)


def _weight(evaluation: Evaluation, parts: Sequence[str]) -> int | None:
    is_late = parts[0] == "ending"
    terms, key = evaluation.ending if is_late else evaluation.opening, ".".join(parts[is_late:])
    weights = dict(zip(SLOTS, terms.positional, strict=True))
    for name, row in {"pieces": terms.pieces, "mobility": terms.mobility}.items():
        weights |= {(name, piece): weight for piece, weight in zip(PIECE_NAMES, row, strict=True)}
    return weights.get(key.partition(".")[::2])


def _number(given: object) -> float | None:
    number = native(Unquoted(given))
    return number if type(number) in (int, float) else None
