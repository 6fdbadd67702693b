"""The list of the kinds of entrant. A new kind is a subclass of `Entrant`, and a name here."""

from collections.abc import Container

from harness.players.builtin import BuiltinEntrant
from harness.players.entrant import Entrant
from harness.players.imported import ImportedEntrant
from harness.players.python import PythonEntrant
from harness.players.uci import UciEntrant

KINDS: dict[str, type[Entrant]] = {
    kind.kind: kind for kind in (UciEntrant, PythonEntrant, BuiltinEntrant, ImportedEntrant)
}


def kind_of(keys: Container[str]) -> type[Entrant]:
    """An entry names its kind by having that key. One with none is built in."""
    return next((kind for name, kind in KINDS.items() if name in keys and name in kind.keys), BuiltinEntrant)
