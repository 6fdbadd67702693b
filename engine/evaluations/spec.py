"""Turn the `evaluation` option, a preset's name or a mapping, into an `Evaluation` and back."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine import values
from engine.errors import OptionError
from engine.evaluations.files import read_mapping
from engine.evaluations.presets import NAMED, PRESETS, Evaluation
from engine.evaluations.weight_keys import WEIGHT_KEYS, changed, changes_from, read_at, refuse_unknown_keys

EVALUATION_KEYS = ("base", "file", *WEIGHT_KEYS)
_MATERIAL = PRESETS["material"]


@dataclass(frozen=True)
class _Derived(Evaluation):
    """A preset other than `material`, changed. It is stored as that preset's name and the changes."""

    base: Evaluation = _MATERIAL


def parse_evaluation(spec: object) -> Evaluation:
    """A preset by name, or a mapping of changes to its `base` or `file`. Raises `OptionError` or `ValueError`."""
    if isinstance(spec, Evaluation):
        return spec
    if not isinstance(spec, Mapping):
        return _preset(spec)
    base, evaluation = _resolve(spec)
    changes = changes_from(base, evaluation)
    if not changes:
        return base
    checksum = f"{zlib.crc32(json.dumps(changes).encode()) >> 8:06x}"
    if base is _MATERIAL:
        return replace(evaluation, name=f"custom{checksum}")
    return _Derived(**vars(replace(evaluation, name=f"{base.name}_{checksum}")), base=base)


def with_base(spec: Any, base: str) -> Any:
    """A mapping that names nothing to start from gets this preset. Any other value stays as it is."""
    return {"base": base, **spec} if isinstance(spec, Mapping) and not {"base", "file"} & spec.keys() else spec


def evaluation_spec(evaluation: Evaluation) -> str | dict[str, Any]:
    """The plain value that `parse_evaluation` turns into `evaluation`, but for a name of the user's own.

    It holds a file's weights, never its path.
    """
    if isinstance(evaluation, _Derived):
        return {"base": evaluation.base.name, **changes_from(evaluation.base, evaluation)}
    return evaluation.name if evaluation == NAMED.get(evaluation.name) else changes_from(_MATERIAL, evaluation)


def _preset(name: object) -> Evaluation:
    if str(name).lower().endswith((".yaml", ".yml")):
        raise ValueError(f"a file is no preset; write {{file: {name}}}")
    if str(name).lower().endswith(".py"):
        raise ValueError(f"a Python file is a plug-in; write 'evaluation: none, plugin: {name}'")
    if name is None:  # YAML's null, which would be spelt like `none`.
        raise ValueError(f"there is no value; use one of: {', '.join(NAMED)}")
    return NAMED[values.choice(name, NAMED)]


def _resolve(spec: Mapping[Any, Any]) -> tuple[Evaluation, Evaluation]:
    """The preset that a mapping starts from in the end, and what it makes of it."""
    refuse_unknown_keys((), spec, EVALUATION_KEYS)
    if "file" not in spec:
        base = start = read_at(("base",), spec.get("base", _MATERIAL.name), _preset)
    elif "base" in spec:
        raise OptionError("evaluation: give base or file, not both; a file may name its own base", "evaluation", "base")
    else:
        base, start = read_at(("file",), spec["file"], _resolve_file)
    return base, changed(start, spec)


def _resolve_file(given: object) -> tuple[Evaluation, Evaluation]:
    path = Path(values.path(given))
    try:
        spec = read_mapping(path)
        if "file" in spec:
            raise ValueError("a file cannot name another file")
        return _resolve(spec)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
