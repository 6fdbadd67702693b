"""A player of imported games. Only its name and its clock are known, and it cannot play."""

from dataclasses import dataclass
from typing import Any, NoReturn

from harness.players.entrant import Entrant, Entry

IMPORTED = "imported"
"""The kind of such an entrant, and the manifest's key for what was imported."""


@dataclass(frozen=True)
class ImportedEntrant(Entrant):
    kind = IMPORTED
    keys = ()
    node_source = "the engine's own count"

    @classmethod
    def read(cls, entry: Entry, name: str | None) -> NoReturn:
        raise TypeError("no config names an imported player")

    def settings(self) -> dict[str, Any]:
        return {}

    def start(self) -> NoReturn:
        raise TypeError("an imported player cannot play")

    def describe(self) -> dict[str, Any]:
        return {key: value for key, value in super().describe().items() if key != "margin_ms"}
