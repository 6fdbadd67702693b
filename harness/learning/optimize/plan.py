"""A config for `optimize`, read and checked: its parameters, and the entrant that has any values of them."""

import contextlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine import Options
from engine.options import OPTIONS
from engine.values import squash
from harness.config import Experiment, load_config
from harness.config.document import Document, read_document
from harness.config.entrants import read_entrants
from harness.config.experiment import find_config
from harness.config.optimize import Varied, read_optimize
from harness.config.sections import Openings as Source
from harness.config.sections import read_settings
from harness.config.sweeps import Keys, Setting
from harness.config.unheeded import why_idle
from harness.errors import InputError, RunError
from harness.languages import counted
from harness.learning.optimize.course import pairs_at_once
from harness.learning.optimize.known import declared_options, known_of
from harness.learning.optimize.methods import Values
from harness.learning.optimize.openings import Openings
from harness.learning.optimize.parameters import Parameter, parameter_of
from harness.players.entrant import Entrant
from harness.players.protocol import Forfeit
from harness.players.python.host import Host
from harness.players.uci.options import Option
from harness.running import preflight
from harness.running.identity import Survey
from harness.running.progress import say

START, BEST = "start", "best"
_OPTIONS_BY_UCI_NAME = {squash(option.traits().get("uci", key)): key for key, option in OPTIONS.items()}


class Plan:
    def __init__(self, config: str | Path, out: Path | None = None, *, quiet: bool, python: bool = True) -> None:
        """It tries the player at the start and at both ends of the ranges. Raises `InputError`.

        Without `python`, no Python class is made.
        """
        self.document = document = read_document(find_config(Path(config)))
        self.section = read_optimize(document)
        self.pairs = self.section.games // 2
        self.population = self.section.population or max(round(math.sqrt(self.section.games)), 2)
        self._data = {key: part for key, part in document.data.items() if key != "optimize"}
        self._check_matches()
        self._entry, bare = self._only_entrant()
        self._keys = Keys(document, self._entry, type(bare), "vary")
        self._parts: list[tuple[str, ...]] = []
        self.parameters = self._read_parameters(bare)
        # A weight that starts at its own value is left alone, or its value in the ending would change too.
        starts = zip(self.parameters, self.section.vary, strict=True)
        self.start = self.entry([own.start if "start" in varied.given else None for own, varied in starts])
        self._unchanged = self._read(self.start).player
        ends = {end: self.entry([getattr(own, end) for own in self.parameters]) for end in ("min", "max")}
        self.experiment = load_config(self.match_of({START: self.start, **ends}), quiet=quiet)
        self.id_names = self._try(self.experiment, out or Path("results"), python)
        self.openings = Openings(self.experiment)

    def entry(self, values: Sequence[float | None]) -> dict[str, Any]:
        """The config's entry with these values. `None` leaves a number as it is."""
        point = [Setting(parts, own, ("optimize", "vary")) for parts, own in zip(self._parts, values, strict=True)]
        return self._keys.apply({}, [setting for setting in point if setting.value is not None])

    def entrant(self, values: Values, name: str) -> Entrant:
        start, new = self.experiment.entrants[0], self._read(self.entry(values))
        varied = replace(start, name=name, player=new.player, options=new.options, limit=new.limit, control=new.control)
        return varied.with_files(start.files)

    def require_unchanged(self) -> None:
        """Each `entrant` reads its plug-in, class or evaluation file again. Raises `RunError`."""
        if self._read(self.start).player != self._unchanged:
            raise RunError("a file of the entrant has changed since the tuning began; put it back as it was")

    def match_of(self, entries: Mapping[str, Mapping[str, Any]], **matches: object) -> Document:
        """The config as that of a run between these entries."""
        games, given = self.section.games, self._data.get("matches") or {}
        usual = {"games": given.get("games") or max(games // 4, min(games, 200)), "pairing": "gauntlet"}
        if isinstance(given.get("openings"), str):
            usual["openings"] = Source.expand_shorthand(given["openings"])
        entrants = [{"name": name, **entry} for name, entry in entries.items()]
        parts = {"entrants": entrants, "baseline": START, "matches": given | usual | matches}
        lines = self.document.lines | {("entrants", at): self.document.line(("entrants", 0)) for at in range(3)}
        return replace(self.document, data=self._data | parts, lines=lines)

    def described(self) -> dict[str, Any]:
        """As plain data, with every default filled in."""
        population = self.population if self.section.method == "genetic" else None
        vary = {own.key: own._asdict() for own in self.parameters}
        settings = {"method": self.section.method, "games": self.section.games, "population": population}
        return settings | {"keys": ", ".join(vary), "vary": vary}

    def outline(self) -> str:
        is_spsa, width = self.section.method == "spsa", max(len(own.key) for own in self.parameters)
        method = "SPSA" if is_spsa else f"a genetic algorithm with a population of {self.population:,}"
        lines = [f"{self.experiment.name}: optimize tunes {counted(len(self.parameters), 'number')} by {method}"]
        for own in self.parameters:
            span = f"from {own.start:g}, {'whole' if own.whole else 'real'}, between {own.min:g} and {own.max:g}"
            lines.append(f"  {own.key:{width}}  {span}, c_end {own.c_end:g}" + f", r_end {own.r_end:g}" * is_spsa)
        workers, match = counted(pairs_at_once(self.pairs), "worker"), self.openings.match_games
        return "\n".join([*lines, f"{self.section.games:,} games on up to {workers}, then {match:,} against the start"])

    def _check_matches(self) -> None:
        matches = read_settings(replace(self.document, data=self._data)).matches
        for key in sorted({"pairing", "moves", "sprt"} & (matches.model_fields_set if matches else set())):
            cause = "the final match of optimize has two entrants and a fixed number of games"
            raise self.document.error(("matches", key), f"{cause}; remove {key}, and add it to best.yaml later")

    def _only_entrant(self) -> tuple[dict[str, Any], Entrant]:
        given = self._data.get("entrants")
        (entrant, _), *others = read_entrants(self.document, given, []).values()
        entry: Any = given[0] if isinstance(given, list) else given
        if others or "sweep" in entry:
            raise self.document.error(
                ("entrants",), "optimize tunes one entrant; keep one entry, with no list or sweep"
            )
        return {key: value for key, value in entry.items() if key != "name"}, entrant

    def _read_parameters(self, bare: Entrant) -> list[Parameter]:
        try:
            declared = declared_options(bare)
        except Forfeit as failure:
            raise self.document.error(("entrants", 0), f"{bare.name} cannot start: {failure.detail}") from None
        found = []
        for varied in self.section.vary:
            try:
                found.append(self._read_parameter(varied, bare, declared))
            except ValueError as error:
                raise varied.error(error.cause if isinstance(error, InputError) else str(error)) from None
        return found

    def _read_parameter(self, varied: Varied, bare: Entrant, declared: Mapping[str, Option]) -> Parameter:
        key = _key_of_line(varied.name, bare) if varied.cells else varied.name
        if (parts := self._keys.parts(key, ())) in self._parts:
            raise ValueError("it is varied twice; keep one")
        self._parts.append(parts)

        def described(value: float) -> dict[str, Any]:
            return self._read(self._keys.apply({}, [Setting(parts, value, ())])).describe()

        if (known := known_of(parts, self._entry, bare, declared)).value is None and parts[0] == "evaluation":
            described(1)  # So that a misspelt weight is not taken for one that lacks a start.
        found = parameter_of(key, varied.given, known, self.pairs)
        if described(found.min) == described(found.max):
            raise ValueError(f"varying it changes nothing: {why_idle(key)}")
        return found

    def _read(self, entry: Mapping[str, Any]) -> Entrant:
        ((entrant, _),) = read_entrants(self.document, [entry], []).values()
        return entrant

    @staticmethod
    def _try(experiment: Experiment, out: Path, python: bool) -> dict[str, str]:
        with contextlib.closing(Host.open()) as host:
            survey = Survey(experiment, out, host)
            findings = preflight.try_players(experiment, python=python)
        survey.identify(findings.id_names)
        preflight.try_evaluations(experiment)
        for word, texts in {"Note": experiment.notes, "Warning": findings.warnings}.items():
            for text in dict.fromkeys(texts):
                say(f"{word}: {text}.")
        return findings.id_names


def _key_of_line(name: str, entrant: Entrant) -> str:
    """A parameter line names an option without `options.` or `params.`."""
    if not isinstance(player := entrant.player, Options):
        return f"options.{name.removeprefix('options.')}"
    if player.plugin and name in dict(player.plugin.params):
        return f"params.{name}"
    return _OPTIONS_BY_UCI_NAME.get(squash(name), name)
