"""A set of options: what it implies, what it is called, and which combinations mean something."""

from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any, Self

from engine import values
from engine.errors import CombinationError, OptionError
from engine.evaluations.presets import NO_EVALUATION
from engine.evaluations.spec import with_base
from engine.options.declared import LIMITS, NEEDS_MCTS, OPTIONS, Declared
from engine.options.kinds import Constant, Traits
from engine.options.plugin_file import Plugin

DEFAULT_DEPTH = 4
DEFAULT_MCTS_NODES = 100_000
_MCTS_TAKES = (
    "algorithm", "nodes", "time_ms", "evaluation", "table_mb", "backend", "plugin", "params", "repetition", "sure_mates"
)  # fmt: skip
"""Beside its own options. A GUI always gives `table_mb`, and `backend` has its own error."""
UCB1_EXPLORATION = 1.4
"""Runs under `repetition: second` have it as the `exploration` that goes without saying in a name."""
USUAL_REPETITION = ContextVar("repetition", default=OPTIONS["repetition"].default)
"""A stored run sets it for a Python class that was first played under the other rule, and cannot be edited."""


@dataclass(frozen=True)
class Options(Declared[str]):
    """A valid, fully resolved set of search options. Build one with `Options.parse`."""

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> Self:
        """Read options as a config spells them; `None` means the default. Raises `OptionError`."""
        written = read_options(given)
        read = {"repetition": USUAL_REPETITION.get()} | written
        usual = usual_values(read)
        beside = read | (cls(**read).implied() if usual else {})
        read = {key: value for key, value in usual.items() if _fits(key, value, beside)} | read
        if read.get("algorithm") == "random":
            read = {key: value for key, value in read.items() if not OPTIONS[key].traits().get("setting")}
        elif not any(limit in read for limit in LIMITS):
            read |= {"nodes": DEFAULT_MCTS_NODES} if read.get("algorithm") == "mcts" else {"depth": DEFAULT_DEPTH}
        if read.get("algorithm") == "mcts" and read.get("playout") == "random":
            read.pop("evaluation", None)
        if read.get("params") and "plugin" not in given:
            raise CombinationError("params are a plug-in's", "params", fix="add one, like 'plugin: idea.py'")
        options = cls(**read)
        for error in (*options._faults(), *options._contradictions(written)):
            raise error
        options = replace(options, **options.implied())
        return replace(options, **{key: OPTIONS[key].default for key in options.changed() if options.is_idle(key)})

    @property
    def budgeted(self) -> bool:
        """Whether nodes or time limit the search."""
        return self.nodes is not None or self.time_ms is not None

    @property
    def exact(self) -> bool:
        """Whether it returns minimax's score at its depth and evaluation."""
        return all(traits.get("exact") for traits in self.traits().values())

    @property
    def keeps_move(self) -> bool:
        """Whether it plays the same move however the moves below the root are ordered."""
        return all(traits.get("keeps_move", traits.get("exact")) for traits in self.traits().values())

    @property
    def is_plain(self) -> bool:
        """Whether the plain build can search it."""
        return all(traits.get("plain") for traits in self.traits().values())

    def is_idle(self, key: str) -> bool:
        """Whether this option adjusts another, which is not in use."""
        whole, adjusted = OPTIONS[key].traits().get("part_of", ("", ()))
        return bool(whole) and (getattr(self, whole) not in adjusted if adjusted else whole not in self.changed())

    def changed(self) -> list[str]:
        """The options that differ from their defaults."""
        return [key for key, option in OPTIONS.items() if getattr(self, key) != option.default]

    def traits(self) -> dict[str, Traits]:
        """Of each changed option."""
        return {key: OPTIONS[key].traits(getattr(self, key)) for key in self.changed()}

    def implied(self) -> dict[str, Any]:
        """The values that other options bring with them."""
        if self.algorithm == "mcts":
            return {}
        brought = (item for traits in self.traits().values() for item in traits.get("implies", {}).items())
        return {key: value for key, value in brought if getattr(self, key) in (value, OPTIONS[key].default)}

    def given(self) -> dict[str, Any]:
        """What differs from the defaults, or from what the preset or the algorithm sets."""
        base = {key: option.default for key, option in OPTIONS.items()} | usual_values(vars(self))
        return {key: value for key, value in vars(self).items() if value != base[key] and not self.is_idle(key)}

    def beyond_reference(self) -> list[str]:
        """The changed options that the reference search lacks."""
        return [key for key, traits in self.traits().items() if not traits.get("reference")]

    def as_dict(self) -> dict[str, Any]:
        """Every option as plain data that `parse` reads back."""
        plain = {key: option.plain(getattr(self, key)) for key, option in OPTIONS.items()}
        return plain | ({} if self.preset == "off" else {"evaluation": with_base(plain["evaluation"], "material")})

    def named(self) -> list[str]:
        """The options that a name shows, where nothing implies them."""
        shown = {*(self.given() if self.preset == "off" else self.changed())} - {"repetition"}
        if self.algorithm == "mcts" and self.repetition == "second":
            shown = shown - {"exploration"} if self.exploration == UCB1_EXPLORATION else shown | {"exploration"}
        return [key for key in OPTIONS if key in shown]

    @property
    def family(self) -> str:
        """The name without the limit: `alphabeta+killer`, `modern+no-lmr`."""
        if self.preset == "off":
            return "+".join(filter(None, [self.algorithm, *map(self.tag, self.named())]))
        return "+".join(filter(None, [self.preset, *(self.difference(key) for key in self.given() if key != "preset")]))

    @property
    def name(self) -> str:
        """A short name that tells all options but `repetition`: `alphabeta+killer-d4`."""
        return self.family + limit_suffix(self.depth, self.nodes, self.time_ms)

    def tag(self, key: str) -> str:
        """The word that stands in a family's name for an option that is switched on; empty where it is implied."""
        if key == "algorithm" or key in LIMITS or key in self.implied():
            return ""
        option, value = OPTIONS[key], getattr(self, key)
        return f"no-{option.tag(True)}" if value is False else option.tag(value)

    def difference(self, key: str) -> str:
        """Like `tag`, for an option that departs from the preset, and so may be switched off."""
        option, value = OPTIONS[key], getattr(self, key)
        if key in ("algorithm", "evaluation"):
            return option.word(value)
        if value == option.default and not isinstance(option, Constant):
            has_one_kind = len(option.variants) <= 2
            return f"no-{option.tag(usual_values(vars(self))[key]) if has_one_kind else key}"
        return "" if key in (*LIMITS, "repetition") else option.tag(value)

    def _contradictions(self, written: Mapping[str, object]) -> Iterator[CombinationError]:
        """An option that is written as off, beside one that cannot do without it."""
        implied = self.implied()
        for key, traits in self.traits().items():
            for other in traits.get("implies", ()):
                if other in implied and written.get(other, implied[other]) != implied[other]:
                    who = "a limit in nodes or time" if key in LIMITS else self.algorithm if key == "algorithm" else key
                    yield CombinationError(f"{who} needs '{other}: on'", other, fix=f"remove '{other}: off'")

    def _faults_of_mcts(self) -> Iterator[CombinationError]:
        own = [key for key, traits in self.traits().items() if traits.get("needs") == NEEDS_MCTS]
        if self.depth is not None:
            yield CombinationError("mcts does not search to a depth", "depth", fix="use nodes, time_ms or a clock")
        for key in ["preset"] if self.preset != "off" else self.changed():
            if key not in (*_MCTS_TAKES, *own):
                yield CombinationError(f"{key} is for alpha-beta, and means nothing for mcts", key, fix="remove it")

    def _faults_of_plugin(self, plugin: Plugin) -> Iterator[OptionError]:
        known = dict(plugin.params)
        for name in dict(self.params or ()).keys() - known:
            hint = values.suggest(name, known) if known else "it has no PARAMS"
            yield OptionError(f"params: {plugin} has no parameter '{name}'; {hint}", "params", name)
        if self.algorithm == "mcts" and (plugin.hooks != ("evaluate",) or self.playout == "random"):
            cause = "of a plug-in's functions mcts calls only evaluate, and that not in a random playout"
            yield CombinationError(cause, "plugin", fix="use alphabeta")
        if self.table == "memo" and (plugin.has_memory or {"prune", "reduce"} & set(plugin.hooks)):
            cause = "table: memo stores exact scores, so its plug-in can have no prune, reduce or MEMORY"
            yield CombinationError(cause, "plugin", fix="use table: on")

    def _faults(self) -> Iterator[OptionError]:
        changed, effective = self.traits(), vars(self) | self.implied()
        if self.plugin:
            yield from self._faults_of_plugin(self.plugin)
        if self.evaluation == NO_EVALUATION and not (self.plugin and "evaluate" in self.plugin.hooks):
            fix = f"add `def evaluate(node):` to {self.plugin}" if self.plugin else "add one, like 'plugin: mine.py'"
            yield CombinationError("evaluation: none needs a plug-in that defines evaluate", "evaluation", fix=fix)
        if self.algorithm == "mcts":
            yield from self._faults_of_mcts()
        for key, traits in changed.items():
            if (need := traits.get("needs")) and effective[need.key] != need.value:
                yield CombinationError(need.cause, key, fix=need.fix)
            for other, refused in traits.get("clashes", {}).items():
                if effective[other] in refused:
                    yield CombinationError(
                        f"{key} means nothing with {other}: {effective[other]}", key, fix="remove it"
                    )
        lacking = self.beyond_reference() if self.backend == "reference" else []
        if "algorithm" in lacking:
            cause = f"the reference backend has no {self.algorithm}"
            yield CombinationError(cause, "backend", fix="use backend: compiled")
        for key, traits in changed.items():
            if self.algorithm == "random" and key != "algorithm":
                yield CombinationError(f"{key} means nothing for random, which does not search", key, fix="remove it")
            if self.algorithm == "minimax" and traits.get("needs_cutoffs"):
                cause = f"{key} means nothing for minimax, which never cuts off"
                yield CombinationError(cause, key, fix="use alphabeta")
            if key in lacking:
                yield CombinationError(f"the reference backend has no {key}", key, fix="use backend: compiled")


def usual_values(options: Mapping[str, object]) -> dict[str, Any]:
    """What the preset and the algorithm among these options set."""
    usual = dict[str, object]()
    for traits in (OPTIONS[key].traits(options.get(key)) for key in ("preset", "algorithm")):
        usual |= {**traits.get("sets", {}), **({} if options.get("repetition") == "second" else traits.get("adds", {}))}
    return {key: OPTIONS[key].read(value) for key, value in usual.items()}


def _fits(key: str, value: object, given: Mapping[str, object]) -> bool:
    """A preset's technique gives way to the options beside it: `aspiration` to `mtdf`, or to `deepening: off`."""
    traits, algorithm = OPTIONS[key].traits(value), given.get("algorithm")
    if algorithm == "random" or (traits.get("needs_cutoffs") and algorithm == "minimax"):
        return False
    refused = [*traits.get("clashes", {}).items()]
    refused += [(other, (OPTIONS[other].default,)) for other in traits.get("implies", ())]
    return not any(other in given and given[other] in listed for other, listed in refused)


def read_options(given: Mapping[str, object]) -> dict[str, Any]:
    """Each value in its resolved form. Beside a preset, an evaluation's mapping starts from the preset's."""
    own = {key: value for key, value in given.items() if value is not None or key not in OPTIONS}
    if "evaluation" in own and (usual := usual_values({"preset": read_option("preset", own.get("preset", "off"))})):
        own["evaluation"] = with_base(own["evaluation"], usual["evaluation"].name)
    return {key: read_option(key, value) for key, value in own.items()}


def read_option(key: str, value: object) -> Any:
    """One option's value in its resolved form. Raises `OptionError`."""
    if key not in OPTIONS:
        raise OptionError(f"unknown option '{key}'; {values.suggest(key, OPTIONS)}", key)
    try:
        return OPTIONS[key].read(value)
    except OptionError:
        raise
    except ValueError as error:
        raise OptionError(f"{key}: {error}", key) from None


def limit_suffix(depth: int | None, nodes: int | None, time_ms: int | None) -> str:
    """How a limit reads in a name: `-d4`, `-n20000`, `-t100ms`."""
    limits = {"depth": depth, "nodes": nodes, "time_ms": time_ms}
    return "".join(OPTIONS[key].tag(value) for key, value in limits.items() if value is not None)
