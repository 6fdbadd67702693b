"""Turn an experiment into jobs. They follow from the config and its seed alone."""

import bisect
import itertools
import sys
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from harness.books import Position
from harness.config import Experiment
from harness.config.sections import MAX_GAMES
from harness.config.tablebases import ADJUDICATING, JUDGING
from harness.matches.openings import Batch, opening_count, opening_sequence
from harness.matches.referee import Rules
from harness.matches.sampling import sample_sightings, sample_suite
from harness.matches.stages import Fixture, Schedule, Stage
from harness.players.entrant import Entrant
from harness.running.jobs import GameJob, JudgeJob, PositionJob
from harness.seeds import Stream, derive
from harness.store import layout
from harness.store.manifest import Manifest
from harness.store.records import GameRecord, Judgements, Search, Sighting
from harness.store.source import Source


def openings(
    experiment: Experiment, played: Iterable[GameRecord] = (), batches: list[Batch] | None = None
) -> Iterator[Position]:
    known = {game.game_id - 1: game.opening_fen for game in played if game.white == game.black}
    return opening_sequence(experiment.opening_source, experiment.seed, known, batches)


def opening_supply(experiment: Experiment) -> int | None:
    return opening_count(experiment.opening_source) if experiment.matches else None


def schedule_of(stages: list[Manifest]) -> Schedule:
    """From the stages as a manifest has them."""
    configs = [stage["config"] for stage in stages]
    planned = [
        Stage(
            [own["entrant"] for own in c["entrants"]],
            c["matches"]["games"] or MAX_GAMES // len(c["entrants"]),
            [own["games"] for own in c["entrants"]],
        )
        for c in configs
        if c["matches"]
    ]
    return Schedule((configs[-1]["matches"] or {}).get("pairing", ""), planned, configs[-1]["seed"])


def with_openings(
    experiment: Experiment, fixtures: Iterable[Fixture], played: Collection[GameRecord], batches: list[Batch]
) -> Iterator[tuple[Fixture, Position]]:
    drawn = sys.maxsize
    for fixture in fixtures:
        if fixture.opening < drawn:  # At the start, and where a stage's new pairings begin at the first opening.
            supply, drawn = openings(experiment, played, batches), -1
        if fixture.opening > drawn:
            if not (found := next(itertools.islice(supply, fixture.opening - drawn - 1, None), None)):
                return
            opening, drawn = found, fixture.opening
        yield fixture, opening


def game_jobs(
    experiment: Experiment,
    schedule: Schedule,
    played: Mapping[int, GameRecord],
    added: layout.Added,
    batches: list[Batch],
) -> Iterator[GameJob]:
    matches = experiment.matches
    assert matches
    draw, resign = matches.adjudication.draw, matches.adjudication.resign
    rules = Rules(
        matches.max_plies,
        (draw.after_ply, draw.plies, draw.score) if draw else None,
        (resign.plies, resign.score) if resign else None,
        experiment.tablebases.get(ADJUDICATING),
    )
    fixtures = (fixture for fixture in schedule if fixture.game_id not in played)
    named = {entrant.name: entrant for entrant in experiment.entrants}
    for (game_id, pair_id, white, black, _), opening in with_openings(experiment, fixtures, played.values(), batches):
        seed = derive(experiment.seed, "game", game_id)
        yield GameJob(experiment.name, game_id, pair_id, named[white], named[black], opening, rules, seed, added)


def choose_positions(
    experiment: Experiment, folder: Path, stages: Sequence[Manifest] = (), searched: Iterable[Search] = ()
) -> list[Position]:
    """A sample from matches keeps what is `searched` already, even if a repair has changed the games since."""
    count, seed = experiment.position_count, experiment.seed
    if experiment.suite is not None:
        return sample_suite(experiment.suite, count, seed)
    chosen = {own.position_id: Position(own.fen, own.position_id, pair_id=own.pair_id) for own in searched}
    if len(chosen) < count:
        keys = {position.key for position in chosen.values()}
        sizes = [(stage["planned_positions"], _last_game(stage, folder)) for stage in stages] or [(count, MAX_GAMES)]
        for position in _sample_matches(folder, sizes, seed):
            if len(chosen) < count and position.key not in keys:
                chosen.setdefault(position.name, position)
    return [replace(position, chess960=experiment.chess960) for position in chosen.values()]


def _last_game(stage: Manifest, folder: Path) -> int:
    if not (wanted := (stage["config"]["matches"] or {}).get("moves")):
        return int(stage["planned_games"])
    games = sorted(Source(folder / layout.GAMES).records(GameRecord))
    return 1 + bisect.bisect_left(list(itertools.accumulate(game.plies for game in games)), wanted)


def own_positions(experiment: Experiment, folder: Path, count: int) -> list[Position]:
    """A few from the run's games or, without any, from its test positions."""
    played = _sample_matches(folder, [(count, MAX_GAMES)], experiment.seed) if experiment.matches else []
    return played or choose_positions(experiment, folder)[:count]


def _sample_matches(folder: Path, sizes: list[tuple[int, int]], seed: int) -> list[Position]:
    """Each stage fills the sample up to its size, from the games up to its last."""
    moves, sample = Source(folder / layout.MOVES), list[tuple[int, int, str]]()
    for count, last_game in sizes:
        if len(sample) < count:
            sightings = (seen for seen in moves.records(Sighting) if seen.game_id <= last_game)
            sample += sample_sightings(sightings, count - len(sample), seed, taken=sample)
    pairs = {game.game_id: game.pair_id for game in Source(folder / layout.GAMES).records(GameRecord)}
    return [Position(fen, f"g{game_id}-p{ply}", pair_id=pairs[game_id]) for game_id, ply, fen in sample]


def position_job(
    experiment: Experiment, position: Position, searched: Container[tuple[str, str]], added: layout.Added
) -> PositionJob:
    """The entrants come shuffled, so that none always finds the caches warm from another's search."""
    entrants, seed = experiment.entrants, experiment.seed
    order = (entrants[at] for at in Stream(seed, "order", position.name).permutation(len(entrants)))
    missing = [entrant for entrant in order if (position.name, entrant.name) not in searched]
    judge = experiment.tablebases.get(JUDGING)
    return PositionJob(position, missing, derive(seed, "position", position.name), added, judge)


def judge_jobs(judge: Entrant, searches: Iterable[Search], judged: Judgements) -> tuple[list[JudgeJob], int]:
    """A job for each position with a chosen move that is not yet judged, and the number of positions in all."""
    names, chosen = dict[str, str](), defaultdict[str, set[str]](set)
    for name, _, fen, _, move, _ in searches:
        if move:
            names.setdefault(fen, name)
            chosen[fen].add(move)
    earlier = {own.fen: own for own in judged.values()}
    missing = {fen: sorted(move for move in moves if (fen, move) not in judged) for fen, moves in chosen.items()}
    positions = (Position(fen, names[fen], chess960=judge.chess960) for fen, own in missing.items() if own)
    return [JudgeJob(judge, own, missing[own.fen], earlier.get(own.fen)) for own in positions], len(chosen)
