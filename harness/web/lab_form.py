"""The lab's menu, and the config that it stands for. Every value is a number, or names something that is on offer."""

import functools
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictInt, ValidationError, model_validator

from engine.options import OPTIONS
from harness import languages
from harness.config import shipped_folder
from harness.web.offer import Offer
from harness.web.searches import ALGORITHMS
from harness.web.shelf import PLAYED_GAMES

ROWS = {name: algorithm for name, algorithm in ALGORITHMS.items() if not algorithm.by_nodes}
DEPTHS = range(1, 7)
CHOICES = {
    key: [OPTIONS[key].word(value) for value in OPTIONS[key].variants if value != "memo"]
    for key in ("captures", "history", "table", "quiescence", "base_order", "evaluation")
}
"""The options that the menu can set for every entrant."""
_MOST_GAMES = 100_000
_RESERVED = {"con", "prn", "aux", "nul", *(f"{kind}{n}" for kind in ("com", "lpt") for n in range(10))}


@functools.cache
def shipped_experiments() -> dict[str, str]:
    """The configs for `run`, by name, each with the comment that it opens with."""
    texts = {path.stem: path.read_text(encoding="utf-8") for path in shipped_folder().glob("*.yaml")}
    return {
        name: " ".join(re.findall(r"(?m)^# (.*)", text.partition("\nname:")[0]))
        for name, text in sorted(texts.items())
        if "\noptimize:" not in text
    }


def twin_of(row: str) -> str:
    """The row without its plug-in."""
    return row.partition("+")[0]


def place_of(row: str) -> tuple[int, str]:
    """Sorts a plug-in's row just after its twin's."""
    return list(ROWS).index(twin_of(row)), row


def _folder_name(name: str) -> str:
    if not (0 < len(name) <= 60 and name[0].isalnum() and all(own.isalnum() or own in " _-" for own in name)):
        raise ValueError("use letters, digits, spaces, - and _, starting with a letter or a digit")
    if name.lower() in _RESERVED or name != name.strip():
        raise ValueError("Windows allows no folder of this name")
    if name.lower() == PLAYED_GAMES:
        raise ValueError("the page Play keeps its games in this folder; choose another")
    return name


class _Named(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Annotated[str, AfterValidator(_folder_name), Field(title="Name")]
    language: Annotated[str, AfterValidator(languages.read_code), Field(title="Language")] = languages.ENGLISH


class Shipped(_Named):
    """A shipped experiment. It is run where it lies, so no file of a run's folder can stand in for it."""

    shipped: str

    @model_validator(mode="after")
    def _on_offer(self) -> Self:
        if self.shipped not in shipped_experiments():
            raise ValueError("there is no shipped experiment of this name")
        return self

    @property
    def path(self) -> Path:
        return shipped_folder() / f"{self.shipped}.yaml"


class Menu(_Named):
    quotas: dict[str, dict[int, Annotated[StrictInt, Field(ge=1, le=_MOST_GAMES)]]]
    """Games, by row and depth."""
    options: dict[str, str] = {}
    sample: Annotated[StrictInt, Field(ge=0, le=100_000, title="Test positions")] = 200
    random_plies: Annotated[StrictInt, Field(ge=1, le=40, title="Random plies in each opening")] = 8
    max_plies: Annotated[StrictInt, Field(ge=1, le=2000, title="Draw after so many plies")] = 300
    seed: Annotated[StrictInt, Field(ge=0, le=10**9, title="Seed")] = 1
    repetition: Literal["second"] | None = None
    """Set for a stored run that was played by that rule."""

    @model_validator(mode="after")
    def _on_offer(self) -> Self:
        if not all(twin_of(row) in ROWS and set(own) <= set(DEPTHS) for row, own in self.quotas.items()):
            raise ValueError("the menu has no such algorithm or depth")
        if not all(value in CHOICES.get(key, ()) for key, value in self.options.items()):
            raise ValueError("the menu has no such option")
        for row in sorted(self.quotas):  # A plug-in brings its twin along.
            self.quotas[twin_of(row)] = self.quotas[row] | self.quotas.get(twin_of(row), {})
        if sum(map(len, self.quotas.values())) < 2:
            raise ValueError("give a number of games to at least two entrants")
        return self

    @property
    def size(self) -> tuple[int, int]:
        """All the quotas together, and the sample."""
        return sum(games for own in self.quotas.values() for games in own.values()), self.sample

    def yaml(self, offer: Offer, folder: Path) -> str:
        """The config for a run in that folder. Raises `ValueError` if a plug-in is not on offer."""
        shared, entrants = self.options | self.model_dump(include={"repetition"}, exclude_none=True), []
        for row in sorted(self.quotas, key=place_of):
            twin, options = ROWS[twin_of(row)].options, offer.algorithm(row).options
            added = {key: value for key, value in options.items() if key not in twin}
            if "plugin" in added:
                added["plugin"] = _path_from(folder, Path(added["plugin"].path))
            for depth, games in sorted(self.quotas[row].items()):
                entrants.append(twin | shared | added | {"depth": depth, "games": games})
        matches = {"pairing": "random", "openings": {"random_plies": self.random_plies}, "max_plies": self.max_plies}
        positions = {"positions": {"from": "matches", "sample": self.sample}} if self.sample else {}
        head = {"name": self.name, "seed": self.seed, "report": {"language": self.language}}
        config = head | {"entrants": entrants, "matches": matches} | positions
        return yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True, width=120)

    def require_growth_from(self, old: "Menu") -> None:
        """Raises `ValueError`."""
        for row, own in old.quotas.items():
            for depth, games in own.items():
                if self.quotas.get(row, {}).get(depth, 0) < games:
                    raise ValueError(f"{_box(row, depth)}: an extension takes no games away; give at least {games:,}")
        if self.sample < old.sample:
            raise ValueError(f"Test positions: an extension takes none away; give at least {old.sample:,}")
        growing = {"quotas", "sample", "language", "repetition"}
        if self.model_dump(exclude=growing) != old.model_dump(exclude=growing):
            raise ValueError("an extension can add games, entrants and test positions, but cannot change the rest")


def read_menu(given: Any) -> Menu | Shipped:
    """From a page or a `lab.json`. Raises `ValueError`, which names a box as the page labels it."""
    try:
        return (Shipped if isinstance(given, dict) and "shipped" in given else Menu).model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
    cause = fault["msg"].removeprefix("Value error, ")
    match fault["loc"]:
        case ("quotas", str(row), depth):
            cause = f"{_box(row, depth)}: give a whole number of games up to {_MOST_GAMES:,}, or leave the box empty"
        case (str(key),) if (field := Menu.model_fields.get(key)) and field.title:
            if field.annotation is int:
                low, high = field.metadata[-2].ge, field.metadata[-1].le
                cause = f"give a whole number from {low} to {high:,}"
            cause = f"{field.title}: {cause}"
    raise ValueError(cause)


def _box(row: str, depth: object) -> str:
    twin, *plugin = row.split("+", 1)
    return f"{' + '.join([ROWS[twin].label if twin in ROWS else twin, *plugin])}, depth {depth}"


def _path_from(folder: Path, file: Path) -> str:
    """Relative, since a run's folder is handed on, and a whole path may name its user."""
    try:
        return Path(os.path.relpath(file.parent.resolve(), folder.resolve()), file.name).as_posix()
    except ValueError:  # They are on different drives.
        return file.as_posix()
