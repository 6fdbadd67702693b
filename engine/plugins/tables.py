"""The constants that a plug-in's file works out, made alike for both backends, and reduced to their numbers."""

from collections.abc import Collection, Mapping
from numbers import Number
from typing import Any

import chess
import numpy as np

_DEEPEST = 8


class Grid(list[Any]):
    """Stands for a NumPy array, whose numbers would wrap around, and to which a colour as an index is a mask."""

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, tuple):
            return super().__getitem__(index)
        return self[index[0]][index[1:]] if index[2:] else self[index[0]][index[1]]


def without_numpy(value: Any, depth: int = 0) -> Any:
    """Lists and dicts are changed in place, since other names may share them."""
    if isinstance(value, np.ndarray) and value.ndim:
        return Grid(map(without_numpy, value) if value.ndim > 1 else value.tolist())
    if isinstance(value, np.ndarray | np.generic):
        return value.item()
    if depth < _DEEPEST and isinstance(value, list | dict):
        for key, item in list(value.items() if isinstance(value, dict) else enumerate(value)):
            if (plain := without_numpy(item, depth + 1)) is not item:
                value[key] = plain
    if depth < _DEEPEST and isinstance(value, tuple):
        items = [without_numpy(item, depth + 1) for item in value]
        if any(new is not old for new, old in zip(items, value, strict=True)):
            return getattr(value, "_make", tuple)(items)
    return value


def numbers_in(value: Any, attributes: Collection[str], text: bool, depth: int = 0) -> object:
    """Of a module or another object, it follows only the `attributes` that the source names."""
    if isinstance(value, Number | bytes | range | chess.SquareSet) or (text and isinstance(value, str)):
        return repr(value)
    if depth == _DEEPEST:
        return None
    if isinstance(value, set | frozenset):
        return sorted(repr(numbers_in(item, attributes, text, depth + 1)) for item in value)
    if isinstance(value, Mapping):
        parts = [*value, *value.values()]
    elif isinstance(value, list | tuple | np.ndarray):
        parts = value.ravel().tolist() if isinstance(value, np.ndarray) else list(value)
    else:
        held = getattr(value, "__dict__", {})
        parts = [held[name] for name in sorted(attributes) if name in held]
    return [found for part in parts if (found := numbers_in(part, attributes, text, depth + 1))]
