"""The `optimize` section as it is written. Its `vary` has keys, or the parameter lines of OpenBench or Fishtest."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from engine import values
from harness.config.document import Document, KeyPath, Unquoted, missing_space, native
from harness.config.sections import MAX_GAMES
from harness.config.sweeps import leaves
from harness.errors import InputError
from harness.files.text import decode, read_bytes

_VARY = ("optimize", "vary")
_FIELDS = ("type", "start", "min", "max", "c_end", "r_end")
"""In the order of an OpenBench line, after the name."""
_EXAMPLE = "{start: 150, min: 100, max: 500}"


class Varied(NamedTuple):
    name: str
    """A dotted key, or the name on a parameter line."""
    given: dict[str, Any]
    """Those of `_FIELDS` that it has. A number written without a point is an `int`."""
    file: Path | None
    line: int
    cells: tuple[str, ...] = ()
    """Of its parameter line, if it came from one."""

    def error(self, message: str) -> InputError:
        return InputError(f"{self.name}: {message}", self.file, self.line)


class Optimize(NamedTuple):
    method: str
    games: int
    population: int | None
    vary: list[Varied]


def read_optimize(document: Document) -> Optimize:
    """Raises `InputError`."""
    section = document.data.get("optimize") if isinstance(document.data, Mapping) else None
    if not isinstance(section, Mapping) or not section.get("vary"):
        fix = missing_space(section) or f"write 'optimize: {{vary: {{evaluation.pieces.knight: {_EXAMPLE}}}}}'"
        raise document.error(("optimize",), f"optimize needs the numbers to vary; {fix}")
    document.refuse_unknown_keys((), document.data, ["name", "seed", "entrants", "optimize", "matches", "report"])
    document.refuse_unknown_keys(("optimize",), section, list(Optimize._fields))

    def read(key: str, reader: Callable[[Any], Any], default: object = None) -> Any:
        try:
            return default if section.get(key) is None else reader(section[key])
        except ValueError as error:
            raise document.error(("optimize", key), f"{key}: {error}") from None

    method = read("method", partial(values.choice, names=("spsa", "genetic")), "spsa")
    games = read("games", partial(values.integer, low=2, high=MAX_GAMES), 4000)
    population = read("population", partial(values.integer, low=2, high=10_000))
    if population and method != "genetic":
        raise document.error(("optimize", "population"), "population goes with 'method: genetic'")
    if not (vary := [own._replace(given=_read_fields(own)) for own in _varied(document, section["vary"])]):
        raise document.error(_VARY, "vary has no parameter lines")
    return Optimize(method, games + games % 2, population, vary)


def _varied(document: Document, given: Any) -> Iterator[Varied]:
    if isinstance(given, Mapping) and list(given) == ["file"]:
        given = str(given["file"])
    if isinstance(given, list):
        for at, item in enumerate(given):
            line = document.line((*_VARY, at))
            if isinstance(item, Mapping):
                yield from _of_keys(document, (*_VARY, at), item)
            elif "," in str(item):
                yield from _of_lines(str(item), document.file, line)
            else:
                yield Varied(str(item), {}, document.file, line)
    elif isinstance(given, Mapping):
        yield from _of_keys(document, _VARY, given)
    elif "," in given:
        yield from _of_lines(given, document.file, document.line(_VARY) + ("\n" in given))
    elif (path := document.folder / values.path(given)).is_file():
        yield from _of_lines(decode(read_bytes(path), path), path, 1)
    else:
        fix = missing_space(given) or f"name a file of parameter lines, or write keys, like 'KEY: {_EXAMPLE}'"
        raise document.error(_VARY, f"vary: there is no file {path}; {fix}")


def _of_keys(document: Document, path: KeyPath, given: Mapping[str, Any]) -> Iterator[Varied]:
    for key, place, fields in leaves(path, given, _FIELDS):
        if not isinstance(fields or {}, Mapping):
            raise document.error(place, f"{key}: got {values.describe(fields)}; write it like {_EXAMPLE}")
        document.refuse_unknown_keys(place, fields or {}, list(_FIELDS))
        yield Varied(key, dict(fields or {}), document.file, document.line(place))


def _of_lines(text: str, file: Path | None, first: int) -> Iterator[Varied]:
    """Fishtest's lines have no type."""
    for number, line in enumerate(text.split("\n"), first):
        if line.strip() and not line.lstrip().startswith("#"):
            cells = tuple(cell.strip() for cell in line.split(","))
            if len(cells) != 6 + (len(cells) > 1 and cells[1].isalpha()):
                form = "'name, int or float, value, min, max, C_end, R_end'"
                advice = "Lines in a config start with 'vary: |', and a number has a point, not a comma"
                raise InputError(f"expected {form}, got {values.describe(line)}. {advice}", file, number)
            yield Varied(cells[0], dict(zip(_FIELDS[7 - len(cells) :], cells[1:], strict=True)), file, number, cells)


def _read_fields(varied: Varied) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, text in varied.given.items():
        try:
            if key == "type":
                found[key] = values.choice(text, ("int", "float"))
            elif key in ("c_end", "r_end"):
                found[key] = values.number(text, 0)
            elif text is not None:
                number = values.number(text)
                found[key] = int(number) if isinstance(native(Unquoted(text)), int) else number
        except ValueError as error:
            raise varied.error(f"{key}: {error}") from None
    return found
