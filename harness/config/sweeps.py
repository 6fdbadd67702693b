"""An entry's `sweep`: its keys and values, where each goes in the entry, and how it reads in a name."""

import re
import zlib
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from engine import OptionError, Options, values
from engine.evaluations.presets import NAMED, PIECE_NAMES, Evaluation
from engine.evaluations.spec import EVALUATION_KEYS, STARTS, evaluation_spec, names_file
from engine.evaluations.terms import TERMS
from engine.options import LIMITS, OPTIONS, read_option, read_options
from engine.options.resolved import usual_values
from harness.config.document import Document, KeyPath, Unquoted, listed, missing_space, native
from harness.players.entrant import Entrant

LIMIT_KEYS = (*LIMITS, "tc")
"""A name ends in their values, so they need no tag."""
_PLAYER_KEYS = ("algorithm", "uci", "python")
"""They say who plays, so an unnamed entrant's name starts with their value."""
_SELF_EXPLAINING = (*_PLAYER_KEYS, "options", "params", "evaluation", *(f"evaluation.{key}" for key in STARTS))
_LONGEST_WORD = 24
_EXAMPLE = "like {options.Hash: [16, 64]} or {nodes: [1000, 4000]}"


class Setting(NamedTuple):
    """One value of one swept key."""

    parts: tuple[str, ...]
    """The way to the key from the top of the entry."""
    value: Any
    """As the config has it."""
    place: KeyPath

    @property
    def key(self) -> str:
        return ".".join(self.parts)

    def plain(self, entrant: Entrant) -> Any:
        """The value as the manifest has it, for an entrant that took it."""
        if self.key in (*LIMIT_KEYS, "plugin"):
            return entrant.describe()[self.key]
        if (option := OPTIONS.get(self.key)) and not names_file(self.value):
            preset = getattr(entrant.player, "preset", "off")
            return option.plain(read_options({"preset": preset, self.key: self.value})[self.key])
        if self.key == "evaluation.base":
            return values.choice(self.value, NAMED)
        if self.parts[0] == "options" or isinstance(self.value, Mapping | list | tuple):
            return native(self.value)
        value = native(Unquoted(self.value))
        return int(value) if isinstance(value, float) and value.is_integer() else value


Point = Sequence[Setting]
"""One setting of each swept key."""


class Keys:
    """The dotted keys of one entry. `verb` says in an error what was to be done with a key."""

    def __init__(self, document: Document, entry: Mapping[str, Any], kind: type[Entrant], verb: str) -> None:
        self._document, self._entry, self._kind, self._verb = document, entry, kind, verb

    def apply(self, chosen: Mapping[str, Any], point: Point) -> dict[str, Any]:
        """The entry with what was `chosen` from its lists, and with the point in place of its sweep."""
        changed = {key: value for key, value in self._entry.items() if key != "sweep"} | dict(chosen)
        for setting in sorted(point, key=lambda setting: len(setting.parts)):
            if setting.parts[0] == "evaluation" and setting.parts[1:]:
                changed["evaluation"] = _as_mapping(changed.get("evaluation", _unnamed_evaluation(changed)))
                for start in STARTS * (setting.parts[1] in STARTS):
                    changed["evaluation"].pop(start, None)
            try:
                changed = _put(changed, setting.parts, setting.value)
            except ValueError as error:
                raise self._document.error(setting.place, f"cannot {self._verb} {setting.key}: {error}") from None
        return changed

    def parts(self, key: str, place: KeyPath) -> tuple[str, ...]:
        """The way to a dotted key from the top of the entry. Raises `InputError`."""
        root, dot, rest = (text.strip() for text in key.partition("."))
        if root not in self._kind.keys:
            raise self._document.error(place, f"cannot {self._verb} '{key}'; {self._hint(key, root)}")
        if not dot:
            return (root,)
        if root not in ("options", "evaluation", "params") or not rest:
            fix = f"{self._verb} '{root}' itself" if rest else "name a key after the dot"
            raise self._document.error(place, f"cannot {self._verb} '{key}'; {fix}")
        if root == "evaluation":
            return (root, *(part.strip().lower() for part in rest.split(".")))
        if root == "params":
            return root, rest
        options = self._entry.get("options")
        names = list(map(str, options)) if isinstance(options, Mapping) else []
        if self._kind.kind == "uci":  # UCI's options are flat, and their names ignore case.
            return root, next((name for name in names if name.lower() == rest.lower()), rest)
        return (root, rest) if rest in names else (root, *rest.split("."))

    def _hint(self, key: str, root: str) -> str:
        if root in ("name", "games", "sweep"):
            return f"{self._verb} what changes how an entrant plays"
        hint = values.suggest(root, self._kind.keys)
        if "options" in self._kind.keys:
            return hint if "." in key else f"for the player's own option, write 'options.{key}'; or else {hint}"
        if root == "options":
            return "options are for uci and python entries; a built-in entrant's have no prefix, like 'table_mb'"
        if "plugin" in self._entry and root not in (*EVALUATION_KEYS, *PIECE_NAMES):
            return f"for a plug-in's parameter, write 'params.{key}'; or else {hint}"
        if root in (*EVALUATION_KEYS, *PIECE_NAMES):
            return f"write 'evaluation.{'pieces.' * (root in PIECE_NAMES)}{key}'"
        return hint


class Sweep(Keys):
    def __init__(self, document: Document, path: KeyPath, entry: Mapping[str, Any], kind: type[Entrant]) -> None:
        """`path` is the entry's. Raises `InputError`."""
        super().__init__(document, entry, kind, "sweep")
        self.path, given = (*path, "sweep"), entry["sweep"]
        if not isinstance(given, Mapping) or not given:
            fix = missing_space(given) or f"give keys with lists of values, {_EXAMPLE}"
            raise document.error(self.path, f"sweep: got {values.describe(given or None)}; {fix}")
        self.axes: dict[str, list[Setting]] = {}
        """The settings of each key."""
        for written, place, choices in leaves(self.path, given):
            parts = self.parts(written, place)
            if (key := ".".join(parts)) in self.axes:
                raise document.error(place, f"{key} is swept twice; keep one list of its values")
            self.axes[key] = self._settings(parts, place, choices)
            # So that a fault which only shows when the player starts finds the line, in the nested form too.
            document.lines[(*self.path, key)] = document.line(place)

    def overridden(self) -> list[str]:
        """The swept keys to which the entry gives a value too. A mapping is not replaced, but added to."""
        given = {key: value_at(self._entry, settings[0].parts) for key, settings in self.axes.items()}
        return [key for key, value in given.items() if value is not None and not isinstance(value, Mapping)]

    def _settings(self, parts: tuple[str, ...], place: KeyPath, given: object) -> list[Setting]:
        key = ".".join(parts)
        if isinstance(given, Unquoted) and ", " in given:
            given = [Unquoted(item.strip()) for item in given.split(", ")]
        items = [] if given in (None, {}) else listed(given)
        takes_none = self._kind.kind == "python" and len(parts) > 1
        if not items or (None in items and not takes_none):
            fix = missing_space(place[-1]) or "list its values, like [1, 2, 4]"
            raise self._document.error(place, f"{key} lacks a value in the sweep; {fix}")
        if not parts[1:] and key != "uci" and any(isinstance(item, list | tuple | range) for item in items):
            raise self._document.error(place, f"{key} has a list inside its list; remove the inner brackets")
        try:
            spans = [depths(item) if key == "depth" else [item] for item in items]
        except OptionError as error:
            raise self._document.error(place, str(error)) from None
        return [Setting(parts, value, (*place, at)) for at, span in enumerate(spans) for value in span]


def depths(item: object) -> list[object]:
    """`2-5` and `2, 3, 4` are lists too."""
    if not isinstance(item, str):
        return [item]
    if span := re.fullmatch(r"\s*(\d+)\s*(?:[-–]|\.\.|to)\s*(\d+)\s*", item):
        low, high = sorted(read_option("depth", end) for end in span.groups())
        return list(range(low, high + 1))
    return list(item.split(",")) if ", " in item or item.count(",") > 1 else [item]


def family_of(entrant: Entrant, name: str | None, unswept: Mapping[str, Any], varied: Container[str]) -> str:
    """What the entry would be called without its sweep, and a tag for each swept value.

    `unswept` is the entry's other search options, and `varied` those of them that had a list.
    """
    tags = {key: tag(key, value) for key, value in entrant.swept.items()}
    player, techniques = entrant.family, []
    if isinstance(entrant.player, Options):
        options = Options(**unswept)
        shown = [key for key in OPTIONS if key in varied] if name else options.named()
        techniques = [options.tag(key) for key in shown if key in options.named() or key == "evaluation"]
        player = options.algorithm
    if name:
        start = [name, player if "algorithm" in varied else ""]
    else:
        start = [tags.pop(key) for key in _PLAYER_KEYS if key in tags] or [player]
    return "+".join(filter(None, [*start, *techniques, *tags.values()]))


def tag(key: str, value: object) -> str:
    """A swept value in a name: `SkillLevel=5`, `knight=280`, `pvs`.

    It depends on nothing else, so no name changes when a sweep grows.
    """
    if key in LIMIT_KEYS:
        return ""
    label = re.sub(r"^options\.|^params\.|^evaluation\.(pieces\.)?|(?<=^evaluation\.ending\.)pieces\.|[\s+]", "", key)
    return _word(value) if key in _SELF_EXPLAINING else f"{label}={_word(value)}"


def _word(value: object) -> str:
    """A value in one short word. One that is cut keeps its end, where a path has its file, and gains a checksum."""
    text = spelled(value).replace("\\", "/").removeprefix("./")
    word, removed = re.subn(r"[^\w.,:/=-]", "", text.replace(" ", "_"))
    if len(word) <= _LONGEST_WORD and not removed:
        return word or "empty"
    return f"{re.split('[/,]', word)[-1][5 - _LONGEST_WORD :]}~{zlib.crc32(text.encode()) >> 16:04x}"


def spelled(value: object) -> str:
    """A value in full."""
    if isinstance(value, Mapping):
        return ",".join(
            f"{key}{'.' if isinstance(item, Mapping) else '='}{spelled(item)}" for key, item in value.items()
        )
    if isinstance(value, list | tuple):
        return ",".join(map(spelled, value))
    if isinstance(value, bool):
        return "on" if value else "off"
    return "null" if value is None else str(value)


def leaves(place: KeyPath, given: Mapping[Any, Any], ends: Container[str] = ()) -> Iterator[tuple[str, KeyPath, Any]]:
    """The nested form, as if it had been written with dots. A mapping with one of the keys `ends` is a value."""
    for key, inner in given.items():
        if isinstance(inner, Mapping) and inner and not any(own in ends for own in inner):
            yield from ((f"{key}.{rest}", at, own) for rest, at, own in leaves((*place, key), inner, ends))
        else:
            yield str(key), (*place, key), inner


def value_at(given: Any, parts: Sequence[str]) -> Any:
    for part in parts:
        if isinstance(given, list):
            given = {str(at): item for at, item in enumerate(given)}
        given = given.get(part) if isinstance(given, Mapping) else None
    return given


def _put(given: Any, parts: Sequence[str], value: Any) -> Any:
    """A copy of `given` with the value at the end of `parts`. Raises `ValueError`."""
    if not parts:
        return {**given, **value} if isinstance(given, Mapping) and isinstance(value, Mapping) else value
    part, rest = parts[0], parts[1:]
    if given is None or isinstance(given, Mapping):
        return {**(given or {}), part: _put(value_at(given, [part]), rest, value)}
    if not isinstance(given, list):
        raise ValueError(f"the entry has {values.describe(given)} there, which has no key '{part}'")
    if part not in map(str, range(len(given))):
        raise ValueError(f"the entry has a list of {len(given)} there, whose items are numbered from 0")
    return [_put(item, rest, value) if str(at) == part else item for at, item in enumerate(given)]


def _unnamed_evaluation(entry: Mapping[str, Any]) -> Any:
    """What an entry that names none plays with."""
    with suppress(OptionError):  # A bad preset is reported when the entry is read.
        if evaluation := usual_values({"preset": read_option("preset", entry.get("preset", "off"))}).get("evaluation"):
            return evaluation
    return OPTIONS["evaluation"].default


def _as_mapping(evaluation: Any) -> Any:
    """Its shorthands written out, so that any one weight has a key."""
    spec = evaluation_spec(evaluation) if isinstance(evaluation, Evaluation) else evaluation
    if not isinstance(spec, Mapping):
        return {"base": spec}
    written = {
        key: _as_mapping(own) if key == "ending" and isinstance(own, Mapping) else own for key, own in spec.items()
    }
    for term, labels in {"mobility": PIECE_NAMES, **TERMS}.items():
        if labels and not isinstance(spec.get(term, {}), Mapping):
            written[term] = dict.fromkeys(labels, spec[term])
        elif labels and term in spec:
            written[term] = {str(label): weight for label, weight in spec[term].items()}
    return written
