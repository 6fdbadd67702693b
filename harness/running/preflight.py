"""What to find out before game 1: whether outside players work, and what the user should be warned of."""

import contextlib
import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from engine import Options, PluginError
from harness.config import Experiment
from harness.errors import InputError
from harness.languages import counted
from harness.matches.schedule import SELF_PLAY
from harness.matches.stages import Totals
from harness.players import plugin_trial
from harness.players.entrant import MOVES_A_GAME, Entrant, Trial
from harness.players.evaluation_trial import evaluation_fault, in_centipawns
from harness.players.limits import kinds_of_limit
from harness.players.protocol import Forfeit
from harness.players.python.host import Host
from harness.running.work import opening_supply, schedule_of
from harness.store.manifest import Manifest, is_run, read_manifest, stages_of

_SLOW_S = 3600


class Findings(NamedTuple):
    id_names: dict[str, str]
    """What each UCI engine calls itself, by entrant."""
    warnings: list[str]
    compared: list[str]
    """A line on each plug-in."""


def try_players(experiment: Experiment, *, python: bool) -> Findings:
    """Start each UCI engine and plug-in and, if `python`, make each Python class. Raises `InputError`.

    A player is tried once with each set of options, and once under each kind of limit.
    """
    found, id_names, limits_tried = Findings({}, [], []), dict[str, str | None](), defaultdict[str, set[str]](set)
    with contextlib.closing(Host.open()):  # One process serves all the classes.
        for entrant in experiment.players:
            player, setup = repr(entrant.player), repr((entrant.player, entrant.options))
            limits = [key for key in kinds_of_limit(entrant) if key not in limits_tried[player]]
            if limits or setup not in id_names:
                id_names[setup], warnings = _try(experiment, entrant, python, limits)
                found.warnings.extend(warnings)
                limits_tried[player].update(limits)
            if id_name := id_names[setup]:
                found.id_names[entrant.name] = id_name
    found.compared.extend(_compare_backends(experiment))
    return found


def try_evaluations(experiment: Experiment, folder: Path | None = None) -> list[str]:
    """Raises `InputError` for an `evaluate` that is not the mover's, or warns if the folder's run began with it."""
    users = [own for own in experiment.entrants if isinstance(own.player, Options) and own.player.plugin]
    different: dict[object, Entrant] = {}
    for own in sorted(users, key=lambda own: not in_centipawns(own.player)):
        different.setdefault((own.player.plugin, own.player.params, own.player.evaluation), own)
    warnings = []
    for entrant in different.values():
        plugin = entrant.player.plugin
        if "evaluate" in plugin.hooks and (cause := evaluation_fault(entrant.player)):
            if not (folder and is_run(folder) and plugin.name in read_manifest(folder).get("plugins", {})):
                raise _cannot_start(experiment, entrant, "plugin", f"{plugin}: {cause}")
            warnings.append(f"Warning: {plugin}: {cause}.")
    return warnings


def plugin_users(experiment: Experiment) -> list[Entrant]:
    """For each plug-in and set of params, the compiled entrant that searches deepest."""
    users = [own for own in experiment.entrants if isinstance(own.player, Options) and own.player.plugin]
    found: dict[object, Entrant] = {}
    for own in sorted(users, key=lambda own: -(own.player.depth or math.inf)):
        if own.player.backend == "compiled":
            found.setdefault((own.player.plugin, own.player.params), own)
    return list(found.values())


def _compare_backends(experiment: Experiment) -> Iterator[str]:
    compared = defaultdict[str, list[int]](list)
    for entrant in plugin_users(experiment):
        try:
            nodes = plugin_trial.compare_backends(entrant.player, plugin_trial.POSITIONS)
        except PluginError as error:
            raise _cannot_start(experiment, entrant, "plugin", str(error)) from None
        compared[entrant.player.plugin.name] += nodes
    for name, nodes in compared.items():
        searches = counted(len(nodes), "search", "searches")
        agreement = f"compiled and plain Python agree in {searches}, {sum(nodes):,} nodes"
        yield f"{name}: {agreement if nodes else 'as plain Python it is too slow to compare'}"


def _try(experiment: Experiment, entrant: Entrant, python: bool, limits: list[str]) -> Trial:
    try:
        return entrant.check(run_python=python, limits=limits)
    except PluginError as error:
        raise _cannot_start(experiment, entrant, "plugin", str(error)) from None
    except Forfeit as failure:
        raise _cannot_start(experiment, entrant, failure.key or entrant.kind, failure.detail) from None


def _cannot_start(experiment: Experiment, entrant: Entrant, key: str, cause: str) -> InputError:
    path = (*experiment.entry_paths[entrant.name], *_blamed(entrant, key, cause))
    gap = "\n" if "\n" in cause else " "
    return experiment.document.error(path, f"{entrant.name} cannot start:{gap}{cause}")


def _blamed(entrant: Entrant, blamed: str, cause: str) -> tuple[str, ...]:
    """The keys that lead to the cause. Only the player's own words can tell which of its options it refused."""
    for key in entrant.swept:
        option = key.removeprefix("options.").partition(".")[0]
        named = key != option and re.search(rf"(?<!\w){re.escape(option)}(?!\w)", cause, re.IGNORECASE)
        if named or key == blamed:
            return "sweep", key
    return (blamed,)


def remarks(experiment: Experiment, findings: Findings) -> list[str]:
    """Lines to show before play."""
    warnings = [*findings.warnings, *_warnings(experiment)]
    return [f"Note: {note}." for note in experiment.notes] + [f"Warning: {text}." for text in warnings]


def extension_remarks(experiment: Experiment, manifest: Manifest, totals: Totals) -> list[str]:
    """What an extension's schedule holds that the config alone does not show."""
    found, plan, supply = [], experiment.plan, opening_supply(experiment)
    if plan and plan.pairing == "random":
        names = [entrant.name for entrant in experiment.entrants]
        if beyond := (totals.by_entrant - Counter(dict(zip(names, plan.games_by_entrant, strict=True)))).total():
            found.append(f"Note: to give the new games opponents, others play {counted(beyond, 'game')} beyond theirs.")
        earlier, last = stages_of(manifest)[-2:]
        old = {entrant["entrant"] for entrant in earlier["config"]["entrants"]}
        added = itertools.islice(schedule_of(stages_of(manifest)), earlier["planned_games"], None)
        grown = earlier["planned_games"] < last["planned_games"]
        if grown and earlier["planned_games"] and not any(old & {game.white, game.black} for game in added):
            found.append("Warning: the new entrants meet only each other; raise games too, to rate them with the rest.")
    if plan and supply is not None and plan.openings <= supply < totals.openings:
        found.append(f"Warning: there are {supply:,} different openings for {totals.openings:,} pairs, so some repeat.")
    return found


def _warnings(experiment: Experiment) -> list[str]:
    found = []
    supply, plan = opening_supply(experiment), experiment.plan
    if plan and supply is not None and supply < plan.openings:
        found.append(
            f"{plan.openings:,} pairs of games have only {counted(supply, 'different opening')}, so games may repeat; "
            "repeats add nothing to the statistics"
        )
    if plan and plan.pairing != SELF_PLAY and len(experiment.entrants) == 2 and _play_alike(*experiment.entrants):
        found.append(
            f"{' and '.join(own.name for own in experiment.entrants)} will play alike, so each game is played twice; "
            "to make a dataset, keep one entrant, which then plays itself and repeats no game"
        )
    loads = workloads(experiment).items()
    slow = [(each * searches, each, name) for name, (searches, each) in loads if each * searches > _SLOW_S]
    for total, each, name in sorted(slow, reverse=True)[:3]:
        found.append(
            f"{name} is slow: a rough estimate is {duration(each)} a move and {duration(total)} in all, on one "
            "core; Ctrl-C stops the run at any time"
        )
    return found


def _play_alike(first: Entrant, second: Entrant) -> bool:
    if (
        (first.limit, first.options) != (second.limit, second.options)
        or first.limit.time_ms
        or first.control
        or second.control
    ):
        return False
    one, other = first.player, second.player
    if not isinstance(one, Options) or not isinstance(other, Options):
        return first.kind == "uci" and first.settings() == second.settings()
    if one.keeps_move and other.keeps_move:
        one = replace(one, killer=other.killer, countermove=other.countermove, backend=other.backend)
    return bool(one == other and one.algorithm not in ("random", "mcts"))


def workloads(experiment: Experiment) -> dict[str, tuple[int, float]]:
    """Roughly, by entrant: the number of its searches, and the seconds of each."""
    games = experiment.plan.games_by_entrant if experiment.plan else [0] * len(experiment.entrants)
    moves = [own * MOVES_A_GAME for own in games]
    if (matches := experiment.matches) and matches.pairing == SELF_PLAY:
        moves = [matches.moves // len(moves) if matches.moves else 2 * own for own in moves]
    return {
        entrant.name: (experiment.position_count + own, entrant.seconds_a_move())
        for entrant, own in zip(experiment.entrants, moves, strict=True)
    }


def duration(seconds: float) -> str:
    for unit, size in (("years", 365 * 86_400), ("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * size:
            count = seconds / size
            return f"{count:,.0f} {unit}" if count < 1e6 else f"{count:.0e} {unit}"
    return f"{seconds:.2g} s" if seconds < 10 else f"{seconds:.0f} s"
