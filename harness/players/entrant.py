"""What every kind of entrant provides. An entrant is plain data: all that a worker needs to make a player."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

from engine import values
from engine.options import limit_suffix
from harness.errors import InputError
from harness.players.inputs import Input, Named
from harness.players.protocol import Limit, RefereedPlayer
from harness.players.time_control import TimeControl, read_time_control

T = TypeVar("T")
CLOCK_KEYS = ("tc", "margin_ms")
MOVES_A_GAME = 50
"""For estimates."""


class Entry(Protocol):
    """One item of a config's `entrants`, for its kind to read."""

    @property
    def folder(self) -> Path:
        """What relative paths start from."""

    def read(self, key: str, reader: Callable[[Any], T]) -> T | None:
        """`None` if the key has no value. The reader's `ValueError` becomes an error at the key's line."""

    def combinations(self) -> Iterator[dict[str, Any]]:
        """Every way to choose from the lists under search options and limits."""

    def options(self) -> dict[str, Any]:
        """What stands under `options`, for code that is not ours."""

    def error(self, message: str, *keys: str) -> InputError:
        """For values that do not go together. A sweep skips that combination."""

    def invalid(self, message: str, *keys: str) -> InputError:
        """For a mistake, which no sweep may skip."""

    def note(self, text: str) -> None: ...


class Trial(NamedTuple):
    """What trying a player showed."""

    id_name: str | None = None
    """What it calls itself."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Entrant(ABC):
    kind: ClassVar[str]
    keys: ClassVar[tuple[str, ...]]
    """What an entry takes besides `name` and `games`."""
    node_source: ClassVar[str]
    """Whose rules its node counts follow."""

    name: str
    family: str
    """The name without the limit. Plots join a family's depths with a line."""
    limit: Limit
    player: Any
    """What plays, in the kind's own terms."""
    options: dict[str, Any] = field(default_factory=dict)
    """For a player that is not ours."""
    games: int | None = None
    control: TimeControl | None = None
    swept: dict[str, Any] = field(default_factory=dict)
    """The values that its entry's `sweep` gave it, by their dotted keys."""
    files: tuple[Input, ...] = ()
    """All that decide its moves, and those that it writes. A run finds them in its trial."""
    id_name: str | None = None
    """What it called itself in that trial."""
    folder: Path = Path()
    """The config's."""
    chess960: bool = False
    """Whether its run is of Chess960. A UCI engine is told at its start, and the others see it on the board."""

    @classmethod
    @abstractmethod
    def read(cls, entry: Entry, name: str | None) -> list[Self]:
        """The entrants that an entry expands to. It runs nothing. Raises `InputError`."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """`player` as plain data, with paths as the config has them."""

    @abstractmethod
    def start(self) -> RefereedPlayer: ...

    def named_files(self) -> Iterator[Named]:
        """Whatever in its command or options may name a file."""
        return iter(())

    def with_files(self, files: tuple[Input, ...]) -> Self:
        return replace(self, files=files)

    def locate(self, path: Path) -> Path:
        """Where this machine has one of its files."""
        return path

    def fingerprints(self) -> dict[str, str]:
        """Checksums of whatever it uses of our own search."""
        return {}

    def check(self, *, run_python: bool, limits: Collection[str] = ()) -> Trial:
        """Try the player before game 1, and whether it keeps to these of its limits. Raises `Forfeit`."""
        return Trial()

    @property
    def megabytes(self) -> int:
        """Roughly what a started player holds."""
        return 1

    def seconds_a_move(self) -> float:
        """A rough estimate; 0 if there is none."""
        limits = self.limit.time_ms, self.control and self.control.expected_ms(MOVES_A_GAME)
        return min(filter(None, limits), default=0) / 1000

    def describe(self) -> dict[str, Any]:
        """Everything resolved, as the manifest has it."""
        own = {"entrant": self.name, "family": self.family, "kind": self.kind, **self.settings()}
        own |= self.limit._asdict()
        if self.control:
            own |= {"tc": str(self.control), "margin_ms": self.control.margin_ms}
        own |= {key: given for key, given in (("options", self.options), ("sweep", self.swept)) if given}
        return own | {"games": self.games}

    @classmethod
    def for_each_limit(cls, entry: Entry, family: str, player: object) -> list[Self]:
        options, limits = entry.options(), [Limit(**combination) for combination in entry.combinations()]
        return [
            cls(name_of(family, limit, control), family, limit, player, options, control=control)
            for limit in limits
            for control in read_controls(entry)
        ]


def name_of(family: str, limit: Limit, control: TimeControl | None) -> str:
    return family + limit_suffix(*limit) + (f"-tc{control}" if control else "")


def read_controls(entry: Entry) -> list[TimeControl | None]:
    """Each `tc` of the entry, or `None` alone."""

    def read(given: object) -> list[TimeControl]:
        listed = given if isinstance(given, list | tuple) and given else [given]
        return list(dict.fromkeys(map(read_time_control, listed)))

    controls, margin_ms = entry.read("tc", read), entry.read("margin_ms", lambda given: values.integer(given, 0, 10**6))
    if controls is None:
        if margin_ms is not None:
            raise entry.error("margin_ms goes with a game clock; add one, like 'tc: 10+0.1'", "margin_ms")
        return [None]
    return [control if margin_ms is None else control._replace(margin_ms=margin_ms) for control in controls]
