"""Turn the `evaluation` option, a preset's name or a mapping, into an `Evaluation` and back."""

import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from engine import values
from engine.constants import FULL_BLEND, MAX_PHASE, MAX_PHASE_WEIGHT
from engine.errors import OptionError
from engine.presets import PIECE_NAMES, PRESETS, Evaluation, Table, Terms

T = TypeVar("T")
_MATERIAL, _STANDARD = PRESETS["material"], PRESETS["standard"]
_TERMS = ("pieces", "squares", "mobility")


@dataclass(frozen=True)
class _Derived(Evaluation):
    """A preset other than `material`, changed. It is stored as that preset's name and the changes."""

    base: Evaluation = _MATERIAL


def parse_evaluation(spec: object) -> Evaluation:
    """A preset by name, or a mapping of changes to its `base`. Raises `OptionError` or `ValueError`.

    A term holds in both stages, unless `ending` gives it another value.
    """
    if isinstance(spec, Evaluation):
        return spec
    if not isinstance(spec, Mapping):
        return _preset(spec)
    _refuse_unknown_keys((), spec, EVALUATION_KEYS)
    base = _read(("base",), spec.get("base", _MATERIAL.name), _preset)
    opening, ending = (_terms((), spec, stage) for stage in (base.opening, base.ending))
    _refuse_unknown_keys(("ending",), spec.get("ending", {}), _TERMS)
    evaluation = _with_usual_stages(base, opening, _terms(("ending",), spec.get("ending", {}), ending))
    weights = _by_piece(("phase_weights",), spec.get("phase_weights", {}), evaluation.phase_weights, _phase_weight)
    stages = {key: _read((key,), spec[key], read) for key, read in _READERS.items() if key in spec}
    evaluation = replace(evaluation, phase_weights=weights, **stages)
    changes = _changes(evaluation, base)
    if not changes:
        return base
    checksum = f"{zlib.crc32(json.dumps(changes).encode()) >> 8:06x}"
    if base is _MATERIAL:
        return replace(evaluation, name=f"custom{checksum}")
    return _Derived(**vars(replace(evaluation, name=f"{base.name}_{checksum}")), base=base)


def evaluation_spec(evaluation: Evaluation) -> str | dict[str, Any]:
    """The plain value that `parse_evaluation` turns into `evaluation`, but for a name of the user's own."""
    if isinstance(evaluation, _Derived):
        return {"base": evaluation.base.name, **_changes(evaluation, evaluation.base)}
    return evaluation.name if evaluation == PRESETS.get(evaluation.name) else _changes(evaluation, _MATERIAL)


def _preset(name: object) -> Evaluation:
    return PRESETS[values.choice(name, PRESETS)]


def _with_usual_stages(base: Evaluation, opening: Terms, ending: Terms) -> Evaluation:
    """If the terms differ by stage and the base's do not, they are blended as `standard` blends its own."""
    usual = _STANDARD if ending != opening and base.ending == base.opening else base
    return replace(base, opening=opening, ending=ending, phase_weights=usual.phase_weights, blend=usual.blend)


def _changes(evaluation: Evaluation, base: Evaluation) -> dict[str, Any]:
    usual = _with_usual_stages(base, evaluation.opening, evaluation.ending)
    changes = _changed_terms(evaluation.opening, base.opening)
    inherited = evaluation.opening if base.ending == base.opening else _terms((), changes, base.ending)
    if ending := _changed_terms(evaluation.ending, inherited):
        changes["ending"] = ending
    if evaluation.phase_weights != usual.phase_weights:
        changes["phase_weights"] = dict(zip(PIECE_NAMES, evaluation.phase_weights, strict=True))
    for key in _READERS:
        if (value := getattr(evaluation, key)) != getattr(usual, key):
            changes[key] = list(value) if key == "blend" else value
    return changes


def _changed_terms(terms: Terms, base: Terms) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for section in _TERMS:
        for name, ours, plain in zip(PIECE_NAMES, getattr(terms, section), getattr(base, section), strict=True):
            if ours != plain:
                changes.setdefault(section, {})[name] = list(ours) if section == "squares" else ours
    return changes


def _terms(path: tuple[str, ...], spec: Mapping[Any, Any], base: Terms) -> Terms:
    mobility = spec.get("mobility", {})
    if not isinstance(mobility, Mapping):
        mobility = dict.fromkeys(PIECE_NAMES, mobility)
    return Terms(
        _by_piece(
            (*path, "pieces"), spec.get("pieces", {}), base.pieces, lambda v: values.integer(v, -100_000, 100_000)
        ),
        _by_piece((*path, "squares"), spec.get("squares", {}), base.squares, _square_table),
        _by_piece((*path, "mobility"), mobility, base.mobility, lambda v: values.integer(v, -1_000, 1_000)),
    )


def _refuse_unknown_keys(path: tuple[str, ...], given: object, known: tuple[str, ...]) -> None:
    place = " ".join(("evaluation", *path))
    if not isinstance(given, Mapping):
        raise OptionError(f"{place}: expected a mapping, got {values.describe(given)}", "evaluation", *path)
    for key in given:
        if key not in known:
            message = f"unknown key '{key}' in {place}; {values.suggest(key, known)}"
            raise OptionError(message, "evaluation", *path, str(key))


def _read(path: tuple[str, ...], given: object, read: Callable[[Any], T]) -> T:
    try:
        return read(given)
    except ValueError as error:
        raise OptionError(f"evaluation {' '.join(path)}: {error}", "evaluation", *path) from None


def _by_piece(
    path: tuple[str, ...], given: object, defaults: tuple[T, ...], read: Callable[[object], T]
) -> tuple[T, ...]:
    if not isinstance(given, Mapping):
        message = f"evaluation {' '.join(path)}: expected a mapping by piece name, got {values.describe(given)}"
        raise OptionError(message, "evaluation", *path)
    result = list(defaults)
    for name, value in given.items():
        piece = _read((*path, str(name)), name, lambda word: values.choice(word, PIECE_NAMES))
        result[PIECE_NAMES.index(piece)] = _read((*path, str(name)), value, read)
    return tuple(result)


def _square_table(given: object) -> Table:
    if not isinstance(given, list | tuple):
        raise ValueError(f"expected a list of 64 numbers, got {values.describe(given)}")
    cells = [cell for row in given for cell in (row if isinstance(row, list | tuple) else [row])]
    if len(cells) != 64:
        raise ValueError(f"expected 64 numbers (a8 to h8 first), got {len(cells)}")
    return tuple(values.integer(cell, -10_000, 10_000) for cell in cells)


def _phase_weight(given: object) -> int:
    return values.integer(given, 0, MAX_PHASE_WEIGHT)


def _blend(given: object) -> tuple[int, ...]:
    if not isinstance(given, list | tuple) or not 0 < len(given) <= MAX_PHASE + 1:
        raise ValueError(f"expected a list of 1 to {MAX_PHASE + 1} numbers, one for each phase from 0")
    return tuple(values.integer(share, 0, FULL_BLEND) for share in given)


_READERS: dict[str, Callable[[object], Any]] = {
    "blend": _blend,
    "mobility_phase": lambda given: values.integer(given, 0, 32 * MAX_PHASE_WEIGHT),
    "mop_up": values.switch,
}
EVALUATION_KEYS = ("base", *_TERMS, "ending", "phase_weights", *_READERS)
