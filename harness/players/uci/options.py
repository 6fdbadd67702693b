"""The options that an engine declares, and the `setoption` commands for an entry's."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from engine import values

# A name may hold any word, `type` too. It ends at the first `type` after which the rest makes sense.
_DECLARATION = re.compile(r"option\s+name\s+(.+?)\s+type\s+(\S+)((?:\s+(?:default|min|max|var)\b.*)?)")
_REASONS = {
    "ponder": "games are played without pondering",
    "uci_chess960": "the key 'chess960' under matches sets it for all the players",
    "uci_variant": "games are of standard chess or Chess960",
}
"""Why an entry cannot change these."""


class Option(NamedTuple):
    name: str
    type: str
    details: str
    """All after the type."""

    def word_after(self, keyword: str) -> str | None:
        found = re.search(rf"\s{keyword}\s+(\S+)", self.details)
        return found[1] if found else None

    def text_of(self, value: Any) -> str | None:
        """As `setoption` has the value; `None` for a button. Raises `ValueError`."""
        match self.type:
            case "button":
                if value is False:
                    raise ValueError("it is a button, which cannot be off; remove it, or it would be pressed")
                return None
            case "check":
                return "true" if values.switch(value) else "false"
            case "spin":
                return str(self._in_range(value))
            case "combo":
                return self._choice(value)
        if isinstance(value, bool):
            raise ValueError(f"it takes text, and would get '{value}'; put its value in quotes")
        text = "" if value is None else str(value)
        if "\n" in text or "\r" in text:
            raise ValueError("its value cannot hold a line break")
        return text

    def _in_range(self, value: Any) -> int:
        try:
            number = values.integer(value, -(2**64), 2**64)
        except ValueError:
            hint = f"; to try each, write sweep: {{options.{self.name}: {value}}}" * isinstance(value, list)
            raise ValueError(f"expected a whole number, got {values.describe(value)}{hint}") from None
        for keyword, sign, side in (("min", -1, "least"), ("max", 1, "most")):
            bound = self.word_after(keyword) or ""
            if re.fullmatch(r"-?\d+", bound) and sign * (number - int(bound)) > 0:
                raise ValueError(f"expected at {side} {bound}, got {number}")
        return number

    def _choice(self, value: Any) -> str:
        choices = [choice.strip() for choice in re.split(r"\svar\s", self.details)[1:]]
        # YAML has made a boolean of a choice named On or Off.
        spellings = {str(value).lower(), *([("off", "on")[value]] if isinstance(value, bool) else [])}
        fitting = [choice for choice in choices if choice.lower() in spellings]
        if not fitting:
            raise ValueError(f"expected one of {', '.join(choices)}, got {values.describe(value)}")
        return str(value) if str(value) in fitting else fitting[0]


def read_option(line: str) -> Option | None:
    found = _DECLARATION.fullmatch(line)
    return Option(*found.groups()) if found else None


def option_commands(declared: Iterable[Option], given: Mapping[str, Any], chess960: bool = False) -> list[str]:
    """The entry's options in its own order, then any default that has to be undone. Raises `ValueError`."""
    known, chosen = {option.name.lower(): option for option in declared}, dict[str, str | None]()
    fixed = {"ponder": "false", "uci_chess960": str(chess960).lower(), "uci_variant": "chess"}
    if chess960 and "uci_chess960" not in known:
        raise ValueError("the engine has no option UCI_Chess960, so it cannot play under 'chess960: on'")
    for name, value in given.items():
        if (option := known.get(key := str(name).lower())) is None:
            hint = values.suggest(name, [own.name for own in known.values()]) if known else "it has none"
            raise ValueError(f"the engine has no option '{name}'; {hint}")
        if key in chosen:
            raise ValueError(f"option {option.name} is given twice, as its name ignores case; keep one")
        try:
            chosen[key] = option.text_of(value)
        except ValueError as error:
            raise ValueError(f"option {name}: {error}") from None
        if key in fixed and chosen[key] != fixed[key]:
            raise ValueError(f"option {name} stays {fixed[key]}: {_REASONS[key]}")
    for key, text in (fixed | {"uci_analysemode": "false"}).items():
        if key in known and known[key].word_after("default") != text:
            chosen.setdefault(key, text)
    return [f"setoption name {known[key].name}" + f" value {text}" * (text is not None) for key, text in chosen.items()]
