"""A config with its entrants expanded and its files read: all that a run follows from."""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from engine import Options, values
from engine.options.plugin_file import Plugin
from harness.books import Book, Position, read_epd_line, read_positions
from harness.config.document import Document, KeyPath, read_document
from harness.config.entrants import read_entrants
from harness.config.judge import JUDGE_PATH, read_judge
from harness.config.sections import MAX_GAMES, Matches, Openings, Positions, read_settings
from harness.config.sweeps import spelled, tag
from harness.config.tablebases import ADJUDICATING, JUDGING, judgeable, read_tablebase, undecided
from harness.errors import InputError
from harness.files.digests import hash_file
from harness.files.paths import NUMBER, Paths, each_text
from harness.languages import ENGLISH
from harness.matches.openings import LATER_PLIES, OpeningSource, chess960_starts, opening_count, opening_fingerprints
from harness.matches.schedule import SELF_PLAY, Plan, plan_matches
from harness.matches.tablebase import Tablebase
from harness.matches.varied_openings import Varied
from harness.players.entrant import MOVES_A_GAME, Entrant
from harness.players.inputs import Input

_MOVES_A_POSITION = 30
_ALL_STARTS = Openings.model_construct()
"""The default in Chess960. It names neither a file nor random plies."""
ConfigSource = str | Path | Mapping[str, Any] | Document


@dataclass
class Experiment:
    name: str
    seed: int
    entrants: list[Entrant]
    baseline: str | None
    matches: Matches | None
    positions: Positions | None
    document: Document
    entry_paths: dict[str, KeyPath]
    plan: Plan | None = None
    book: list[Position] | None = None
    """The openings, if they come from a file, or the start positions of Chess960."""
    suite: list[Position] | None = None
    """The positions, unless they come from the matches."""
    judge: Entrant | None = None
    """What scores the moves chosen in the positions. It is none of the `entrants`, but has an entry's path."""
    books: dict[str, Input] = field(default_factory=dict)
    """The files of the openings and the positions, and the folders of tablebases, by their dotted keys."""
    tablebases: dict[str, Tablebase] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    language: str = ENGLISH
    """Of the report. It is no part of what the run is."""

    @property
    def chess960(self) -> bool:
        return any(section.chess960 for section in (self.matches, self.positions) if section)

    @property
    def position_count(self) -> int:
        """From matches, this is an upper bound: the games may hold fewer different positions."""
        if self.positions is None:
            return 0
        return min(self.positions.sample or MAX_GAMES, MAX_GAMES if self.suite is None else len(self.suite))

    @property
    def opening_source(self) -> OpeningSource:
        assert self.matches
        plies = self.matches.openings.random_plies or 0
        if self.book and self.matches.openings == _ALL_STARTS:
            return Varied(self.book, LATER_PLIES, bare=len(self.book))
        if self.matches.pairing == SELF_PLAY or (self.book and plies):
            return Varied(self.book, plies)
        return plies if self.book is None else self.book

    @property
    def players(self) -> list[Entrant]:
        """All that a worker may have to start."""
        return [*self.entrants, *filter(None, [self.judge])]

    @property
    def plugins(self) -> dict[Plugin, Entrant]:
        """With the first entrant that has each."""
        found: dict[Plugin, Entrant] = {}
        for entrant in self.entrants:
            if isinstance(entrant.player, Options) and entrant.player.plugin:
                found.setdefault(entrant.player.plugin, entrant)
        return found

    @property
    def files(self) -> dict[str, tuple[Input, ...]]:
        """By player, and by the dotted key of each book."""
        files = {own.name: own.files for own in self.players if own.files or own.kind != "builtin"}
        return files | {key: (book,) for key, book in self.books.items()}

    def change_players(self, change: Callable[[Entrant], Entrant]) -> None:
        """What refers to one by name follows it."""
        pairs = [(own, change(own)) for own in self.players]
        names = {old.family: new.family for old, new in pairs} | {old.name: new.name for old, new in pairs}
        self.entrants = [new for _, new in pairs[: len(self.entrants)]]
        self.judge = self.judge and pairs[-1][1]
        self.entry_paths = {names[name]: path for name, path in self.entry_paths.items()}
        self.baseline = self.baseline and names.get(self.baseline, self.baseline)

    def fingerprints(self) -> dict[str, str]:
        """Checksums of all that the rows take from our search. This compiles the engine if need be."""
        found = opening_fingerprints(self.opening_source) if self.matches else {}
        for entrant in self.entrants:
            found |= entrant.fingerprints()
        return found

    def resolved(self) -> dict[str, Any]:
        """The config as plain data, with every default filled in."""
        positions = self.positions and self.positions.model_dump(by_alias=True)
        if positions and self.judge:
            positions["judge"]["uci"] = self.judge.settings()["uci"]
        return {
            "name": self.name,
            "seed": self.seed,
            "baseline": self.baseline,
            "entrants": [entrant.describe() for entrant in self.entrants],
            "matches": self.matches and self.matches.model_dump() | ({"games": None} if self.matches.moves else {}),
            "positions": positions,
        }


def shipped_folder() -> Path:
    """Inside the package when installed, beside it in a clone."""
    package = Path(__file__).parent.parent
    return package / "configs" if (package / "configs").is_dir() else package.parent / "configs"


def load_config(
    source: ConfigSource, *, quiet: bool = False, adapt: Callable[[Entrant], Entrant] = lambda own: own
) -> Experiment:
    """Read a config from a path, a shipped config's name, or a mapping. Raises `InputError`.

    Unless `quiet`, a book that takes long to check shows a progress bar. `adapt` may change each entrant.
    """
    if isinstance(source, Mapping):
        source = Document(source)
    document = source if isinstance(source, Document) else read_document(find_config(Path(source)))
    settings = read_settings(document)
    notes: list[str] = []
    entries = read_entrants(document, settings.entrants, notes)
    experiment = Experiment(
        name=settings.name or (document.file.stem if document.file else "experiment"),
        seed=settings.seed,
        entrants=[entrant for entrant, _ in entries.values()],
        baseline=settings.baseline,
        matches=settings.matches,
        positions=settings.positions,
        document=document,
        entry_paths={name: path for name, (_, path) in entries.items()},
        notes=notes,
        language=settings.report.language,
    )
    experiment.change_players(lambda own: adapt(_placed(own, document.folder.absolute())))
    _check_whole(experiment)
    if settings.positions and settings.positions.judge and not settings.positions.judge.tablebase:
        experiment.judge = read_judge(document, settings.positions.judge, experiment.entry_paths, notes)
        experiment.entry_paths[experiment.judge.name] = JUDGE_PATH
    if experiment.chess960:
        _for_chess960(experiment)
    if experiment.matches:
        _plan_matches(experiment, experiment.matches, quiet)
    if settings.positions and not settings.positions.source:
        _read_suite(experiment, settings.positions, quiet)
    return experiment


def find_config(path: Path) -> Path:
    shipped = {file.stem: file for file in sorted(shipped_folder().glob("*.yaml"))}
    for candidate in (path, Path(f"{path}.yaml"), Path(f"{path}.yml")):
        if candidate.is_file():
            return candidate
    if str(path.parent) in (".", "configs") and path.name.removesuffix(".yaml") in shipped:
        return shipped[path.name.removesuffix(".yaml")]
    if path.exists():
        return path
    raise InputError(f"no such file or shipped config; {values.suggest(path.stem, shipped)}", path)


def _placed(entrant: Entrant, folder: Path) -> Entrant:
    """In a name, a swept path from outside the folder is the file's name, and a checksum to tell it from others."""
    name, family = entrant.name, entrant.family
    for key, value in entrant.swept.items():
        short, hidden = each_text(Paths(folder).shorten, value), each_text(Paths(folder).hide, value)
        if hidden != value:
            new = tag(key, each_text(lambda text: NUMBER.sub("", text), hidden))
            new += f"~{zlib.crc32(spelled(short).encode()) >> 16:04x}" * (short != hidden)
            name, family = (own.replace(tag(key, value), new, 1) for own in (name, family))
    return replace(entrant, name=name, family=family, folder=folder)


def _check_whole(experiment: Experiment) -> None:
    error = experiment.document.error
    if not experiment.matches and not experiment.positions:
        raise error((), "there is nothing to run; add 'matches: {games: 20}', 'positions', or both")
    if experiment.positions and experiment.positions.source and not experiment.matches:
        raise error(("positions", "from"), "'from: matches' needs a matches section; add one, or give a file")
    for name, count in Counter(entrant.name for entrant in experiment.entrants).items():
        if count > 1:
            raise error(
                experiment.entry_paths[name], f"two swept paths give the name '{name}'; keep one, or rename a file"
            )
    names = dict.fromkeys(name for entrant in experiment.entrants for name in (entrant.name, entrant.family))
    if experiment.baseline and experiment.baseline not in names:
        hint = values.suggest(experiment.baseline, names)
        raise error(("baseline",), f"baseline: no entrant is named '{experiment.baseline}'; {hint}")


def _for_chess960(experiment: Experiment) -> None:
    """A run is of one game throughout, since a UCI engine and the rows spell castling by it."""
    matches, positions = experiment.matches, experiment.positions
    if matches and not matches.chess960:
        cause = "the test positions are of Chess960, so the games must be too; move this key to matches"
        raise experiment.document.error(("positions", "chess960"), cause)
    if positions and not positions.chess960 and "chess960" in positions.model_fields_set:
        cause = "the games are of Chess960, so the test positions are too; remove this key"
        raise experiment.document.error(("positions", "chess960"), cause)
    experiment.positions = positions and positions.model_copy(update={"chess960": True})
    if matches and "openings" not in matches.model_fields_set:
        experiment.matches = matches.model_copy(update={"openings": _ALL_STARTS})
    experiment.change_players(lambda own: replace(own, chess960=True))


def _plan_matches(experiment: Experiment, matches: Matches, quiet: bool) -> None:
    error, entrants = experiment.document.error, experiment.entrants
    if matches.openings.file:
        book = _read_file(experiment, ("matches", "openings", "file"), matches.openings, quiet)
        experiment.book = book.as_openings(experiment.notes)
        if matches.chess960 and not any(own.board().has_chess960_castling_rights() for own in experiment.book[:1000]):
            fix = "to play the 960 start positions, remove openings"
            experiment.notes.append(f"{book.source} seems to hold only positions of standard chess; {fix}")
    elif matches.chess960:
        experiment.book = chess960_starts()
    if matches.adjudication.tablebase:
        tablebase = _read_tables(experiment, ADJUDICATING, matches.adjudication.tablebase)
        if experiment.book:
            experiment.book = undecided(experiment.document, tablebase, experiment.book, experiment.notes)
    if matches.sprt and len(entrants) != 2:
        raise error(("matches", "sprt"), f"sprt compares exactly two entrants, and there are {len(entrants)}")
    if matches.pairing == SELF_PLAY or (len(entrants) == 1 and "pairing" not in matches.model_fields_set):
        matches = _for_self_play(experiment, matches)
    elif len(entrants) == 1:
        raise error(("matches", "pairing"), f"{matches.pairing} needs two entrants; add one, or write self_play")
    elif matches.moves:
        raise error(("matches", "moves"), "moves is for self-play; give games, or add 'pairing: self_play'")
    for entrant in entrants:
        if entrant.games and matches.pairing != "random":
            message = f"an entrant's own games is a quota for random pairing; {matches.pairing} uses matches.games"
            raise error((*experiment.entry_paths[entrant.name], "games"), message)
    experiment.plan = plan = plan_matches(matches.pairing, matches.games, [entrant.games for entrant in entrants])
    if plan.games > MAX_GAMES:
        raise error(("matches", "games"), f"{plan.games:,} games are past the limit of {MAX_GAMES:,} (10 million)")
    if plan.unmet:
        experiment.notes.append(f"the quotas cannot all be met: they fall short by {plan.unmet:,} in total")


def _for_self_play(experiment: Experiment, matches: Matches) -> Matches:
    error, count = experiment.document.error, len(experiment.entrants)
    if matches.sprt:
        raise error(("matches", "sprt"), "in self-play two entrants never meet; remove sprt, or the pairing")
    if matches.moves and "games" in matches.model_fields_set:
        raise error(("matches", "moves"), "give games or moves, not both")
    plies = LATER_PLIES if matches.openings == _ALL_STARTS else matches.openings.random_plies or 0
    supply = len(experiment.book) * _MOVES_A_POSITION**plies if experiment.book else opening_count(plies) or MAX_GAMES
    needed = max(matches.moves / (2 * MOVES_A_GAME), count) if matches.moves else matches.games * count
    if supply < min(needed, MAX_GAMES):
        cause = f"self-play plays each opening once, and needs more than the {supply:,} that these give"
        fix = "under openings, add or raise random_plies, as in 'random_plies: 8'"
        raise error(("matches", "openings"), f"{cause}; {fix}")
    games = MAX_GAMES // count if matches.moves else matches.games
    experiment.matches = matches.model_copy(update={"pairing": SELF_PLAY, "games": games})
    return experiment.matches


def _read_suite(experiment: Experiment, positions: Positions, quiet: bool) -> None:
    if positions.file:
        book = _read_file(experiment, ("positions", "file"), positions, quiet)
    else:
        document = experiment.document
        book = Book(str(document.file or "fens"), [])
        for at, text in enumerate(positions.fens or ()):
            path = ("positions", "fens", at)
            for finding in read_epd_line(text, document.lines.get(path, at + 1), experiment.chess960):
                if refusal := book.add(finding, positions.skip_invalid):
                    raise document.error(path, refusal)
    experiment.suite = suite = book.as_suite(experiment.notes)
    if positions.judge and positions.judge.tablebase:
        tablebase = _read_tables(experiment, JUDGING, positions.judge.tablebase)
        experiment.suite = judgeable(experiment.document, tablebase, suite, positions.skip_invalid, experiment.notes)


def _read_tables(experiment: Experiment, key: str, given: str) -> Tablebase:
    experiment.tablebases[key] = found = read_tablebase(experiment.document, key, given, experiment.notes)
    experiment.books[key] = Input(given, found.digest, found.digest, found.folder)
    return found


def _read_file(experiment: Experiment, key: KeyPath, section: Openings | Positions, quiet: bool) -> Book:
    assert section.file
    path = experiment.document.folder.absolute() / section.file
    if not path.is_file():
        raise experiment.document.error(key, f"there is no file {path}; paths start from the config's folder")
    every = section.every if isinstance(section, Positions) else None
    book = read_positions(
        path, section.plies, every=every, skip_invalid=section.skip_invalid, quiet=quiet, chess960=experiment.chess960
    )
    digest = hash_file(path)
    experiment.books[".".join(map(str, key))] = Input(section.file, digest, digest, path)
    return book
