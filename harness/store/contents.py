"""What a run's folder holds. `run`, `load` and `report` all take their answer from here. Nothing here writes."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from harness.errors import InputError
from harness.languages import counted
from harness.players.imported import IMPORTED
from harness.store import layout
from harness.store.checksums import Checksums, unit_key
from harness.store.config_changes import has_judge
from harness.store.manifest import Manifest
from harness.store.records import GameRecord, Judgement, Judgements, Search
from harness.store.source import Source, Start


class Fault(NamedTuple):
    path: Path
    text: str
    line: int | None = None

    def __str__(self) -> str:
        return str(InputError(self.text, self.path, self.line))


class Contents:
    """The files as they were at one instant between two of a run's writes, or as a kill would leave them.

    Unless they are `intact`, `audit` must look them over before the rows are used.
    """

    def __init__(self, folder: Path, manifest: Manifest, starts: Mapping[str, Start] = {}) -> None:
        def size(name: str) -> int:
            return (folder / name).stat().st_size if (folder / name).exists() else 0

        self.folder, self.manifest, self.record = folder, manifest, Checksums(folder)
        names = [name for name in layout.UNIT if has_judge(manifest) or name != layout.JUDGEMENTS]
        sizes: dict[str, int] = {}
        while size(layout.GAMES) != sizes.get(layout.GAMES):
            sizes = {name: size(name) for name in names}
        self.sources = {name: Source(folder / name, sizes[name], self.record, starts.get(name)) for name in names}
        self.intact = all(
            own.extent == own.start.extent == self.record.latest(name) for name, own in self.sources.items()
        )
        """Each file's whole lines are just what the record says."""
        self.faults: list[Fault] = []
        """Rows are missing, doubled or unreadable, and no crash explains it."""
        self.torn: list[Fault] = []
        """Files whose lost end took more than the game in hand with it, as only a power cut or a copy does."""
        self.edited: defaultdict[str, dict[str, Fault]] = defaultdict(dict)
        """By file and `unit_key`: what is whole, but not as the run wrote it."""
        self.checksums: defaultdict[str, dict[str, int]] = defaultdict(dict)
        """Likewise, of every whole unit that was audited."""

    @cached_property
    def games(self) -> dict[int, GameRecord]:
        """The whole games by id, in the file's order."""
        return {game.game_id: game for game in self.sources[layout.GAMES].records(GameRecord)}

    @cached_property
    def searches(self) -> dict[tuple[str, str], Search]:
        return {own[:2]: own for own in self.sources[layout.POSITIONS].records(Search)}

    @cached_property
    def judgements(self) -> Judgements:
        source = self.sources.get(layout.JUDGEMENTS)
        return {own[:2]: own for own in source.records(Judgement)} if source else {}

    def edited_units(self, name: str) -> set[str]:
        """A game is edited if either of its files is."""
        return {key for file, edited in self.edited.items() if layout.UNIT[file] == layout.UNIT[name] for key in edited}

    def disown(self, name: str, key: str, text: str) -> None:
        """For a caller that knows what the run should hold."""
        fault = self.edited[name].get(key, Fault(self.folder / name, ""))
        self.edited[name][key] = fault._replace(text=f"{text}, so it was edited or is another run's")

    def summary(self) -> str:
        games = len(set(map(unit_key, self.games)) - self.edited_units(layout.GAMES))
        searches = len({unit_key(*key) for key in self.searches} - self.edited_units(layout.POSITIONS))
        return f"{counted(games, 'whole game')} and {counted(searches, 'search', 'searches')} of positions"

    def refusal(self, faults: list[Fault]) -> InputError:
        """Names each file's first fault, and the way on."""
        first = {fault.path: fault for fault in reversed(faults)}
        way_on = (
            "import the games again"
            if IMPORTED in self.manifest
            else "use `run CONFIG --repair`: it copies the files to a backup "
            f"folder, keeps the {self.summary()}, and plays the rest"
        )
        named = ".\n".join(map(str, reversed(first.values())))
        return InputError(f"{named}.\nNothing was changed. Restore the file, or {way_on}.")
