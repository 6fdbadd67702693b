"""From an experiment to a folder that is ready for rows. All that can be checked is, before the first write."""

import contextlib
import errno
import functools
import hashlib
import itertools
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import platformdirs

from engine.signature import search_signature
from engine.system.user_folders import writable_folder
from harness.config import Experiment
from harness.config.experiment import ConfigSource
from harness.errors import InputError, RunError
from harness.files.paths import Paths
from harness.files.text import read_text
from harness.languages import ENGLISH
from harness.players.entrant import Entrant
from harness.players.python.host import Host
from harness.running import preflight
from harness.running.executors import Executor
from harness.running.executors.local import LocalPool
from harness.running.identity import Survey
from harness.running.origin import Origin, reading
from harness.running.progress import say
from harness.running.runner import Runner
from harness.running.work import schedule_of, with_openings
from harness.store import layout, machine, recovery
from harness.store.checksums import unit_key
from harness.store.config_changes import changes
from harness.store.contents import Contents
from harness.store.copies import keep_inputs
from harness.store.drawn_openings import DrawnOpenings
from harness.store.folder import claim_folder, default_folder
from harness.store.identity import CLASSES_UNDER_SECOND, file_name, former_names, guarded, renamed, written_files
from harness.store.manifest import Manifest, build_manifest, extended, read_manifest, rebuilt, stages_of, write_manifest
from harness.store.own_config import HEADING, is_unedited, write_config
from harness.store.owner import owning

_OF_THE_PLAYERS = "id_names", "fingerprints", "search_signature"
_OPENINGS_CHECKED = 100


@contextlib.contextmanager
def open_run(
    config: ConfigSource,
    out: Path | None,
    workers: int | None,
    cluster: str | None,
    quiet: bool,
    *,
    extend: bool = False,
    repair: bool = False,
) -> Iterator[Runner]:
    """`config` may be a run's folder. The folder that gets the rows stays locked for the block."""
    with contextlib.ExitStack() as stack:
        experiment, origin = stack.enter_context(reading(config, out, quiet))
        out = origin.target if origin else out
        with contextlib.closing(Host.open()) as host:
            survey = Survey(experiment, out or Path("results"), host)
            findings = preflight.try_players(experiment, python=True)
        survey.identify(findings.id_names)
        for line in preflight.remarks(experiment, findings):
            say(line)
        executor = stack.enter_context(contextlib.closing(_executor(experiment, workers, cluster)))
        # Finding the signature also fills the compiler's cache, before any worker needs it.
        wanted = build_manifest(experiment, search_signature(), executor.workers, findings.id_names)
        folder = out or _own_folder(experiment, wanted, extend, repair)
        for line in preflight.try_evaluations(experiment, origin.folder if origin else folder):
            say(line)
        model = _model(origin, wanted) if origin and origin.is_rebuilt else None
        try:
            with claim_folder(folder, wanted, extend=extend, repair=repair) as growth:
                manifest, contents = _prepare(experiment, folder, wanted, growth, repair, model)
                with owning(folder), _noting_new_files(folder, manifest, survey):
                    yield Runner(experiment, folder, manifest, contents, executor, quiet)
        except OSError as error:
            raise RunError(f"cannot write the run's files: {_cause(error)}") from None


def _model(origin: Origin, wanted: Manifest) -> Manifest | None:
    """The manifest with which a rebuild starts. There is none if the config is now that of another run."""
    found = changes(origin.manifest, wanted, players=origin.is_exact)
    if any(found) and origin.is_exact:
        cause = "; ".join([*found.conflicts, *found.growth][:3])
        fix = f"If you have edited {layout.CONFIG}, delete it to rebuild the run, or run that file for a separate run."
        raise InputError(f"the run cannot be rebuilt as it was: {cause}. {fix}", origin.folder)
    return None if any(found) else rebuilt(guarded(origin.manifest, wanted), wanted, same_files=origin.is_exact)


def _own_folder(experiment: Experiment, wanted: Manifest, extend: bool, repair: bool) -> Path:
    """A new run with no name stays out of the working folder. It is kept all the same, so that the call resumes it."""
    named = experiment.document.file or experiment.document.data.get("name")
    usual = default_folder(wanted, say if named else lambda _: None, extend=extend, repair=repair)
    if named or (usual / layout.MANIFEST).exists():
        return usual
    files = sorted(digest for own in wanted["files"].values() for digest in own.values() if digest)
    identity = [wanted["config"] | {"baseline": None}, files, *map(wanted.get, _OF_THE_PLAYERS)]
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
    return writable_folder(lambda: platformdirs.user_data_dir("plyground"), "runs") / digest[:16]


@contextlib.contextmanager
def _noting_new_files(folder: Path, manifest: Manifest, survey: Survey) -> Iterator[None]:
    """So that a resumed run does not take what a player wrote for a new input."""
    try:
        yield
    finally:
        if created := survey.created():
            files = {
                name: own | dict.fromkeys(map(file_name, created.get(name, ())))
                for name, own in manifest["files"].items()
            }
            write_manifest(folder, manifest | {"files": files})


def _executor(experiment: Experiment, workers: int | None, cluster: str | None) -> Executor:
    most_jobs = max(experiment.plan.games if experiment.plan else 0, experiment.position_count)
    return open_executor(experiment.entrants, workers, cluster, most_jobs)


def open_executor(entrants: list[Entrant], workers: int | None, cluster: str | None, most_jobs: int) -> Executor:
    if cluster:
        from harness.running.executors.cluster import Cluster

        return Cluster(cluster, entrants, say)
    return LocalPool(min(workers or machine.default_workers(), most_jobs))


def _cause(error: OSError) -> str:
    if isinstance(error, PermissionError) and error.filename:
        return f"{error.filename2 or error.filename} is read-only or open in another program, such as Excel; close it"
    return "the disk is full" if error.errno in (errno.ENOSPC, errno.EDQUOT) else str(error)


def _prepare(
    experiment: Experiment, folder: Path, wanted: Manifest, growth: list[str], repair: bool, model: Manifest | None
) -> tuple[Manifest, Contents]:
    stored = read_manifest(folder) if (folder / layout.MANIFEST).exists() else None
    if stored and model and not growth and _sizes(stored) != _sizes(model):
        raise InputError("it holds a run that was extended in other steps; choose another folder with --out", folder)
    manifest = wanted
    if start := stored or model:
        names = former_names(start, wanted)
        wanted = renamed(wanted, names)
        manifest = guarded(start, wanted, grown=bool(growth))
        experiment.change_players(functools.partial(_as_stored, names, manifest))
        wanted["config"]["baseline"] = experiment.baseline
    contents = Contents(folder, manifest)
    contents.intact &= not contents.record.damaged  # The audit finds what a damaged line had recorded.
    if not contents.intact:
        from harness.store.audit import audit  # Late, so that few runs wait for pandas.

        audit(contents, to_record=True)
    _find_strays(contents, manifest, experiment)
    faults = recovery.faults_of(contents) + (contents.torn if repair else [])
    if faults and not repair:
        raise contents.refusal(faults)
    if faults:
        say(f"The files as they were are now in {recovery.back_up(folder)}.")
    elif repair and stored:
        say(f"Note: {folder} needs no repair.")

    manifest = manifest | {"config": manifest["config"] | {"baseline": wanted["config"]["baseline"]}}
    if manifest.get("language", ENGLISH) != experiment.language:
        manifest |= {"language": experiment.language}
    if growth:
        totals = schedule_of([*stages_of(manifest), wanted]).totals()
        manifest = extended(manifest, wanted | {"planned_games": totals.games})
        say(f"Extending {folder}: {', '.join(growth)}.")
        for line in preflight.extension_remarks(experiment, manifest, totals):
            say(line)
    manifest = keep_inputs(experiment, manifest, folder, say)
    _record(experiment, folder, manifest, changed=manifest != stored)
    contents = recovery.mend(contents, manifest, say, backed_up=bool(faults))
    if faults:
        say(f"Kept {contents.summary()}.")
    return manifest, contents


def _sizes(manifest: Manifest) -> list[tuple[int, int]]:
    return [(stage["planned_games"], stage["planned_positions"]) for stage in stages_of(manifest)]


def _record(experiment: Experiment, folder: Path, manifest: Manifest, *, changed: bool) -> None:
    """The manifest and the config. The old config goes first, so that no kill leaves the two at odds."""
    path = folder / layout.CONFIG
    if changed:
        if path.is_file() and is_unedited(read_text(path)):
            path.unlink()
        write_manifest(folder, manifest)
    if not path.exists():
        write_config(folder, manifest)
    elif (text := read_text(path)).startswith(HEADING) and not is_unedited(text):
        if not path.samefile(experiment.document.file or folder):
            say(f"Note: {path} was edited, so it stays as it is; if you delete it, the next run writes it again.")
        elif Paths(path.parent).hide(text) != text:
            write_config(folder, manifest)
            say(f"Note: {path} named a folder on this computer, so it is written again without that.")


def _as_stored(names: dict[str, tuple[str, str]], manifest: Manifest, entrant: Entrant) -> Entrant:
    name, family = names.get(entrant.name, (entrant.name, entrant.family))
    written = written_files(manifest, name)
    if name in manifest.get(CLASSES_UNDER_SECOND, ()):
        entrant = replace(entrant, player=replace(entrant.player, repetition="second"))
    files = tuple(own for own in entrant.files if file_name(own.name) not in written)
    return replace(entrant, name=name, family=family, files=files)


def _find_strays(contents: Contents, manifest: Manifest, experiment: Experiment) -> None:
    """Rows that are not this run's: pasted in from another, or made from a file that is now read differently."""
    strays = dict(contents.games)
    last = max(strays, default=0)
    scheduled = itertools.takewhile(lambda own: own.game_id <= last, schedule_of(stages_of(manifest)))
    # The first openings are always drawn again, which shows the files and the record of a whole other run.
    recorded = itertools.islice(strays.values(), max(contents.sources[layout.GAMES].start.lines - 1, 0))
    trusted = [game for game in recorded if game.game_id > _OPENINGS_CHECKED]
    batches = list(DrawnOpenings(contents.folder, manifest))  # A copy, as nothing may be written yet.
    for fixture, opening in with_openings(
        experiment, (own for own in scheduled if own.game_id in strays), trusted, batches
    ):
        game = strays[fixture.game_id]
        if (game.pair_id, game.white, game.black, game.opening_fen) == (*fixture[1:4], opening.fen):
            del strays[fixture.game_id]
    for game_id in strays:
        why = f"game {game_id} is not the game that this run's schedule has under that id"
        contents.disown(layout.GAMES, unit_key(game_id), why)
    if experiment.suite is not None:
        suite = {(position.name, position.fen) for position in experiment.suite}
        for key in [key for key, own in contents.searches.items() if (own.position_id, own.fen) not in suite]:
            why = f"{key[0]} is not a position that the config gives under that name"
            contents.disown(layout.POSITIONS, unit_key(*key), why)
