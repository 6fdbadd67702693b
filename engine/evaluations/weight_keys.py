"""An evaluation's weights as a mapping of changes to another evaluation, read and written."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from engine import values
from engine.constants import FULL_BLEND, MAX_PHASE, MAX_PHASE_WEIGHT
from engine.errors import OptionError
from engine.evaluations.terms import (
    PIECE_NAMES,
    SLOTS,
    TERMS,
    USUAL_BLEND,
    USUAL_PHASE_WEIGHTS,
    Evaluation,
    Table,
    Terms,
    slot,
)

T = TypeVar("T")
MAX_WEIGHT = 1_000
"""Of mobility or a positional term."""
_BY_PIECE = ("pieces", "squares", "mobility")
_STAGE_KEYS = (*_BY_PIECE, *TERMS)


def changed(base: Evaluation, spec: Mapping[Any, Any]) -> Evaluation:
    """A term holds in both stages, unless `ending` gives it another value. Raises `OptionError`."""
    opening, ending = (_terms((), spec, stage) for stage in (base.opening, base.ending))
    refuse_unknown_keys(("ending",), spec.get("ending", {}), _STAGE_KEYS)
    evaluation = _with_usual_stages(base, opening, _terms(("ending",), spec.get("ending", {}), ending))
    weights = _by_label(("phase_weights",), spec.get("phase_weights", {}), evaluation.phase_weights, _phase_weight)
    stages = {key: read_at((key,), spec[key], read) for key, read in _READERS.items() if key in spec}
    return replace(evaluation, phase_weights=weights, **stages)


def _with_usual_stages(base: Evaluation, opening: Terms, ending: Terms) -> Evaluation:
    """If the terms differ by stage and the base's do not, they are blended as `standard` blends its own."""
    if ending != opening and base.ending == base.opening:
        base = replace(base, phase_weights=USUAL_PHASE_WEIGHTS, blend=USUAL_BLEND)
    return replace(base, opening=opening, ending=ending)


def changes_from(base: Evaluation, evaluation: Evaluation) -> dict[str, Any]:
    """The least mapping for which `changed` gives the evaluation."""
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
    for section in _BY_PIECE:
        for name, ours, plain in zip(PIECE_NAMES, getattr(terms, section), getattr(base, section), strict=True):
            if ours != plain:
                changes.setdefault(section, {})[name] = list(ours) if section == "squares" else ours
    for (term, label), ours, plain in zip(SLOTS, terms.positional, base.positional, strict=True):
        if ours != plain:
            changes[term] = changes.get(term, {}) | {label: ours} if label else ours
    return changes


def _terms(path: tuple[str, ...], spec: Mapping[Any, Any], base: Terms) -> Terms:
    positional = list(base.positional)
    for term in filter(spec.__contains__, TERMS):
        own = slice(slot(term), slot(term) + max(len(TERMS[term]), 1))
        positional[own] = _weights((*path, term), spec[term], base.positional[own], TERMS[term])
    return Terms(
        _by_label((*path, "pieces"), spec.get("pieces", {}), base.pieces, _piece_value),
        _by_label((*path, "squares"), spec.get("squares", {}), base.squares, _square_table),
        _weights((*path, "mobility"), spec.get("mobility", {}), base.mobility, PIECE_NAMES),
        tuple(positional),
    )


def _weights(
    path: tuple[str, ...], given: object, defaults: tuple[int, ...], labels: tuple[str, ...]
) -> tuple[int, ...]:
    """One number for all of a term's labels, or a mapping for some."""
    if labels and isinstance(given, Mapping | list | tuple):
        return _by_label(path, given, defaults, _weight, labels)
    return (read_at(path, given, _weight),) * len(defaults)


def refuse_unknown_keys(path: tuple[str, ...], given: object, known: tuple[str, ...]) -> None:
    place = " ".join(("evaluation", *path))
    if not isinstance(given, Mapping):
        raise OptionError(f"{place}: expected a mapping, got {values.describe(given)}", "evaluation", *path)
    for key in given:
        if key not in known:
            message = f"unknown key '{key}' in {place}; {values.suggest(key, known)}"
            raise OptionError(message, "evaluation", *path, str(key))


def read_at(path: tuple[str, ...], given: object, read: Callable[[Any], T]) -> T:
    try:
        return read(given)
    except ValueError as error:
        raise OptionError(f"evaluation {' '.join(path)}: {error}", "evaluation", *path) from None


def _by_label(
    path: tuple[str, ...],
    given: object,
    defaults: tuple[T, ...],
    read: Callable[[object], T],
    labels: tuple[str, ...] = PIECE_NAMES,
) -> tuple[T, ...]:
    if not isinstance(given, Mapping):
        keys = "by piece name" if labels[0] in PIECE_NAMES else f"with keys from {labels[0]} to {labels[-1]}"
        message = f"evaluation {' '.join(path)}: expected a mapping {keys}, got {values.describe(given)}"
        raise OptionError(message, "evaluation", *path)
    result = list(defaults)
    for name, value in given.items():
        label = read_at((*path, str(name)), name, lambda word: values.choice(word, labels))
        result[labels.index(label)] = read_at((*path, str(name)), value, read)
    return tuple(result)


def _piece_value(given: object) -> int:
    return values.integer(given, -100_000, 100_000)


def _weight(given: object) -> int:
    return values.integer(given, -MAX_WEIGHT, MAX_WEIGHT)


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
    "drawish": values.switch,
}
WEIGHT_KEYS = (*_STAGE_KEYS, "ending", "phase_weights", *_READERS)
