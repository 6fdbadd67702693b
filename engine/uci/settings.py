"""The search options as UCI options."""

from collections.abc import Callable, Iterator
from typing import Any

from engine import values
from engine.errors import OptionError
from engine.evaluations.presets import NAMED
from engine.options import LIMITS, OPTIONS, Options, read_option
from engine.options.kinds import Amount, Graded, Option, Switch, Whole
from engine.options.plugin import ParamsOption, PluginOption
from engine.options.real import Real
from engine.options.resolved import usual_values
from engine.uci.go import Plan


class _Text(Option):
    default = "<empty>"

    def read(self, given: object) -> object:
        return given or self.default


_SPIN_MAX = 2**31 - 1
_OWN: dict[str, Option] = {
    "move_overhead": Whole(0, 5000, 30, uci="Move Overhead"),
    "seed": Whole(0, _SPIN_MAX, 0),
    "threads": Whole(1, 1024, 1),
    "ponder": Switch(),  # It tells the GUI that `go ponder` works.
    "multi_pv": Whole(1, 256, 1, uci="MultiPV"),
    "chess960": Switch(uci="UCI_Chess960"),
    "show_wdl": Switch(uci="UCI_ShowWDL"),
    "syzygy_path": _Text(),
}
_WITHOUT_EFFECT = {
    "threads": "the search uses one thread",
    "show_wdl": "the engine does not estimate the chances of a win, a draw and a loss",
    "syzygy_path": "the engine does not read tablebases",
}
"""Tools set these without asking, and refuse an engine that lacks them."""
_ALL: dict[str, Option] = {**OPTIONS, **_OWN}
_NAMES = {key: option.traits().get("uci", key.title().replace("_", "")) for key, option in _ALL.items()}
_GRADES = {_NAMES[key] + o.more.title(): (key, o.more) for key, o in OPTIONS.items() if isinstance(o, Graded)}
"""A check box has two values, so the third gets one of its own: `QuiescenceFull`."""
_KEYS = {values.squash(word): key for key, name in _NAMES.items() for word in (key, name)}
_KEYS |= {values.squash(name): name for name in _GRADES}


class Settings:
    """Starts as the entrant, and follows `setoption`. A limit of 0 is no limit."""

    def __init__(self, entrant: Options | None) -> None:
        self._entrant = entrant or Options()
        self._given: dict[str, object] = self._entrant.given()
        self._evaluations = NAMED | {self._entrant.evaluation.name: self._entrant.evaluation}
        self.notes: dict[str, str] = {}
        """To be said at the next `go`, when a GUI listens."""
        self.own: dict[str, Any] = {key: option.default for key, option in _OWN.items()}
        """The options that are not the search's."""

    def declarations(self) -> Iterator[str]:
        defaults = vars(self._entrant) | {key: option.default for key, option in _OWN.items()}
        for key, option in _ALL.items():
            if isinstance(option, Whole):
                low, high = 0 if key in LIMITS else option.low, min(option.high, _SPIN_MAX)
                kind = f"spin default {min(defaults[key] or 0, high)} min {low} max {high}"
            elif isinstance(option, Switch):
                kind = f"check default {str(bool(defaults[key])).lower()}"
            elif isinstance(option, Amount | Real | PluginOption | ParamsOption | _Text):
                kind = f"string default {option.word(defaults[key])}"
            else:
                words = self._evaluations if key == "evaluation" else option.variants
                kind = f"combo default {option.word(defaults[key])} var {' var '.join(words)}"
            yield f"option name {_NAMES[key]} type {kind}"
        for name, (key, more) in _GRADES.items():
            yield f"option name {name} type check default {str(defaults[key] == more).lower()}"

    def set(self, name: str, value: str) -> None:
        """Raises `ValueError`, and then changes nothing."""
        key = _KEYS.get(values.squash(name))
        if key is None:
            raise ValueError(f"unknown option {values.describe(name)}; {values.suggest(name, _NAMES.values())}")
        if key in _GRADES:
            graded, more = _GRADES[key]
            if values.switch(value):
                self._given[graded] = more
            elif self._given.get(graded, usual_values(self._given).get(graded)) == more:
                self._given[graded] = True
        elif key in self.own:
            try:
                self.own[key] = _OWN[key].read(value)
            except ValueError as error:
                raise ValueError(f"{_NAMES[key]}: {error}") from None
            self.notes.pop(key, None)
            if key in _WITHOUT_EFFECT and self.own[key] != _OWN[key].default:
                self.notes[key] = f"{_NAMES[key]} has no effect: {_WITHOUT_EFFECT[key]}"
        elif key in LIMITS and value == "0":
            self._given.pop(key, None)
        elif key == "plugin" and value == str(self._entrant.plugin):
            self._given[key] = self._entrant.plugin  # Its path starts from the config's folder, not the GUI's.
        elif key == "evaluation":
            self._given[key] = self._evaluations[values.choice(value, self._evaluations)]
        else:
            self._given[key] = read_option(key, value)

    @property
    def is_mcts(self) -> bool:
        return self._given.get("algorithm") == "mcts"

    def limits(self) -> dict[str, int]:
        return {key: value for key in LIMITS if isinstance(value := self._given.get(key), int)}

    def options(self, plan: Plan, warn: Callable[[str], None]) -> Options:
        """The options for this search.

        A GUI sets options one at a time and in any order, so only now can a combination be judged.
        """
        given = {key: value for key, value in self._given.items() if key not in LIMITS}
        if given.get("preset", "off") == self._entrant.preset:
            # Some GUIs send every option at its declared default. That is the same as sending none.
            unsaid = vars(self._entrant).keys() - self._entrant.given().keys()
            given = {k: value for k, value in given.items() if k not in unsaid or value != getattr(self._entrant, k)}
            if self.is_mcts and given.pop("preset", None):  # MCTS has none of its techniques.
                given.setdefault("evaluation", self._entrant.evaluation)
        given |= plan.limits
        if "nodes" in plan.limits or plan.moves or plan.lines > 1:
            given.pop("backend", None)  # The reference has none of these, and equals the compiled engine.
        while True:
            try:
                return Options.parse(given)
            except OptionError as error:
                warn(f"ignoring {_NAMES[error.path[0]]}: {error}")
                del given[error.path[0] if error.path[0] in given else "preset"]
