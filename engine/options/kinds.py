"""What a declaration can say: an option's kind of value, and the traits of those values."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import field
from typing import Any, NamedTuple, TypedDict, Unpack

from engine import values
from engine.evaluations.presets import PRESETS, Evaluation
from engine.evaluations.spec import evaluation_spec, parse_evaluation

ON = -1
"""What compiled code sees of an `Amount` that is simply on."""


class Need(NamedTuple):
    """Another option's value, without which this one is refused."""

    key: str
    value: object
    cause: str
    fix: str


class Traits(TypedDict, total=False):
    """What holds while an option is off its default. A trait that is left out is false or empty."""

    exact: bool
    """It keeps minimax's score at one depth and evaluation."""
    keeps_move: bool
    """The order of moves below the root still cannot change the move. If left out, it is `exact`."""
    tag: str
    """Its word in an entrant's name, with `{}` for the value. If left out: a switch's key, a number's key and
    value, or else the value.
    """
    needs_cutoffs: bool
    """It means nothing for minimax."""
    needs: Need
    clashes: Mapping[str, tuple[object, ...]]
    """Values of other options, beside which it is refused."""
    implies: Mapping[str, object]
    """For options that are left at their defaults."""
    sets: Mapping[str, object]
    """For options that are not given at all."""
    adds: Mapping[str, object]
    """Like `sets`, but not under `repetition: second`, whose stored runs were played without these."""
    part_of: tuple[str, tuple[object, ...]]
    """Another option's key and some of its values. It only adjusts those, and is at its default beside others.
    With none listed, it adjusts every value but the default.
    """
    plain: bool
    """The plain build has it. Anything else is searched by the full build; see `engine.core.builds`."""
    reference: bool
    """The reference backend has it too."""
    setting: bool
    """It is no technique, so `random` ignores it where it would refuse one."""
    menu: str
    """A switch's or a word's label on the play page, which then offers alpha-beta with this alone."""
    synonyms: tuple[str, ...]
    """Other names that people give a choice's word."""
    uci: str
    """Its name as a UCI option. If left out, the key in CamelCase."""


class Option(ABC):
    key: str
    default: Any

    def __init__(self, **traits: Unpack[Traits]) -> None:
        self._traits = traits

    def declare(self, key: str, options: Mapping[str, "Option"]) -> None:
        """Take a key, and check that the traits speak of options and values that exist."""
        self.key = key
        for traits in map(self.traits, (None, *self.variants)):
            named = [*traits.get("implies", {}).items(), *traits.get("sets", {}).items()]
            named += traits.get("adds", {}).items()
            named += [need[:2] for need in [traits.get("needs")] if need]
            for other, listed in (*traits.get("clashes", {}).items(), traits.get("part_of", ("", ()))):
                named += [(other, value) for value in listed]
            for other, value in named:
                if other not in options or value not in (
                    read := options[other].read(value),
                    options[other].plain(read),
                ):
                    raise ValueError(f"the declaration of {key} names {other}: {value!r}, which is no option's value")

    def traits(self, value: object = None) -> Traits:
        """Those of one value, or those that all share."""
        return self._traits

    @property
    def variants(self) -> tuple[Any, ...]:
        """The values to choose from, the default among them. Empty for a number."""
        return ()

    @abstractmethod
    def read(self, given: object) -> Any:
        """The value that a person means by `given`. Raises `ValueError`."""

    def plain(self, value: Any) -> Any:
        """Data for a manifest, which `read` reads back."""
        return value

    def word(self, value: Any) -> str:
        return str(value)

    def tag(self, value: Any) -> str:
        return self.traits(value).get("tag", "{}").format(self.word(value))

    def code(self, value: Any) -> int:
        """What compiled code sees."""
        return int(value or 0)


class Switch(Option):
    default = False

    @property
    def variants(self) -> tuple[Any, ...]:
        return False, True

    def read(self, given: object) -> bool:
        return values.switch(given)

    def word(self, value: bool) -> str:
        return "on" if value else "off"

    def tag(self, value: bool) -> str:
        return self.traits().get("tag", self.key)


class Graded(Switch):
    """A switch with one more value, a word that means "on, and more". That has traits of its own."""

    def __init__(self, more: str, own: Traits, **traits: Unpack[Traits]) -> None:
        super().__init__(**traits)
        self.more, self._own = more, traits | own

    def traits(self, value: object = None) -> Traits:
        return self._own if value == self.more else self._traits

    @property
    def variants(self) -> tuple[Any, ...]:
        return False, True, self.more

    def read(self, given: object) -> Any:
        word = values.choice(given, ("off", "on", self.more), "on")
        return word if word == self.more else word == "on"

    def word(self, value: Any) -> str:
        return self.more if value == self.more else super().word(value)

    def tag(self, value: Any) -> str:
        return self.traits(value).get("tag", self.key)

    def code(self, value: Any) -> int:
        return self.variants.index(value)


class Amount(Option):
    """`off`, `on`, or a whole number in place of the technique's own choice."""

    default = "off"

    def __init__(self, high: int, **traits: Unpack[Traits]) -> None:
        super().__init__(**traits)
        self.high = high

    @property
    def variants(self) -> tuple[str, ...]:
        return "off", "on"

    def read(self, given: object) -> str | int:
        if any(letter.isdigit() for letter in str(given)):
            return values.integer(given, 0, self.high) or "off"
        try:
            return "on" if values.switch(given) else "off"
        except ValueError:
            raise ValueError(f"expected on, off or a whole number, got {values.describe(given)}") from None

    def tag(self, value: str | int) -> str:
        return self.traits().get("tag", self.key) + ("" if value == "on" else str(value))

    def code(self, value: str | int) -> int:
        return value if isinstance(value, int) else ON if value == "on" else 0


class Whole(Option):
    def __init__(self, low: int, high: int, default: int | None, **traits: Unpack[Traits]) -> None:
        super().__init__(**traits)
        self.low, self.high, self.default = low, high, default

    def read(self, given: object) -> int:
        return values.integer(given, self.low, self.high)

    def tag(self, value: int) -> str:
        return self.traits().get("tag", f"{self.key}{{}}").format(value)


class Constant(Whole):
    """A number in the rule of a technique, whose traits it shares."""

    def __init__(self, technique: str, low: int, high: int, default: int, only: tuple[object, ...] = ()) -> None:
        super().__init__(low, high, default, part_of=(technique, only))

    def declare(self, key: str, options: Mapping[str, Option]) -> None:
        shared = options[self._traits["part_of"][0]].traits()
        self._traits |= {"exact": shared.get("exact", False), "reference": shared.get("reference", False)}
        self._traits |= {"keeps_move": shared.get("keeps_move", False)}
        super().declare(key, options)


class Limit(Whole):
    """What ends a search. Limits come last in a name, so `tag` is a suffix."""

    def __init__(self, high: int, **traits: Unpack[Traits]) -> None:
        super().__init__(1, high, None, **traits | {"setting": True})


class Choice(Option):
    """One of some words, each with traits of its own beside those that all share.

    The default is the first word unless `default` is given. With `on`, that word is what "on" means, and "off"
    means the default. Compiled code sees a word's index.
    """

    def __init__(
        self, words: Mapping[str, Traits], default: str | None = None, on: str | None = None, **traits: Unpack[Traits]
    ) -> None:
        super().__init__(**traits)
        self._words = {word: traits | own for word, own in words.items()}
        self.default, self._on = default or next(iter(words)), on

    def traits(self, value: object = None) -> Traits:
        return self._words.get(str(value), self._traits)

    @property
    def variants(self) -> tuple[str, ...]:
        return tuple(self._words)

    def read(self, given: object) -> str:
        for word, traits in self._words.items():
            if values.squash(given) in map(values.squash, traits.get("synonyms", ())):
                return word
        word = values.choice(given, self._words, self._on)
        return word if word in self._words else str(self.default)

    def code(self, value: str) -> int:
        return self.variants.index(value)


class AlgorithmOption(Choice):
    def read(self, given: object) -> str:
        if values.squash(given) == "negamax":
            raise ValueError(
                f"{given} is a way to write a search, and both minimax and alphabeta are written that way here; "
                "use minimax for negamax that searches every move, or alphabeta for negamax with alpha-beta pruning"
            )
        return super().read(given)


class EvaluationOption(Option):
    default = PRESETS["standard"]

    def traits(self, value: object = None) -> Traits:
        """Only the full build has the positional terms, networks and `drawish`."""
        full = isinstance(value, Evaluation) and (value.is_costly or value.drawish)
        return self._traits | {"plain": False} if full else self._traits

    @property
    def variants(self) -> tuple[Evaluation, ...]:
        return tuple(PRESETS.values())

    def read(self, given: object) -> Evaluation:
        return parse_evaluation(given)

    def plain(self, value: Evaluation) -> str | dict[str, Any]:
        return evaluation_spec(value)

    def word(self, value: Evaluation) -> str:
        return value.name

    def code(self, value: Evaluation) -> int:
        """Nothing: compiled code gets it as weights."""
        return 0


def option(kind: Option) -> Any:
    """A field of `Declared`."""
    return field(default=kind.default, metadata={"option": kind})
