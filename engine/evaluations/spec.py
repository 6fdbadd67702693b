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
from engine.evaluations.network import Network, read_network
from engine.evaluations.presets import NAMED, PRESETS, Evaluation, of_network
from engine.evaluations.weight_keys import WEIGHT_KEYS, changed, changes_from, read_at, refuse_unknown_keys

FILE_KEYS = ("file", "network")
STARTS = ("base", *FILE_KEYS)
"""A mapping starts from one of these."""
EVALUATION_KEYS = (*STARTS, *WEIGHT_KEYS)
_MATERIAL = PRESETS["material"]


@dataclass(frozen=True)
class _Derived(Evaluation):
    """A network or a preset other than `material`, changed. It is stored as that name and the changes."""

    base: Evaluation = _MATERIAL


def parse_evaluation(spec: object) -> Evaluation:
    """A preset by name, or a mapping of changes to one of `STARTS`. Raises `OptionError` or `ValueError`."""
    folder, spec = values.located(spec)
    if isinstance(spec, Evaluation):
        return spec
    if not isinstance(spec, Mapping):
        return _preset(spec)
    base, evaluation = _resolve(spec, folder)
    changes = changes_from(base, evaluation)
    if not changes:
        return base
    checksum = f"{zlib.crc32(json.dumps(changes).encode()) >> 8:06x}"
    if base is _MATERIAL:
        return replace(evaluation, name=f"custom{checksum}")
    return _Derived(**vars(replace(evaluation, name=f"{base.name}_{checksum}")), base=base)


def with_base(spec: Any, base: str) -> Any:
    """A mapping that names nothing to start from gets this preset. Any other value stays as it is."""
    return {"base": base, **spec} if isinstance(spec, Mapping) and not spec.keys() & STARTS else spec


def names_file(spec: object) -> bool:
    return isinstance(spec, Mapping) and any(key in spec for key in FILE_KEYS)


def evaluation_spec(evaluation: Evaluation) -> str | dict[str, Any]:
    """The plain value that `parse_evaluation` turns into `evaluation`, but for a name of the user's own.

    It holds the weights of a `file`, never its path, but only the path of a `network`.
    """
    if isinstance(evaluation, _Derived):
        start = evaluation_spec(evaluation.base)
        return ({"base": start} if isinstance(start, str) else start) | changes_from(evaluation.base, evaluation)
    if evaluation == NAMED.get(evaluation.name):
        return evaluation.name
    if (network := evaluation.network) == PRESETS["neural"].network:
        return {"base": "neural"} | changes_from(PRESETS["neural"], evaluation)
    if network:
        return {"network": network.name} | changes_from(of_network(network), evaluation)
    return changes_from(_MATERIAL, evaluation)


def _preset(name: object) -> Evaluation:
    if str(name).lower().endswith((".yaml", ".yml")):
        raise ValueError(f"a file is no preset; write {{file: {name}}}")
    if str(name).lower().endswith(".npz"):
        raise ValueError(f"a network is no preset; write {{network: {name}}}")
    if str(name).lower().endswith(".py"):
        raise ValueError(f"a Python file is a plug-in; write 'evaluation: none, plugin: {name}'")
    if name is None:  # YAML's null, which would be spelt like `none`.
        raise ValueError(f"there is no value; use one of: {', '.join(NAMED)}")
    return NAMED[values.choice(name, NAMED)]


def _resolve(spec: Mapping[Any, Any], folder: Path) -> tuple[Evaluation, Evaluation]:
    """The preset or network that a mapping starts from in the end, and what it makes of it."""
    refuse_unknown_keys((), spec, EVALUATION_KEYS)
    first, *others = [key for key in STARTS if key in spec] or ["base"]
    if others:
        hint = "; a file may name its own base" * ("network" not in spec)
        raise OptionError(f"evaluation: give {first} or {others[0]}, not both{hint}", "evaluation", first)
    if first == "file":
        base, start = read_at(("file",), spec["file"], lambda given: _resolve_file(folder / values.path(given)))
    elif first == "network":
        base = start = of_network(read_at(("network",), spec["network"], lambda given: _network(given, folder)))
    else:
        base = start = read_at(("base",), spec.get("base", _MATERIAL.name), _preset)
    return base, changed(start, spec)


def _resolve_file(path: Path) -> tuple[Evaluation, Evaluation]:
    try:
        if path.suffix.lower() == ".npz":
            raise ValueError("this is a network; write network in place of file")
        spec = read_mapping(path)
        if names_file(spec):
            raise ValueError("a file cannot name another file")
        return _resolve(spec, path.parent)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _network(given: object, folder: Path) -> Network:
    if isinstance(given, Network):
        return given
    name = values.path(given)
    try:
        network = read_network(name, folder)
        _ = network.arrays
    except ValueError as error:
        raise ValueError(f"{folder / name}: {error}") from None
    return network
