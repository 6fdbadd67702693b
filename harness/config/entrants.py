"""The `entrants` list: expand each entry's lists and sweep to every combination, for its kind to read."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from engine import OptionError, Options, values
from engine.evaluations.presets import NO_EVALUATION
from engine.evaluations.spec import names_file
from engine.options import OPTIONS, read_option, read_options
from harness.config.document import Document, KeyPath, listed, missing_space, native
from harness.config.sections import MAX_ENTRANTS, MAX_GAMES, read_label
from harness.config.sweeps import Point, Sweep, depths, family_of
from harness.config.unheeded import unheeded, why_idle
from harness.errors import InputError
from harness.players.entrant import Entrant, name_of
from harness.players.kinds import KINDS, kind_of

T = TypeVar("T")
_MOST_COMBINATIONS = 20 * MAX_ENTRANTS
"""Before those that mean nothing, or the same, are left out."""
_TOO_MANY = f"the entrants are past the limit of {MAX_ENTRANTS:,}; shorten the lists"


def read_entrants(document: Document, given: object, notes: list[str]) -> dict[str, tuple[Entrant, KeyPath]]:
    """Each entrant by name, with the path of the entry that made it."""
    if isinstance(given, Mapping):
        entries: list[tuple[KeyPath, object]] = [(("entrants",), given)]
    elif isinstance(given, list) and given:
        entries = [(("entrants", at), entry) for at, entry in enumerate(given)]
    else:
        raise document.error(("entrants",), "entrants: expected a list, with items like '- {depth: [2, 3]}'")
    found: dict[str, tuple[Entrant, KeyPath]] = {}
    usual = ""
    for path, entry in entries:
        if not isinstance(entry, Mapping):
            fix = missing_space(entry) or "write it like '- {algorithm: alphabeta, depth: 3}'"
            raise document.error(path, f"an entrant has keys and values, but this is {values.describe(entry)}; {fix}")
        reader = _SweptEntry if "sweep" in entry else _Entry
        for entrant in reader(document, path, entry, notes).entrants():
            if rule := _repetition_of(entrant):
                usual = usual or rule
                entrant = entrant if rule == usual or _is_told_apart(entrant, entry) else _tagged(entrant, rule)
            if entrant.name in found:
                raise document.error(path, f"two entrants are named '{entrant.name}'; give each its own name")
            found[entrant.name] = entrant, path
        if len(found) > MAX_ENTRANTS:
            raise document.error(path, _TOO_MANY)
    return found


def _repetition_of(entrant: Entrant) -> str:
    """The rule shows in a name only where it is not the first entrant's. So it renames nobody in a stored run."""
    options = entrant.player
    return options.repetition if isinstance(options, Options) and options.algorithm != "random" else ""


def _is_told_apart(entrant: Entrant, entry: Mapping[str, Any]) -> bool:
    return "repetition" in entrant.swept or entrant.name == str(entry.get("name")).strip()


def _tagged(entrant: Entrant, tag: str) -> Entrant:
    family = f"{entrant.family}+{tag}"
    return replace(entrant, name=name_of(family, entrant.limit, entrant.control), family=family)


class _Choice(NamedTuple):
    """One item of an option's list."""

    value: Any
    written: Any


class _Refusal(InputError):
    """A kind's objection to values that are each valid alone. In a sweep, it rules out only that combination."""


class _Entry:
    """One item of the list, as `players.entrant.Entry` describes it."""

    def __init__(
        self, document: Document, path: KeyPath, given: Mapping[str, Any], notes: list[str], point: Point = ()
    ) -> None:
        """`point` is the settings of a sweep that `given` has taken."""
        self._document, self._path, self._given, self._notes, self._point = document, path, given, notes, point
        self._kind = kind_of([*given, *given["sweep"]] if isinstance(given.get("sweep"), Mapping) else given)
        # An entry that names no kind may have misspelt one.
        other_kinds = [] if self._kind.kind in given else [name for name, kind in KINDS.items() if name in kind.keys]
        document.refuse_unknown_keys(path, given, ["name", "games", "sweep", *self._kind.keys, *other_kinds])
        if "tc" in given and given["tc"] is None:
            raise document.error((*path, "tc"), "tc has no value; give one, like 10+0.1, or remove the key")
        self._choices = {key: self._read_choices(key) for key in given if key in OPTIONS}
        if math.prod(map(len, self._choices.values())) > _MOST_COMBINATIONS:
            raise document.error(path, _TOO_MANY)

    def entrants(self) -> list[Entrant]:
        name = self.read("name", read_label)
        games = self.read("games", lambda value: values.integer(value, 1, MAX_GAMES))
        self._require_a_use_for_each_plugin()
        entrants = self._expand(name)
        for text in unheeded(self._choices.keys(), [own.player for own in entrants if isinstance(own.player, Options)]):
            self.note(text)
        return [replace(entrant, games=games) for entrant in entrants]

    def read(self, key: str, reader: Callable[[Any], T]) -> T | None:
        try:
            return None if self._given.get(key) is None else reader(self._given[key])
        except ValueError as error:
            raise self._document.error(self._place((key,)), f"{key}: {error}") from None

    @property
    def folder(self) -> Path:
        return self._document.folder

    def combinations(self) -> Iterator[dict[str, Any]]:
        return map(_values, _combinations(self._choices))

    def options(self) -> dict[str, Any]:
        return self.read("options", _read_options) or {}

    def error(self, message: str, *keys: str) -> InputError:
        return self._document.error(self._place(keys), message, _Refusal)

    def invalid(self, message: str, *keys: str) -> InputError:
        return self._document.error(self._place(keys), message)

    def note(self, text: str) -> None:
        self._notes.append(text)

    def _require_a_use_for_each_plugin(self) -> None:
        """To skip `off` in `plugin: [off, mine.py]` would leave the study without its comparison."""
        evaluations, plugins = ([own.value for own in self._choices.get(key, ())] for key in ("evaluation", "plugin"))
        idle = [own for own in plugins if not (own and "evaluate" in own.hooks)]
        if evaluations == [NO_EVALUATION] and idle and plugins[1:]:
            cause = f"with evaluation: none, 'plugin: {idle[0] or 'off'}' leaves nothing to evaluate with"
            raise self.invalid(f"{cause}; give that entrant its own entry, with 'evaluation: standard'", "plugin")

    def _expand(self, name: str | None) -> list[Entrant]:
        entrants = self._kind.read(self, name)
        return [replace(entrants[0], name=name, family=name)] if name and len(entrants) == 1 else entrants

    def _place(self, keys: KeyPath) -> KeyPath:
        """Where the value under these keys was written: in the sweep, or else in the entry."""
        swept = [own for own in self._point if keys and own.parts[: len(keys)] == keys[: len(own.parts)]]
        return max(swept, key=lambda own: len(own.parts)).place if swept else (*self._path, *keys)

    def _read_choices(self, key: str) -> list[_Choice]:
        """Each different value. What a mapping means can depend on the preset, so mappings count as written."""
        given = self._given[key]
        if given is None or not listed(given):
            raise self._document.error((*self._path, key), f"{key} has no value; give one, or remove the key")
        choices: dict[object, _Choice] = {}
        for at, item in enumerate(listed(given)):
            try:
                for value in depths(item) if key == "depth" else [item]:
                    choice = _Choice(read_option(key, self._located(key, value)), value)
                    choices.setdefault(repr(value) if _is_relative(key, value) else choice.value, choice)
            except OptionError as error:
                inner: KeyPath = error.path[1:] if item is given else (at, *error.path[1:])
                raise self._document.error(self._place((key, *inner)), str(error)) from None
        return list(choices.values())

    def _located(self, key: str, value: object) -> object:
        """Paths start from the config's folder."""
        return values.InFolder(self.folder, value) if key in ("plugin", "evaluation") else value


class _SweptEntry(_Entry):
    """Each combination of its lists and its sweep is read as an entry of its own, and then named."""

    def _expand(self, name: str | None) -> list[Entrant]:
        self.options()  # So that a fault in them is not laid at the sweep's door.
        sweep = Sweep(self._document, self._path, self._given, self._kind)
        for key in sweep.overridden():
            self.note(f"{key} is both set and swept in one entry; the sweep's values are used")
        found: dict[str, Entrant] = {}
        alike = set()
        for entrant in self._every_combination(sweep, name):
            settings = {
                key: own for key, own in entrant.describe().items() if key not in ("entrant", "family", "sweep")
            }
            if (first := found.setdefault(repr(settings), entrant)).name != entrant.name:
                alike.add((first.name, entrant.name))
            if len(found) > MAX_ENTRANTS:
                raise self._document.error(sweep.path, _TOO_MANY)
        for key in sweep.axes:
            if not any(key in entrant.swept for entrant in found.values()):
                raise self._document.error((*sweep.path, key), f"sweeping {key} changes nothing: {why_idle(key)}")
        if alike:
            kept, dropped = min(alike)
            self.note(f"skipped {len(alike)} of a sweep's combinations, as equal to others: {dropped} is {kept}")
        return list(found.values())

    def _every_combination(self, sweep: Sweep, name: str | None) -> Iterator[Entrant]:
        lists = {key: choices for key, choices in self._choices.items() if key not in sweep.axes}
        count = math.prod(map(len, lists.values())) * math.prod(map(len, sweep.axes.values()))
        if count > _MOST_COMBINATIONS:
            raise self._document.error(sweep.path, _TOO_MANY)
        varied = [key for key, choices in lists.items() if len(choices) > 1]
        refusals = []
        for chosen, point in itertools.product(_combinations(lists), itertools.product(*sweep.axes.values())):
            given = sweep.apply({key: choice.written for key, choice in chosen.items()}, point)
            entry = _Entry(self._document, self._path, given, self._notes, point)
            try:
                entrants = self._kind.read(entry, name)
            except _Refusal as refusal:
                refusals.append(refusal)
                continue
            (asked,) = entry.combinations()
            for entrant in entrants:
                swept = {own.key: own.plain(entrant) for own in point if _takes_effect(own.parts[0], asked, entrant)}
                family = family_of(replace(entrant, swept=swept), name, _values(chosen), varied)
                yield replace(entrant, name=name_of(family, entrant.limit, entrant.control), family=family, swept=swept)
        if len(refusals) == count:
            raise refusals[0]
        for cause, times in Counter(refusal.cause for refusal in refusals).items():
            self.note(f"skipped {times} of a sweep's combinations: {cause}")


def _combinations(choices: Mapping[str, list[_Choice]]) -> Iterator[dict[str, _Choice]]:
    for combination in itertools.product(*choices.values()):
        yield dict(zip(choices, combination, strict=True))


def _is_relative(key: str, written: object) -> bool:
    return key == "evaluation" and isinstance(written, Mapping) and not names_file(written)


def _values(chosen: Mapping[str, _Choice]) -> dict[str, Any]:
    relative = {key: own.written for key, own in chosen.items() if key == "preset" or _is_relative(key, own.written)}
    return {key: own.value for key, own in chosen.items()} | (read_options(relative) if "preset" in chosen else {})


def _takes_effect(key: str, asked: Mapping[str, Any], entrant: Entrant) -> bool:
    """A search option does not if another implies its value, or leaves it nothing to adjust."""
    options = entrant.player
    if not isinstance(options, Options) or key not in OPTIONS:
        return True
    return not options.is_idle(key) if "part_of" in OPTIONS[key].traits() else getattr(options, key) == asked[key]


def _read_options(given: object) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise ValueError(f"expected keys and values, like {{Hash: 16}}, got {values.describe(given)}")
    for key, value in given.items():
        if value is None and missing_space(key):
            raise ValueError(missing_space(key))
    options: dict[str, Any] = native(given)
    return options
