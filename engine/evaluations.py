"""Turn the `evaluation` option, a preset's name or a mapping, into an `Evaluation` and back."""

import json
import zlib
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from engine import values
from engine.errors import OptionError
from engine.presets import PIECE_NAMES, PRESETS, Evaluation, Table, Terms

T = TypeVar("T")
_MATERIAL = Terms()
_SECTIONS = ("pieces", "squares", "mobility")


def parse_evaluation(spec: object) -> Evaluation:
    """A preset by name, or `material` changed by a mapping of `pieces`, `squares` and `mobility`."""
    if isinstance(spec, Evaluation):
        return spec
    if not isinstance(spec, Mapping):
        return PRESETS[values.choice(spec, PRESETS)]
    for key in spec:
        if key not in _SECTIONS:
            message = f"unknown key '{key}' in evaluation; {values.suggest(key, _SECTIONS)}"
            raise OptionError(message, "evaluation", str(key))
    mobility = spec.get("mobility", {})
    if not isinstance(mobility, Mapping):
        mobility = dict.fromkeys(PIECE_NAMES, mobility)
    terms = Terms(
        _by_piece("pieces", spec.get("pieces", {}), _MATERIAL.pieces, lambda v: values.integer(v, -100_000, 100_000)),
        _by_piece("squares", spec.get("squares", {}), _MATERIAL.squares, _square_table),
        _by_piece("mobility", mobility, _MATERIAL.mobility, lambda v: values.integer(v, -1_000, 1_000)),
    )
    if terms == _MATERIAL:
        return PRESETS["material"]
    digest = zlib.crc32(json.dumps(_changes(terms)).encode())
    return Evaluation(f"custom{digest >> 8:06x}", terms, terms)


def evaluation_spec(evaluation: Evaluation) -> str | dict[str, Any]:
    """The plain value that `parse_evaluation` turns into `evaluation`."""
    return evaluation.name if evaluation.name in PRESETS else _changes(evaluation.opening)


def _changes(terms: Terms) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for section in _SECTIONS:
        for name, ours, plain in zip(PIECE_NAMES, getattr(terms, section), getattr(_MATERIAL, section), strict=True):
            if ours != plain:
                changes.setdefault(section, {})[name] = list(ours) if section == "squares" else ours
    return changes


def _by_piece(section: str, given: object, defaults: tuple[T, ...], read: Callable[[object], T]) -> tuple[T, ...]:
    if not isinstance(given, Mapping):
        message = f"evaluation {section}: expected a mapping by piece name, got {values.describe(given)}"
        raise OptionError(message, "evaluation", section)
    result = list(defaults)
    for name, value in given.items():
        try:
            result[PIECE_NAMES.index(values.choice(name, PIECE_NAMES))] = read(value)
        except ValueError as error:
            raise OptionError(f"evaluation {section} {name}: {error}", "evaluation", section, str(name)) from None
    return tuple(result)


def _square_table(given: object) -> Table:
    if not isinstance(given, list | tuple):
        raise ValueError(f"expected a list of 64 numbers, got {values.describe(given)}")
    cells = [cell for row in given for cell in (row if isinstance(row, list | tuple) else [row])]
    if len(cells) != 64:
        raise ValueError(f"expected 64 numbers (a8 to h8 first), got {len(cells)}")
    return tuple(values.integer(cell, -10_000, 10_000) for cell in cells)
