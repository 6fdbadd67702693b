"""Records for compiled code, declared as classes so that mypy checks every field that the search touches.

Such a class is never instantiated. Compiled code sees a NumPy record of `dtype_of(Class)`, and Python a `view` of it.
A field is an `int` (int64), another record, `Annotated[int, numpy_type]` or `Annotated[Array[item], length]`.
"""

import functools
from typing import Annotated, Any, Protocol, TypeAlias, TypeVar, cast, get_args, get_origin

import numpy as np

T = TypeVar("T")
_CACHE_LINE = 64

Bitboard: TypeAlias = Annotated[int, np.uint64]
"""A set of squares, always a uint64. Everything else is an int64: arithmetic that mixes them gives floats."""


class Array(Protocol[T]):
    """No index is checked."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...


def dtype_of(kind: Any) -> np.dtype[Any]:
    """The C-like struct that a record's class declares. A generic class, like `Counters[int]`, is all int64."""
    if kind is int:
        return np.dtype(np.int64)
    if get_origin(kind) is Annotated:
        inner, detail = get_args(kind)
        return np.dtype(detail) if inner is int else np.dtype((dtype_of(get_args(inner)[0]), detail))
    generic = get_origin(kind)
    fields = dict.fromkeys(generic.__annotations__, int) if generic else kind.__annotations__
    return np.dtype([(name, dtype_of(field)) for name, field in fields.items()], align=True)


_dtype: Any = functools.cache(dtype_of)
_structure: Any = functools.cache(np.ctypeslib.as_ctypes_type)


def allocate(kind: type[T], count: int = 1, busiest: str = "") -> Array[T]:
    """An array of zeroed records. The first one's `busiest` field, or else its start, begins a cache line."""
    dtype = _dtype(kind)
    raw = np.empty(count * dtype.itemsize + _CACHE_LINE, np.uint8)
    raw.fill(0)  # Touches every page now; lazily zeroed pages would fault inside a timed search.
    start = -(raw.ctypes.data + (dtype.fields[busiest][1] if busiest else 0)) % _CACHE_LINE
    return cast(Array[T], raw[start : start - _CACHE_LINE].view(dtype))


def view(records: Array[T]) -> T:
    """The first record, for Python to read and write by attribute."""
    array: Any = records
    return cast(T, _structure(array.dtype).from_buffer(array))


def constant(values: Any, item: type[np.integer[Any]]) -> Array[Any]:
    """A table for compiled code to look things up in."""
    return cast(Array[Any], np.array(values, item))
