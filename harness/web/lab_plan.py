"""What a start would play, and what it would warn of. Both come from the code that the run itself uses."""

from collections import Counter
from typing import Any, NamedTuple

from harness.config import Experiment
from harness.files.digests import hash_code
from harness.languages import counted
from harness.players.entrant import MOVES_A_GAME
from harness.running import preflight
from harness.running.work import schedule_of
from harness.store import machine
from harness.store.identity import file_name
from harness.store.manifest import Manifest, stages_of
from harness.web.live import size_of

_START_AND_REPORT_S, _REFEREE_S = 10, 1e-4


class Plan(NamedTuple):
    summary: str
    remarks: list[str]
    plays: bool = True


def first_plan(experiment: Experiment) -> Plan:
    games = experiment.plan.games if experiment.plan else 0
    summary = f"{_sizes(experiment, games, experiment.position_count)}: {_time(experiment, Counter())}."
    return Plan(summary, _remarks(experiment))


def extension_plan(experiment: Experiment, stored: Manifest, state: dict[str, Any]) -> Plan:
    """`state` is the live page's, which counts what is done. Raises `ValueError` if a plug-in has changed."""
    assert experiment.plan
    _require_same_plugins(experiment, stored)
    stages, config, remarks = stages_of(stored), experiment.resolved(), _remarks(experiment)
    before, after = size_of(stored["config"]), size_of(config)
    added: list[Manifest] = [{"config": config}] * (before != after)
    totals = schedule_of(stages + added).totals()
    if totals.games > stored["planned_games"] and added:
        added[0]["planned_games"] = totals.games
        remarks += preflight.extension_remarks(experiment, {"stages": stages + added}, totals)
    positions = experiment.position_count
    if totals.games == stored["planned_games"]:
        if before[0] < after[0]:
            remarks.append("Warning: the higher numbers add no game, as no opponent has games left; raise theirs too.")
        if (held := state["searches"]["planned"] // len(state["entrants"])) < stored["planned_positions"]:
            positions = held
            remarks.append(f"Note: the games hold only {counted(held, 'different position')}.")
    done, spared = {own["name"]: own for own in state["entrants"]}, Counter[str]()
    for entrant, quota in zip(experiment.entrants, experiment.plan.games_by_entrant, strict=True):
        own = done.get(entrant.name, {"matches": {}, "positions": {}})
        played = sum(own["matches"].get(outcome, 0) for outcome in ("wins", "draws", "losses"))
        spared[entrant.name] = (quota + played - totals.by_entrant[entrant.name]) * MOVES_A_GAME
        spared[entrant.name] += own["positions"].get("searches", 0)
    games = totals.games - state["games"]["done"]
    searches = max(positions * len(experiment.entrants) - state["searches"]["done"], 0)
    left = f"{counted(games, 'game')} and {'up to ' * bool(searches)}{counted(searches, 'search', 'searches')}"
    summary = f"{_sizes(experiment, totals.games, positions)} in all. Still to do: {left}"
    return Plan(f"{summary}, in {_time(experiment, spared)}.", remarks, bool(games or searches))


def _require_same_plugins(experiment: Experiment, stored: Manifest) -> None:
    began = {file_name(name): own["source"] for name, own in stored.get("plugins", {}).items()}
    for plugin in experiment.plugins:
        name = file_name(plugin.name)
        if name in began and hash_code(began[name]) != hash_code(plugin.source):
            raise ValueError(f"{name} has changed since this run began; start a new run, or undo the change")


def _remarks(experiment: Experiment) -> list[str]:
    return preflight.remarks(experiment, preflight.Findings({}, [], []))


def _sizes(experiment: Experiment, games: int, positions: int) -> str:
    parts = [counted(len(experiment.entrants), "entrant")]
    if matches := experiment.matches:
        size = counted(matches.moves, "move") if matches.moves else counted(games, "game")
        parts.append("at most " * bool(matches.sprt) + size)
    if positions:
        # The games may hold fewer different positions than the sample asks for.
        parts.append("up to " * (experiment.suite is None) + counted(positions, "test position"))
    return f"{', '.join(parts[:-1])} and {parts[-1]}"


def _time(experiment: Experiment, spared: Counter[str]) -> str:
    """`spared` counts the searches of each entrant's workload that need not be made."""
    loads = preflight.workloads(experiment).items()
    work = sum(max(searches - spared[name], 0) * (each + _REFEREE_S) for name, (searches, each) in loads)
    time = preflight.duration(_START_AND_REPORT_S + work / machine.default_workers())
    return f"roughly {time}" + ", and then the judge's time" * bool(experiment.judge)
