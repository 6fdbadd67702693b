"""The config's keys, but for the entrants' own, with their defaults and limits."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Annotated, Any, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from engine import values
from engine.options import LIMITS
from harness import languages
from harness.config.document import Document, KeyPath, missing_space, native, unknown_key
from harness.errors import ForOptimize
from harness.matches.schedule import SELF_PLAY
from harness.players.entrant import CLOCK_KEYS

MAX_GAMES = 10_000_000
MAX_ENTRANTS = 1_000


def read_label(value: object) -> str:
    """A name: one short line of text."""
    if value is None or isinstance(value, Mapping | list):
        raise ValueError(f"expected text, got {values.describe(value)}; quote it if it starts with a bracket")
    text = str(value).strip()
    if not 0 < len(text) <= 100 or any(unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in text):
        raise ValueError("expected one line of 1 to 100 characters")
    return text


def _read_folder(value: object) -> str:
    """A run knows a folder by its name."""
    path = PurePosixPath(values.path(value))
    if not path.name.strip(".~"):
        raise ValueError(f"end the path with the folder's name, like ../syzygy, in place of '{path}'")
    return str(path)


def _whole(low: int, high: int) -> BeforeValidator:
    return BeforeValidator(lambda value: values.integer(value, low, high))


def _real(low: float, high: float) -> BeforeValidator:
    return BeforeValidator(lambda value: values.number(value, low, high))


def _one_of(*names: str) -> BeforeValidator:
    return BeforeValidator(lambda value: values.choice(value, names))


Label = Annotated[str, BeforeValidator(read_label)]
File = Annotated[str, BeforeValidator(values.path)]
Folder = Annotated[str, BeforeValidator(_read_folder)]
Plies = Annotated[int, _whole(1, 20_000)]
Switch = Annotated[bool, BeforeValidator(values.switch)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _read_section(cls, given: Any) -> Any:
        """A key with nothing after it keeps its default, and a section with nothing in it has all its defaults."""
        given = cls.expand_shorthand(given)
        if not isinstance(given, Mapping):
            keys = ", ".join(field.alias or name for name, field in cls.model_fields.items())
            raise ValueError(f"got {values.describe(given)}; {missing_space(given) or f'expected keys: {keys}'}")
        filled: dict[Any, Any] = {
            key: {} if value is None and _section_of(cls, key) else value for key, value in given.items()
        }
        return {key: value for key, value in filled.items() if value is not None or key not in cls.model_fields}

    @classmethod
    def expand_shorthand(cls, given: Any) -> Any:
        return given


class Openings(Section):
    random_plies: Annotated[int, _whole(0, 40)] | None = None
    file: File | None = None
    plies: Plies | None = None
    skip_invalid: Switch = False

    @classmethod
    def expand_shorthand(cls, given: Any) -> Any:
        if given == {}:
            return {"random_plies": 8}
        if not isinstance(given, str):
            return given
        if values.squash(given) in ("start", "startpos"):
            return {"random_plies": 0}
        return {"file": given} if re.search(r"\.\w+$", given) and not missing_space(given) else given

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.file is None and (self.random_plies is None or self.plies):
            raise ValueError("give {random_plies: 8}, {file: book.epd}, both, or start; plies goes with file")
        if self.skip_invalid and self.file is None:
            raise ValueError("skip_invalid goes with file")
        return self


class Sprt(Section):
    elo0: Annotated[float, _real(-2000, 2000)] = 0.0
    elo1: Annotated[float, _real(-2000, 2000)] = 10.0
    alpha: Annotated[float, _real(0, 0.5)] = 0.05
    beta: Annotated[float, _real(0, 0.5)] = 0.05
    model: Annotated[str, _one_of("normalized", "logistic")] = "normalized"

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.elo0 >= self.elo1:
            raise ValueError("elo0 must be below elo1")
        return self


class DrawRule(Section):
    after_ply: Annotated[int, _whole(0, 20_000)] = 80
    plies: Plies = 16
    score: Annotated[int, _whole(0, 30_000)] = 10


class ResignRule(Section):
    plies: Annotated[int, _whole(2, 20_000)] = 6
    score: Annotated[int, _whole(1, 30_000)] = 900


class Adjudication(Section):
    draw: DrawRule | None = None
    resign: ResignRule | None = None
    tablebase: Folder | None = None


class Matches(Section):
    pairing: Annotated[str, _one_of("random", "round_robin", "gauntlet", SELF_PLAY)] = "random"
    games: Annotated[int, _whole(1, MAX_GAMES)] = 20
    moves: Annotated[int, _whole(1, 100 * MAX_GAMES)] | None = None
    """With it, `games` becomes the most that a run can hold."""
    openings: Openings = Openings.model_construct(random_plies=8)
    chess960: Switch = False
    max_plies: Plies = 300
    adjudication: Adjudication = Adjudication.model_construct()
    sprt: Sprt | None = None

    @classmethod
    def expand_shorthand(cls, given: Any) -> Any:
        """Under SPRT, `games` is only a cap, so its default is high."""
        uncapped = isinstance(given, Mapping) and "sprt" in given and given.get("games") is None
        return {**given, "games": 20_000} if uncapped else given


def _read_options(given: object) -> object:
    if not isinstance(given, Mapping):
        raise ValueError(f"expected keys and values, like {{Hash: 16}}, got {values.describe(given)}")
    if fix := next(filter(None, map(missing_space, given)), None):
        raise ValueError(fix)
    return native(given)


class Judge(Section):
    uci: Any = None
    tablebase: Folder | None = None
    depth: Annotated[int, _whole(1, 200)] | None = None
    nodes: Annotated[int, _whole(1, 10**15)] | None = None
    time_ms: Annotated[int, _whole(1, 10**9)] | None = None
    options: Annotated[dict[str, Any], BeforeValidator(_read_options)] = {}
    timeout_s: Annotated[float, _real(0, 1e6)] = Field(default=60.0, exclude=True)
    """It changes no score, so the manifest leaves it out, and a run may resume with a longer one."""

    @classmethod
    def expand_shorthand(cls, given: Any) -> Any:
        """A bare program gets the message that asks for a limit."""
        return {"uci": given} if isinstance(given, str) and not missing_space(given) else given

    @model_validator(mode="after")
    def _complete(self) -> Self:
        limited = self.depth or self.nodes or self.time_ms
        if self.tablebase and (self.uci is not None or limited or self.options):
            raise ValueError("a tablebase judges alone, with no program, limit or options")
        if not self.tablebase and (self.uci is None or not limited):
            forms = "like {uci: stockfish, depth: 12}, or Syzygy tables, like {tablebase: syzygy}"
            raise ValueError(f"give a program and a limit (depth, nodes or time_ms), {forms}")
        return self


class Positions(Section):
    source: Annotated[str, _one_of("matches")] | None = Field(default=None, alias="from")
    file: File | None = None
    fens: Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)] | None = None
    plies: Plies | None = None
    sample: Annotated[int, _whole(1, MAX_GAMES)] | None = None
    skip_invalid: Switch = False
    every: Plies | None = None
    judge: Judge | None = None
    chess960: Switch = False

    @classmethod
    def expand_shorthand(cls, given: Any) -> Any:
        unsampled = isinstance(given, Mapping) and given.get("from") and given.get("sample") is None
        return {**given, "sample": 200} if unsampled else given

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(bool(source) for source in (self.source, self.file, self.fens)) != 1 or (self.plies and not self.file):
            raise ValueError("give one of 'from: matches', 'file: suite.epd' or 'fens: [...]'; plies goes with file")
        if self.skip_invalid and self.source:
            raise ValueError("skip_invalid goes with file or fens")
        if self.source and self.judge and self.judge.tablebase:
            raise ValueError("most positions from matches are in no tablebase; give this judge a file of endings")
        if self.every and not self.file:
            raise ValueError("every goes with a file of games; 'from: matches' draws on all of their positions already")
        if self.every and self.plies and self.every > self.plies:
            raise ValueError(f"every: {self.every} gives no position within plies: {self.plies}")
        return self


class Report(Section):
    language: Annotated[str, BeforeValidator(languages.read_code)] = languages.ENGLISH


class Settings(Section):
    name: Label | None = None
    seed: Annotated[int, _whole(-(2**64), 2**64)] = 1
    entrants: Any = None
    baseline: Label | None = None
    matches: Matches | None = None
    positions: Positions | None = None
    report: Report = Report()


def read_settings(document: Document) -> Settings:
    """Raises `InputError` for the first fault."""
    if isinstance(document.data, Mapping) and "optimize" in document.data:
        fix = "give it to `python -m harness optimize`, or remove the section"
        raise document.error(("optimize",), f"this config has an optimize section; {fix}", ForOptimize)
    try:
        return Settings.model_validate(document.data)
    except ValidationError as invalid:
        fault = invalid.errors()[0]
    path: KeyPath = fault["loc"]
    if fault["type"] == "extra_forbidden":
        section: Any = Settings
        for key in path[:-1]:
            section = _section_of(section, key)
        known = [field.alias or name for name, field in section.model_fields.items()]
        if path == ("language",):
            raise document.error(path, "language belongs under report, as in 'report: {language: id}'")
        if path[-1] in (*LIMITS, *CLOCK_KEYS):
            raise document.error(path, f"{path[-1]} belongs in each entrant, since each may have its own")
        raise document.error(path, unknown_key(path[-1], known))
    cause = fault["ctx"]["error"] if fault["type"] == "value_error" else fault["msg"]
    names = [key for key in path if isinstance(key, str)]
    raise document.error(path, f"{names[-1]}: {cause}" if names else f"this is not a config: {cause}")


def _section_of(parent: type[Section], key: object) -> type[Section] | None:
    field = parent.model_fields.get(str(key))
    kinds = (field.annotation, *get_args(field.annotation)) if field else ()
    return next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Section)), None)
