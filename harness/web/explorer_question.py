"""What the explorer's address asks for. It chooses among the searches that the server offers, and can name no file."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Self
from urllib.parse import urlencode

import chess
from pydantic import BaseModel, ConfigDict, NonNegativeInt, TypeAdapter, ValidationError

from engine import Options
from engine.evaluations.spec import names_file
from engine.options import LIMITS
from harness.traces.settings import EXAMPLE_DEPTH, EXAMPLE_FEN, after_moves, read_board, read_words

Bases = Mapping[str, Options]
"""The searches that the server offers, by name."""
_USUAL_BASE = "Alpha-beta"
_EARLIER = TypeAdapter(dict[NonNegativeInt, NonNegativeInt])


class Question(BaseModel):
    """Each field is a key of the address, and a field of the page's form."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    fen: str = ""
    moves: str = ""
    """That led from `fen` to the root."""
    earlier: str = ""
    """In JSON, the nodes of the game's earlier searches, by the number of moves before each."""
    under: str = ""
    words: str = ""
    """The options that both searches share."""
    base: str = ""
    own: str = ""
    """The options of the first search alone."""
    base2: str = ""
    own2: str = ""

    def completed(self, bases: Bases) -> Self:
        """With all that goes without saying written out. The first search's limit becomes the limit of both."""
        if not bases:
            raise ValueError("this run has no search that can be explored")
        base = self.base or (_USUAL_BASE if _USUAL_BASE in bases else next(iter(bases)))
        words, named = self.words, bases.get(self.base)
        if not _has_limit(words) and not all(_has_limit(own) for _, own in self._sides()):
            limits = [f"{key}={value}" for key in LIMITS if (value := getattr(named, key, None))]
            words = " ".join([*(limits or [f"depth={EXAMPLE_DEPTH}"]), words]).strip()
        labels = {key: _label(name, bases) for key, name in (("base", base), ("base2", self.base2))}
        rest = {"fen": self.fen.strip() or EXAMPLE_FEN, "words": words, "own2": self.own2 if self.base2 else ""}
        return self.model_copy(update=labels | rest)

    def board(self) -> chess.Board:
        return after_moves(read_board(self.fen), self.moves, "after the moves")

    def earlier_nodes(self) -> dict[int, int]:
        try:
            return _EARLIER.validate_json(self.earlier or "{}")
        except ValidationError:
            raise ValueError("this address is damaged; follow the link from the game again") from None

    def searches(self, bases: Bases) -> list[Options]:
        """Of a completed question. Raises `ValueError`."""
        offered, found = menu(bases), []
        for (base, own), place in zip(self._sides(), ("first", "second"), strict=False):
            if base not in offered:
                raise ValueError(f"there is no search named '{base}' here; choose one from the menu")
            try:
                typed = _read(f"{self.words} {own}")
                if _has_limit(own):
                    typed = {key: value for key, value in typed.items() if key not in LIMITS or key in _read(own)}
                start = {key: value for key, value in offered[base].given().items() if key not in LIMITS}
                found.append(Options.parse(start | typed))
            except ValueError as error:
                raise ValueError(f"the {place} search: {error}" if self.base2 else str(error)) from None
        return found

    def _sides(self) -> list[tuple[str, str]]:
        return [(self.base, self.own), *[(self.base2, self.own2)] * bool(self.base2)]


def menu(bases: Bases) -> dict[str, Options]:
    return {_label(name, bases): options for name, options in bases.items()}


def opening(board: chess.Board, shared: list[str], sides: list[list[str]], under: str) -> tuple[str, list[Options]]:
    """The address for the words of a command, and the searches to offer for the files that they name."""
    query, offered = {"fen": board.fen(shredder=board.chess960), "under": under}, []
    for end, own in zip(("", "2"), sides, strict=False):
        files = _files(read_words([*shared, *own]))
        offered += [Options.parse(files)] if files else []
        query[f"base{end}"] = offered[-1].name if files else _USUAL_BASE
        query |= {"words": _without(files, shared), f"own{end}": _without(files, own)}
    return f"explorer?{urlencode(query)}", offered


def _without(files: Mapping[str, Any], words: Sequence[str]) -> str:
    return " ".join("".join(word.split()) for word in words if not read_words([word]).keys() & files.keys())


def _label(name: str, bases: Bases) -> str:
    """The limit is among the words, so a label does not tell one."""
    return bases[name].family if name in bases and name == bases[name].name else name


def _split(words: str) -> list[str]:
    """`depth: 4, killer = on` is understood too."""
    return re.sub(r",(?!\w+(,|\s|$))", " ", re.sub(r"\s*[=:]\s*", "=", words)).split()


def _has_limit(words: str) -> bool:
    return any(word.partition("=")[0] in LIMITS for word in _split(words))


def _files(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that name a file."""
    return {key: own for key, own in options.items() if key == "plugin" or (key == "evaluation" and names_file(own))}


def _read(words: str) -> dict[str, Any]:
    if _files(options := read_words(_split(words))):
        raise ValueError(
            "a page cannot name a file. The menu has the plug-ins of the folder where you started plyground. "
            "Give any other file to the command, as in: tree --set evaluation.network=mine.npz"
        )
    return options
