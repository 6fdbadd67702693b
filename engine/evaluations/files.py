"""An evaluation's mapping as a YAML file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from engine.evaluations.terms import PIECE_NAMES, TERMS, Evaluation, Terms, slot
from engine.system.text import text_of

_MAX_BYTES = 1_000_000


class _Loader(yaml.BaseLoader):
    """Leaves scalars as text, for `values` to read."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for at, (key, _) in enumerate(node.value):
            if key.value in keys[:at]:
                raise ValueError(f"line {key.start_mark.line + 1}: duplicate key '{key.value}'; keep one of them")
        return super().construct_mapping(node, deep)


def read_mapping(path: Path) -> dict[str, Any]:
    """Raises `ValueError`. Only a comment can hold more than ASCII, so an encoding that is not Unicode does no harm."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise ValueError("the file is past the limit of 1 MB")
        spec = yaml.load(re.sub(r"[\x80-\xa0]", " ", text_of(data)[0]), _Loader)
    except OSError as error:
        raise ValueError(error.strerror) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(f"line {line}: not valid YAML; {error.problem}") from None
    except (yaml.YAMLError, RecursionError):
        spec = None
    if not isinstance(spec, dict):
        raise ValueError("expected an evaluation's keys and values, as `tune` writes them")
    return spec


def fitted_text(evaluation: Evaluation) -> str:
    """The two switches, and every piece value, positional weight and square table. The stages are the usual ones."""
    switches = [f"{key}: {'on' if getattr(evaluation, key) else 'off'}" for key in ("mop_up", "drawish")]
    ending = [f"  {line}" for line in _stage_lines(evaluation.ending)]
    return "\n".join([*switches, "", "# The opening", *_stage_lines(evaluation.opening), "", "ending:", *ending, ""])


def _stage_lines(terms: Terms) -> Iterator[str]:
    def labelled(labels: tuple[str, ...], weights: tuple[int, ...]) -> str:
        return "{" + ", ".join(f"{label}: {weight}" for label, weight in zip(labels, weights, strict=False)) + "}"

    yield f"pieces: {labelled(PIECE_NAMES, terms.pieces)}"
    for term, labels in TERMS.items():
        weights = terms.positional[slot(term) :]
        yield f"{term}: {labelled(labels, weights) if labels else weights[0]}"
    yield "squares:  # from White's side, a8 to h8 first"
    for piece, table in zip(PIECE_NAMES, terms.squares, strict=True):
        yield f"  {piece}:"
        for row in range(0, 64, 8):
            yield f"    - [{','.join(f'{cell:5}' for cell in table[row : row + 8])}]"
