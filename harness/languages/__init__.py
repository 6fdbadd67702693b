"""The languages of a report. Messages are written in English, and each `CODE.po` here translates them.

`tr`, `tr_n` and `later` mark a message for the catalogues. Give them literals, and keep a sentence in one message.
"""

import contextlib
import functools
import gettext
import io
import numbers
import string
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from engine import values
from harness.errors import InputError

ENGLISH = "en"
FOLDER = Path(__file__).parent


class Language(NamedTuple):
    code: str
    """As HTML and Word spell it, such as `pt-BR`."""
    catalogue: gettext.NullTranslations
    signs: Mapping[int, str]
    """What stands for the decimal point, and for the comma between thousands."""

    def number(self, english: str) -> str:
        return english.translate(self.signs) if self.signs else english


_ENGLISH = Language(ENGLISH, gettext.NullTranslations(), {})
_SPOKEN = ContextVar("language", default=_ENGLISH)
spoken = _SPOKEN.get


def codes() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po"))]


def read_code(given: object) -> str:
    """Raises `ValueError` if there is no catalogue for it."""
    known = {code.lower(): code for code in codes()}
    if (code := known.get(str(given).strip().lower())) is None:
        raise ValueError(f"expected one of the codes {', '.join(known.values())}, got {values.describe(given)}")
    return code


@functools.cache
def language(code: str) -> Language:
    """Raises `InputError` if there is no catalogue for it."""
    try:
        code = read_code(code)
    except ValueError as error:
        raise InputError(f"language: {error}") from None
    if code == ENGLISH:
        return _ENGLISH
    from babel.messages import mofile, pofile  # Late, so that no command waits for it in English.
    from babel.numbers import get_decimal_symbol, get_group_symbol

    with (FOLDER / f"{code}.po").open("rb") as file:
        mofile.write_mo(compiled := io.BytesIO(), pofile.read_po(file), use_fuzzy=False)
    locale = code.replace("-", "_")
    signs = str.maketrans({".": get_decimal_symbol(locale), ",": get_group_symbol(locale)})
    return Language(code.replace("_", "-"), gettext.GNUTranslations(io.BytesIO(compiled.getvalue())), signs)


@contextlib.contextmanager
def speaking(code: str) -> Iterator[None]:
    """Within the block, this thread words messages and numbers in that language."""
    token = _SPOKEN.set(language(code))
    try:
        yield
    finally:
        _SPOKEN.reset(token)


class _Filler(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        return spoken().number(text) if isinstance(value, numbers.Real) else text


def tr(message: str, /, **fields: object) -> str:
    """The message in the language spoken, filled in as by `str.format`. Numbers get that language's signs."""
    return _Filler().format(spoken().catalogue.gettext(message), **fields)


def tr_n(singular: str, plural: str, n: int, /, **fields: object) -> str:
    """As `tr`, in the form that goes with the count. The message has the count as its field `n`."""
    return _Filler().format(spoken().catalogue.ngettext(singular, plural, n), n=n, **fields)


def counted(n: int, singular: str, plural: str = "") -> str:
    """`1 game` or `1,200 games`, for messages that are always in English."""
    return f"{n:,} {_ENGLISH.catalogue.ngettext(singular, plural or singular + 's', n)}"


def later(message: str) -> str:
    """Marks a constant, which goes through `tr` where it is used."""
    return message


def sentences(*parts: str | None) -> str:
    """One paragraph of those that are not empty."""
    return " ".join(filter(None, parts))


@dataclass(frozen=True)
class Phrase:
    """Words in a table's cell. People see `shown`, and the CSV file has `english` in every language."""

    english: str
    shown: str


def phrase(word: Callable[..., str], *arguments: Any) -> Phrase:
    with speaking(ENGLISH):
        english = word(*arguments)
    return Phrase(english, word(*arguments))
