"""The search options as UCI options."""

from collections.abc import Callable, Iterator, Mapping

from engine import values
from engine.constants import MAX_DEPTH
from engine.errors import CombinationError
from engine.options import ALGORITHMS, KILLER_SCHEMES, LIMITS, READERS, TABLES, Options, read_option
from engine.presets import PRESETS

_SPIN_MAX = 2**31 - 1
_SPINS = {
    "depth": (0, MAX_DEPTH),
    "nodes": (0, _SPIN_MAX),
    "time_ms": (0, 10**9),
    "table_mb": (1, 4096),
    "move_overhead": (0, 5000),
    "seed": (0, _SPIN_MAX),
    "threads": (1, 1),  # Tournament tools set it without asking.
}
_COMBOS = {
    "algorithm": ALGORITHMS,
    "killer": KILLER_SCHEMES,
    "captures": ("off", "mvv_lva"),
    "table": TABLES,
    "cutoff": ("normal", "strict"),
    "keep": ("move", "game"),
    "backend": ("compiled", "reference"),
}
_OWN_DEFAULTS = {"move_overhead": 30, "seed": 0, "threads": 1}
_NAMES = {key: key.title().replace("_", "") for key in [*READERS, *_OWN_DEFAULTS]}
_NAMES |= {"table_mb": "Hash", "move_overhead": "Move Overhead"}
_KEYS = {values.squash(word): key for key, name in _NAMES.items() for word in (key, name)}


class Settings:
    """Starts as the entrant, and follows `setoption`. A limit of 0 is no limit."""

    def __init__(self, entrant: Options | None) -> None:
        self._entrant = entrant or Options()
        self._given: dict[str, object] = {key: getattr(self._entrant, key) for key in self._entrant.changed()}
        self._evaluations = PRESETS | {self._entrant.evaluation.name: self._entrant.evaluation}
        self.own = dict(_OWN_DEFAULTS)
        """The options that are not the search's."""

    def declarations(self) -> Iterator[str]:
        defaults = vars(self._entrant) | _OWN_DEFAULTS | {"evaluation": self._entrant.evaluation.name}
        for key, name in _NAMES.items():
            if key in _SPINS:
                low, high = _SPINS[key]
                kind = f"spin default {min(defaults[key] or 0, high)} min {low} max {high}"
            elif isinstance(defaults[key], bool):
                kind = f"check default {str(defaults[key]).lower()}"
            else:
                kind = f"combo default {defaults[key]} var " + " var ".join(_COMBOS.get(key, self._evaluations))
            yield f"option name {name} type {kind}"

    def set(self, name: str, value: str) -> None:
        """Raises `ValueError`, and then changes nothing."""
        key = _KEYS.get(values.squash(name))
        if key is None:
            raise ValueError(f"unknown option {values.describe(name)}; {values.suggest(name, _NAMES.values())}")
        if key in self.own:
            self.own[key] = values.integer(value, *_SPINS[key])
        elif key in LIMITS and value == "0":
            self._given.pop(key, None)
        elif key == "evaluation":
            self._given[key] = self._evaluations[values.choice(value, self._evaluations)]
        else:
            self._given[key] = read_option(key, value)

    def limits(self) -> dict[str, int]:
        return {key: value for key in LIMITS if isinstance(value := self._given.get(key), int)}

    def options(self, limits: Mapping[str, object], warn: Callable[[str], None]) -> Options:
        """The options under these limits.

        A GUI sets options one at a time and in any order, so only now can a combination be judged.
        """
        given = {key: value for key, value in self._given.items() if key not in LIMITS} | dict(limits)
        if "nodes" in limits:
            given.pop("backend", None)  # The reference has no budgets, and equals the compiled engine.
        while True:
            try:
                return Options.parse(given)
            except CombinationError as error:
                warn(f"ignoring {_NAMES[error.path[0]]}: {error}")
                del given[error.path[0]]
