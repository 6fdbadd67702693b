"""The lab's menu, and the config that it stands for. Every value is a number or one of a fixed list."""

from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictInt, model_validator

from engine.options import OPTIONS
from harness import languages
from harness.web.searches import ALGORITHMS

ROWS = {name: algorithm for name, algorithm in ALGORITHMS.items() if not algorithm.by_nodes}
DEPTHS = range(1, 7)
CHOICES = {
    key: [OPTIONS[key].word(value) for value in OPTIONS[key].variants if value != "memo"]
    for key in ("captures", "history", "table", "quiescence", "base_order", "evaluation")
}
"""The options that the menu can set for every entrant."""
_RESERVED = {"con", "prn", "aux", "nul", *(f"{kind}{n}" for kind in ("com", "lpt") for n in range(10))}


def _folder_name(name: str) -> str:
    if not (0 < len(name) <= 60 and name[0].isalnum() and all(own.isalnum() or own in " _-" for own in name)):
        raise ValueError("use letters, digits, spaces, - and _, starting with a letter or a digit")
    if name.lower() in _RESERVED or name != name.strip():
        raise ValueError("Windows allows no folder of this name")
    return name


class Menu(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Annotated[str, AfterValidator(_folder_name)]
    quotas: dict[str, dict[int, Annotated[StrictInt, Field(ge=1, le=100_000)]]]
    """Games, by algorithm and depth."""
    options: dict[str, str] = {}
    sample: Annotated[StrictInt, Field(ge=0, le=100_000)] = 200
    random_plies: Annotated[StrictInt, Field(ge=1, le=40)] = 8
    max_plies: Annotated[StrictInt, Field(ge=1, le=2000)] = 300
    seed: Annotated[StrictInt, Field(ge=0, le=10**9)] = 1
    language: Annotated[str, AfterValidator(languages.read_code)] = languages.ENGLISH
    repetition: Literal["second"] | None = None
    """Set for a stored run that was played by that rule."""

    @model_validator(mode="after")
    def _on_offer(self) -> Self:
        if not all(name in ROWS and set(own) <= set(DEPTHS) for name, own in self.quotas.items()):
            raise ValueError("the menu has no such algorithm or depth")
        if not all(value in CHOICES.get(key, ()) for key, value in self.options.items()):
            raise ValueError("the menu has no such option")
        if sum(map(len, self.quotas.values())) < 2:
            raise ValueError("give a number of games to at least two entrants")
        return self

    @property
    def size(self) -> tuple[int, int]:
        """All the quotas together, and the sample."""
        return sum(games for own in self.quotas.values() for games in own.values()), self.sample

    def config(self) -> dict[str, Any]:
        shared = self.options | self.model_dump(include={"repetition"}, exclude_none=True)
        entrants = [
            ROWS[name].options | shared | {"depth": depth, "games": games}
            for name in ROWS
            for depth, games in sorted(self.quotas.get(name, {}).items())
        ]
        matches = {"pairing": "random", "openings": {"random_plies": self.random_plies}, "max_plies": self.max_plies}
        positions = {"positions": {"from": "matches", "sample": self.sample}} if self.sample else {}
        head = {"name": self.name, "seed": self.seed, "report": {"language": self.language}}
        return head | {"entrants": entrants, "matches": matches} | positions

    def yaml(self) -> str:
        return yaml.safe_dump(self.config(), sort_keys=False, default_flow_style=None, allow_unicode=True, width=120)

    def require_growth_from(self, old: "Menu") -> None:
        """Raises `ValueError`."""
        growing = {"quotas", "sample", "language", "repetition"}
        kept = all(
            self.quotas.get(name, {}).get(depth, 0) >= n for name, own in old.quotas.items() for depth, n in own.items()
        )
        if not kept or self.sample < old.sample or self.model_dump(exclude=growing) != old.model_dump(exclude=growing):
            raise ValueError(
                "an extension can add games, entrants and test positions, but take none away or change the rest"
            )
