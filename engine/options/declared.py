"""Every search option. `kinds.Traits` explains the words.

From a line here follow the config key and its errors, the entrant's name, the UCI option, the column of `entrants.csv`,
the switch in compiled code, the play page's menu and the report's comparisons. A new option goes last, and is off by
default, so that older runs read as having it off.
"""

from dataclasses import dataclass, fields
from typing import Generic, TypeVar

from engine.constants import MAX_DEPTH
from engine.evaluations.presets import NO_EVALUATION, Evaluation
from engine.options.kinds import (
    AlgorithmOption,
    Amount,
    Choice,
    Constant,
    EvaluationOption,
    Graded,
    Limit,
    Need,
    Option,
    Switch,
    Traits,
    Whole,
    option,
)
from engine.options.plugin import Overrides, ParamsOption, PluginOption
from engine.options.plugin_file import Plugin
from engine.options.real import Real

Word = TypeVar("Word")
"""A choice's value: the word itself in Python, and its index in compiled code."""

_NEEDS_MINIMAX = Need("algorithm", "minimax", "table: memo stores exact scores, so it needs minimax", "use table: on")
NEEDS_MCTS = Need("algorithm", "mcts", "exploration, playout and tree_mb are for MCTS only", "use algorithm: mcts")
_CLASSIC: Traits = {"exact": True, "needs_cutoffs": True, "reference": True, "plain": True}
"""Most of the first orderings."""
_SETTING: Traits = {"exact": True, "setting": True, "reference": True, "plain": True}
_ALPHA_BETA = ("Alpha-beta pruning", "Negamax alpha-beta", "Minimax alpha-beta", "\N{GREEK SMALL LETTER ALPHA}β")
_MONTE_CARLO = ("Monte Carlo", "Monte Carlo tree search", "UCT")
_NOT_MEMO = {"table": ("memo",)}
_MODERN = {
    "captures": "see", "table": "deep", "deepening": True, "quiescence": True, "keep": "game", "quiets": "continuation",
    "aspiration": "on", "draws": "tree", "null_move": "on", "lmr": True, "futility": True, "reverse_futility": True,
    "late_move_pruning": True, "see_pruning": True, "evaluation": "tuned",
}  # fmt: skip
_ENDINGS = {"sure_mates": True, "endings": True}
_NEURAL = _MODERN | _ENDINGS | {
    "evaluation": "neural", "correction_history": True, "probcut": True, "prune_checks": True,
    "singular": True, "best_move_time": True,
    "reverse_futility_margin": 36, "futility_base": 41, "futility_margin": 71, "delta_margin": 166,
    "see_quiet_margin": 48, "see_capture_margin": 91, "probcut_margin": 168,
}  # fmt: skip


@dataclass(frozen=True)
class Declared(Generic[Word]):
    algorithm: Word = option(
        AlgorithmOption(
            {
                "minimax": {"reference": True, "menu": "Minimax"},
                "alphabeta": {"reference": True, "menu": "Alpha-beta", "synonyms": _ALPHA_BETA},
                "pvs": {"synonyms": ("NegaScout", "Principal variation search")},
                "mtdf": {"implies": {"table": "on"}},
                "sss": {"implies": {"table": "on"}, "synonyms": ("SSS star", "MT-SSS*")},
                "random": {"exact": False},
                "mcts": {"exact": False, "plain": False, "adds": {"sure_mates": True}, "synonyms": _MONTE_CARLO},
            },
            default="alphabeta",
            exact=True,
            plain=True,
        )
    )
    depth: int | None = option(Limit(MAX_DEPTH, tag="-d{}", exact=True, reference=True, plain=True))
    nodes: int | None = option(Limit(10**15, tag="-n{}", implies={"deepening": True}, plain=True))
    time_ms: int | None = option(Limit(10**9, tag="-t{}ms", implies={"deepening": True}, plain=True))
    killer: Word = option(
        Choice(
            {
                "off": {},
                "weighted": {"tag": "killer", "menu": "Weighted killers"},
                "recent": {"menu": "Recent killers"},
                "shared": {},
                "quiet": {"tag": "qkiller", "plain": False},
            },
            on="weighted",
            **_CLASSIC,
        )
    )
    captures: Word = option(
        Choice({"off": {}, "mvv_lva": {"tag": "mvv"}, "see": {"plain": False}}, on="mvv_lva", **_CLASSIC)
    )
    root_sort: bool = option(Switch(**_CLASSIC | {"tag": "sort"}))
    history: bool = option(Switch(**_CLASSIC | {"keeps_move": False}))
    table: Word = option(
        Choice(
            {
                "off": {},
                "on": {"tag": "tt", "exact": True},
                "memo": {"needs": _NEEDS_MINIMAX},
                "deep": {"plain": False},
            },
            on="on",
            plain=True,
        )
    )
    table_mb: int = option(
        Whole(1, 4096, 16, **_SETTING | {"tag": "{}mb", "part_of": ("table", ("on", "deep")), "uci": "Hash"})
    )
    deepening: bool = option(Switch(tag="id", exact=True, plain=True))
    quiescence: Word | bool = option(
        Graded("full", {"tag": "qsfull", "plain": False}, tag="qs", keeps_move=True, reference=True, plain=True)
    )
    recall: bool = option(Switch(plain=True))
    cutoff: Word = option(Choice({"normal": {}, "strict": {}}, on="strict", **_CLASSIC))
    keep: Word = option(Choice({"move": {}, "game": {"tag": "keep"}}, reference=True, plain=True))
    evaluation: Evaluation = option(EvaluationOption(**_SETTING))
    backend: Word = option(Choice({"compiled": {}, "reference": {"tag": "ref"}}, **_SETTING))
    base_order: Word = option(Choice({"standard": {}, "reversed": {}, "shuffled": {}}, exact=True, reference=True))
    order_seed: int = option(
        Whole(0, 2**31 - 1, 0, tag="seed{}", part_of=("base_order", ("shuffled",)), exact=True, reference=True)
    )
    countermove: bool = option(Switch(tag="counter", exact=True, needs_cutoffs=True, reference=True))
    quiets: Word = option(
        Choice(
            {"off": {}, "butterfly": {}, "continuation": {}},
            on="continuation",
            exact=True,
            keeps_move=False,
            needs_cutoffs=True,
        )
    )
    aspiration: Word | int = option(
        Amount(
            1000,
            tag="asp",
            exact=True,
            keeps_move=False,
            needs_cutoffs=True,
            implies={"deepening": True},
            clashes={"algorithm": ("mtdf", "sss")},
        )
    )
    draws: Word = option(Choice({"root": {}, "tree": {"tag": "draws"}}, on="tree", clashes=_NOT_MEMO))
    null_move: Word | int = option(Amount(MAX_DEPTH, tag="null", needs_cutoffs=True, reference=True))
    lmr: bool = option(Switch(needs_cutoffs=True, reference=True, uci="LMR"))
    futility: bool = option(Switch(needs_cutoffs=True))
    reverse_futility: bool = option(Switch(tag="rfp", needs_cutoffs=True))
    late_move_pruning: bool = option(Switch(tag="lmp", needs_cutoffs=True))
    see_pruning: bool = option(Switch(tag="seeprune", needs_cutoffs=True))
    check_extension: bool = option(Switch(tag="checkext", keeps_move=True, clashes=_NOT_MEMO))
    iir: bool = option(Switch(needs_cutoffs=True, implies={"table": "on"}, uci="IIR"))
    preset: Word = option(
        Choice({"off": {}, "modern": {"sets": _MODERN, "adds": _ENDINGS}, "neural": {"sets": _NEURAL}})
    )
    exploration: float = option(Real(0, 100, 0.15, tag="c{}", needs=NEEDS_MCTS))
    playout: Word = option(Choice({"evaluation": {}, "random": {"tag": "playouts"}}, needs=NEEDS_MCTS))
    tree_mb: int = option(Whole(1, 16384, 128, tag="tree{}mb", needs=NEEDS_MCTS))
    plugin: Plugin | None = option(PluginOption(reference=True, plain=True))
    params: Overrides | None = option(ParamsOption(part_of=("plugin", ()), exact=True, reference=True, plain=True))
    repetition: Word = option(Choice({"third": {}, "second": {}}, **_SETTING))
    node_limit: Word = option(Choice({"hard": {}, "soft": {}}, part_of=("nodes", ()), plain=True))
    history_bonus: int = option(Constant("quiets", 1, 4000, 200))
    history_bonus_max: int = option(Constant("quiets", 1, 16000, 1800))
    null_move_depth: int = option(Constant("null_move", 1, MAX_DEPTH, 2))
    null_move_base: int = option(Constant("null_move", 1, MAX_DEPTH, 3, only=("on",)))
    null_move_divisor: int = option(Constant("null_move", 1, 64, 4, only=("on",)))
    null_move_verify_pieces: int = option(Constant("null_move", 0, 15, 2))
    null_move_verify_depth: int = option(Constant("null_move", 1, 64, 10))
    lmr_depth: int = option(Constant("lmr", 3, MAX_DEPTH, 3))
    lmr_move: int = option(Constant("lmr", 2, 64, 3))
    lmr_base: int = option(Constant("lmr", 0, 100_000, 17_000))
    lmr_divisor: int = option(Constant("lmr", 1000, 100_000, 22_000))
    lmr_history: int = option(Constant("lmr", 256, 100_000, 8192))
    futility_depth: int = option(Constant("futility", 0, MAX_DEPTH, 4))
    futility_base: int = option(Constant("futility", 0, 2000, 60))
    futility_margin: int = option(Constant("futility", 0, 2000, 90))
    delta_margin: int = option(Constant("futility", 0, 2000, 200))
    reverse_futility_depth: int = option(Constant("reverse_futility", 1, MAX_DEPTH, 4))
    reverse_futility_margin: int = option(Constant("reverse_futility", 0, 2000, 75))
    late_move_depth: int = option(Constant("late_move_pruning", 1, MAX_DEPTH, 7))
    late_move_base: int = option(Constant("late_move_pruning", 0, 100, 3))
    see_depth: int = option(Constant("see_pruning", 0, MAX_DEPTH, 7))
    see_quiet_margin: int = option(Constant("see_pruning", 0, 2000, 50))
    see_capture_margin: int = option(Constant("see_pruning", 0, 2000, 90))
    iir_depth: int = option(Constant("iir", 2, MAX_DEPTH, 4))
    sure_mates: bool = option(Switch(tag="mates"))
    endings: bool = option(Switch(keeps_move=True, clashes={"evaluation": (NO_EVALUATION,)}))
    singular: bool = option(Switch(needs_cutoffs=True, implies={"table": "on"}))
    correction_history: bool = option(Switch(tag="correction", needs_cutoffs=True))
    capture_history: bool = option(
        Switch(tag="caphist", exact=True, keeps_move=False, needs_cutoffs=True, implies={"captures": "mvv_lva"})
    )
    probcut: bool = option(Switch(needs_cutoffs=True, uci="ProbCut"))
    best_move_time: bool = option(Switch(tag="besttime", exact=True, implies={"deepening": True}))
    prune_principal: bool = option(Switch(tag="prunepv", exact=True, part_of=("algorithm", ("pvs",))))
    prune_checks: bool = option(Switch(tag="prunechecks", exact=True, needs_cutoffs=True))
    singular_depth: int = option(Constant("singular", 3, MAX_DEPTH, 6))
    singular_margin: int = option(Constant("singular", 0, 400, 6))
    singular_double: int = option(Constant("singular", 0, 2000, 25))
    correction_weight: int = option(Constant("correction_history", 0, 512, 32))
    probcut_depth: int = option(Constant("probcut", 4, MAX_DEPTH, 5))
    probcut_margin: int = option(Constant("probcut", 0, 2000, 180))


OPTIONS: dict[str, Option] = {field.name: field.metadata["option"] for field in fields(Declared)}
LIMITS = tuple(key for key, kind in OPTIONS.items() if isinstance(kind, Limit))
for _key, _kind in OPTIONS.items():
    _kind.declare(_key, OPTIONS)


def code_of(key: str, word: str) -> int:
    """The number that compiled code sees for a choice's word."""
    return OPTIONS[key].code(word)
