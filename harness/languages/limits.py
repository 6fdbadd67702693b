"""The limit of a search in words. An entrant is given as the manifest has it."""

from collections.abc import Mapping
from typing import Any

from harness.languages import later, tr

_FORMS = {"depth": "{n}", "nodes": later("{n:,} nodes"), "time_ms": later("{n:,} ms"), "tc": "tc {n}"}


def has_limit(entrant: Mapping[str, Any]) -> bool:
    return any(map(entrant.get, _FORMS))


def limit_of(entrant: Mapping[str, Any]) -> str:
    """`4`, `20,000 nodes`, `100 ms` or `tc 10+0.1`: what stands under the heading Depth or Limit."""
    return ", ".join(tr(form, n=entrant[key]) for key, form in _FORMS.items() if entrant.get(key)) or tr("none")


def limit_in_words(entrant: Mapping[str, Any]) -> str:
    """The same with no heading: `depth 4`."""
    return tr("depth {n}", n=limit_of(entrant)) if entrant.get("depth") else limit_of(entrant)
