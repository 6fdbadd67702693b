"""The search options: their values, their defaults, and which combinations mean something."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from engine import values
from engine.constants import MAX_DEPTH
from engine.errors import CombinationError, OptionError
from engine.evaluations import evaluation_spec, parse_evaluation
from engine.presets import PRESETS, Evaluation

ALGORITHMS = ("minimax", "alphabeta", "pvs", "mtdf", "sss", "random")
KILLER_SCHEMES = ("off", "weighted", "recent", "shared")
TABLES = ("off", "on", "memo")
LIMITS = ("depth", "nodes", "time_ms")
DEFAULT_DEPTH = 4

READERS: dict[str, Callable[[object], Any]] = {
    "algorithm": lambda v: values.choice(v, ALGORITHMS),
    "depth": lambda v: values.integer(v, 1, MAX_DEPTH),
    "nodes": lambda v: values.integer(v, 1, 10**15),
    "time_ms": lambda v: values.integer(v, 1, 10**9),
    "killer": lambda v: values.choice(v, KILLER_SCHEMES, on="weighted"),
    "captures": lambda v: values.choice(v, ("off", "mvv_lva"), on="mvv_lva"),
    "root_sort": values.switch,
    "history": values.switch,
    "table": lambda v: values.choice(v, TABLES, on="on"),
    "table_mb": lambda v: values.integer(v, 1, 4096),
    "deepening": values.switch,
    "quiescence": values.switch,
    "recall": values.switch,
    "cutoff": lambda v: "strict" if values.choice(v, ("normal", "strict"), on="strict") == "strict" else "normal",
    "keep": lambda v: values.choice(v, ("move", "game")),
    "evaluation": parse_evaluation,
    "backend": lambda v: values.choice(v, ("compiled", "reference")),
}

_NEED_CUTOFFS = ("killer", "captures", "root_sort", "history", "cutoff")
_COMPILED_ONLY = ("nodes", "time_ms", "table", "deepening", "quiescence", "recall")
_IGNORED_BY_RANDOM = (*LIMITS, "evaluation", "backend", "table_mb")
_TAGS = {
    "captures": "mvv",
    "root_sort": "sort",
    "history": "history",
    "deepening": "id",
    "quiescence": "qs",
    "recall": "recall",
    "cutoff": "strict",
    "keep": "keep",
    "backend": "ref",
}


@dataclass(frozen=True)
class Options:
    """A valid, fully resolved set of search options. Build one with `Options.parse`."""

    algorithm: str = "alphabeta"
    depth: int | None = None
    nodes: int | None = None
    time_ms: int | None = None
    killer: str = "off"
    captures: str = "off"
    root_sort: bool = False
    history: bool = False
    table: str = "off"
    table_mb: int = 16
    deepening: bool = False
    quiescence: bool = False
    recall: bool = False
    cutoff: str = "normal"
    keep: str = "move"
    evaluation: Evaluation = PRESETS["standard"]
    backend: str = "compiled"

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> Self:
        """Read options as a config spells them; `None` means the default. Raises `OptionError`."""
        read = {key: read_option(key, value) for key, value in given.items() if value is not None or key not in READERS}
        if read.get("algorithm") == "random":
            read = {key: value for key, value in read.items() if key not in _IGNORED_BY_RANDOM}
        elif not any(limit in read for limit in LIMITS):
            read["depth"] = DEFAULT_DEPTH
        options = cls(**read)
        options._check_combination()
        table = "on" if options.algorithm in ("mtdf", "sss") else options.table
        return replace(
            options,
            table=table,
            table_mb=options.table_mb if table == "on" else cls.table_mb,
            deepening=options.deepening or options.budgeted,
        )

    @property
    def budgeted(self) -> bool:
        """Whether nodes or time limit the search."""
        return self.nodes is not None or self.time_ms is not None

    def changed(self) -> list[str]:
        """The options that differ from their defaults."""
        return [field.name for field in fields(self) if getattr(self, field.name) != field.default]

    def as_dict(self) -> dict[str, Any]:
        """Every option as plain data that `parse` reads back."""
        return {**vars(self), "evaluation": evaluation_spec(self.evaluation)}

    @property
    def family(self) -> str:
        """The name without the limit: `alphabeta+killer`."""
        return "+".join(filter(None, [self.algorithm, *map(self.tag, self.changed())]))

    @property
    def name(self) -> str:
        """A short name that no other set of options has: `alphabeta+killer-d4`."""
        return self.family + limit_suffix(self.depth, self.nodes, self.time_ms)

    def tag(self, key: str) -> str:
        """The word that stands in a name for an option that is switched on; empty where it is implied."""
        if key == "killer":
            return "killer" if self.killer == "weighted" else self.killer
        if key == "table":
            return "" if self.algorithm in ("mtdf", "sss") else {"on": "tt"}.get(self.table, self.table)
        if key == "table_mb":
            return f"{self.table_mb}mb"
        if key == "evaluation":
            return self.evaluation.name
        return "" if key == "deepening" and self.budgeted else _TAGS.get(key, "")

    def _check_combination(self) -> None:
        if self.table == "memo" and self.algorithm != "minimax":
            raise CombinationError("table: memo stores exact scores, so it needs minimax; use table: on", "table")
        if self.backend == "reference" and self.algorithm not in ("minimax", "alphabeta"):
            raise CombinationError(f"the reference backend has no {self.algorithm}; use backend: compiled", "backend")
        for key in self.changed():
            if self.algorithm == "random" and key != "algorithm":
                raise CombinationError(f"{key} means nothing for random, which does not search; remove it", key)
            if self.algorithm == "minimax" and key in _NEED_CUTOFFS:
                raise CombinationError(f"{key} means nothing for minimax, which never cuts off; use alphabeta", key)
            if self.backend == "reference" and key in _COMPILED_ONLY:
                raise CombinationError(f"the reference backend has no {key}; use backend: compiled", key)


def read_option(key: str, value: object) -> Any:
    """One option's value in its resolved form. Raises `OptionError`."""
    if key not in READERS:
        raise OptionError(f"unknown option '{key}'; {values.suggest(key, READERS)}", key)
    try:
        return READERS[key](value)
    except OptionError:
        raise
    except ValueError as error:
        raise OptionError(f"{key}: {error}", key) from None


def limit_suffix(depth: int | None, nodes: int | None, time_ms: int | None) -> str:
    """How a limit reads in a name: `-d4`, `-n20000`, `-t100ms`."""
    parts = ((depth, "-d{}"), (nodes, "-n{}"), (time_ms, "-t{}ms"))
    return "".join(form.format(value) for value, form in parts if value is not None)
