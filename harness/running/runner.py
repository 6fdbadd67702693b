"""Play what a run's folder is missing: config, jobs, games, one writer, files."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from engine import PluginError
from harness.config import Experiment
from harness.config.sections import Matches
from harness.files.paths import Paths
from harness.languages import counted
from harness.players.entrant import Entrant
from harness.players.plugin_trial import compare_backends
from harness.running.executors import Executor, results
from harness.running.jobs import Done, Job
from harness.running.preflight import plugin_users
from harness.running.progress import Progress, say
from harness.running.stopping import Gate, MovesGate, SprtGate
from harness.running.work import choose_positions, game_jobs, judge_jobs, own_positions, position_job, schedule_of
from harness.store import layout
from harness.store.contents import Contents
from harness.store.distrust import distrust, require_trust
from harness.store.drawn_openings import DrawnOpenings
from harness.store.manifest import Manifest, stages_of
from harness.store.records import Search
from harness.store.recovery import fill_losses
from harness.store.row_text import GameRows
from harness.store.source import Source
from harness.store.writer import Writer

_FAILURES_SHOWN = 5
_COMPARED_POSITIONS = 3


class Runner:
    def __init__(
        self,
        experiment: Experiment,
        folder: Path,
        manifest: Manifest,
        contents: Contents,
        executor: Executor,
        quiet: bool,
    ) -> None:
        """The folder is locked, and its files hold `contents` and nothing else."""
        self.folder = folder
        self._experiment, self._executor, self._quiet = experiment, executor, quiet
        self._stages, self._contents = stages_of(manifest), contents
        self._judged, self._failures = dict(contents.judgements), 0

    def play(self) -> None:
        experiment = self._experiment
        require_trust(self.folder)
        with contextlib.closing(Writer(self.folder, judged=bool(experiment.judge))) as writer:
            if missing := writer.missing:
                named = ", ".join(missing) if len(missing) < 4 else f"{missing[0]} and {len(missing) - 1} more"
                say(f"Note: the files keep the columns that this run began with, so they lack {named}.")
            if experiment.matches:
                self._play_matches(experiment.matches, writer)
            if experiment.positions:
                self._search_positions(writer)
            self._compare_backends()
            if experiment.judge:
                self._judge_moves(experiment.judge, writer)
        self._executor.close()
        if experiment.judge and not fill_losses(self.folder, self._judged):
            say(f"Note: {layout.POSITIONS} has no column for loss_cp, but `harness.load` and the report give it.")

    def _play_matches(self, matches: Matches, writer: Writer) -> None:
        experiment, schedule, played = self._experiment, schedule_of(self._stages), self._contents.games
        total, left, _ = schedule.totals()
        gate: Gate | None = None
        if matches.sprt:
            gate = SprtGate(matches.sprt, experiment.entrants[0].name)
        elif matches.moves:
            gate = MovesGate(matches.moves)
        for game in played.values():
            left.subtract({game.white, game.black})
            if gate:
                gate.admit(game, None)
        if matches.sprt and gate and gate.decided and len(self._stages) > 1:
            say(f"Note: the SPRT is decided after {len(played):,} games, so a higher cap adds none.")
        if len(played) == total or (gate and gate.decided):
            return
        unit, finished = "games", len(played)
        if matches.moves:
            unit, total, finished = "moves", matches.moves, sum(game.plies for game in played.values())
            left = Counter(dict.fromkeys(left, (total - finished) // len(left)))
        if played and not self._quiet:
            say(f"Resuming {self.folder}: {finished:,} of {total:,} {unit} are played.")
        with contextlib.closing(Progress(unit, total, finished, left, self._quiet, bool(matches.sprt))) as progress:
            jobs = game_jobs(
                experiment, schedule, played, writer.added, DrawnOpenings(self.folder, self._contents.manifest)
            )
            for done in self._results(jobs, progress.tick):
                assert isinstance(done.rows, GameRows)
                for rows in gate.admit(done.rows.summary, done.rows) if gate else [done.rows]:
                    writer.add_game(rows)
                progress.add(done.seconds, gate.status if gate else "", done.rows.summary.plies if matches.moves else 1)
                if gate and gate.decided:
                    self._executor.cancel()
                    return
        if progress.finished < total:
            reached = f"{progress.finished:,} of {total:,} {unit}"
            say(f"Warning: the different openings ran out at {reached}; for more, start a run with more random_plies.")

    def _search_positions(self, writer: Writer) -> None:
        experiment, searched = self._experiment, self._contents.searches
        positions, entrants = (
            choose_positions(experiment, self.folder, self._stages, searched.values()),
            experiment.entrants,
        )
        if len(positions) < experiment.position_count:
            say(f"Note: the games hold only {counted(len(positions), 'different position')}, which is the sample.")
        unsearched = [p for p in positions if any((p.name, entrant.name) not in searched for entrant in entrants)]
        if not unsearched:
            return

        jobs = (position_job(experiment, position, searched, writer.added) for position in unsearched)
        left = Counter({entrant.name: len(unsearched) for entrant in entrants})
        total = len(positions)
        with contextlib.closing(
            Progress("positions", total, total - len(unsearched), left, self._quiet, False)
        ) as progress:
            for done in self._results(jobs, progress.tick):
                assert isinstance(done.rows, dict)
                writer.add_positions(done.rows)
                progress.add(done.seconds)

    def _compare_backends(self) -> None:
        """After the last timed search. A difference is kept on disk, as a longer run would draw other positions."""
        users = plugin_users(self._experiment)
        fens = [own.fen for own in own_positions(self._experiment, self.folder, _COMPARED_POSITIONS)] if users else []
        for entrant in users:
            try:
                compare_backends(entrant.player, fens)
            except PluginError as error:
                message = (
                    f"{entrant.name} does not play as its Python says, so this run's rows cannot be trusted: {error}; "
                    "start a new run, with that code written another way or with `backend: reference`"
                )
                raise distrust(self.folder, Paths(entrant.folder).hide(message)) from None

    def _judge_moves(self, judge: Entrant, writer: Writer) -> None:
        """It comes after the last timed search, so that it can disturb none."""
        jobs, total = judge_jobs(judge, Source(self.folder / layout.POSITIONS).records(Search), self._judged)
        if not jobs:
            return
        left, failed = Counter({judge.name: len(jobs)}), 0
        with contextlib.closing(Progress("judging", total, total - len(jobs), left, self._quiet, False)) as progress:
            for done in self._results(jobs, progress.tick):
                assert isinstance(done.rows, list)
                writer.add_judgements(done.rows)
                self._judged |= {(own.fen, own.move): own for own in done.rows}
                failed += bool(done.failure)
                progress.add(done.seconds)
        if failed:
            among = counted(total, "position")
            say(f"Warning: the judge failed on {failed:,} of {among}; the same command tries again.")

    def _results(self, jobs: Iterable[Job], tick: Callable[[], None]) -> Iterator[Done]:
        for done in results(self._executor, jobs, tick):
            if done.failure:
                self._failures += 1
                if self._failures <= _FAILURES_SHOWN:
                    more = " The report counts any more." if self._failures == _FAILURES_SHOWN else ""
                    say(f"Warning: {done.failure}.{more}")
            yield done
