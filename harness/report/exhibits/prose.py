"""The page's running text: its scope, its warnings and its method."""

from harness.players import limits
from harness.report.analysis import caveats, costs
from harness.report.analysis.study import RunStudy, Study
from harness.report.exhibits.ending_tables import failure_count
from harness.report.exhibits.wording import mcts_note

KILLER_NOTE = (
    "At equal depth, killers change the cost of a search and never its move: they only reorder moves below the "
    "root, so the value is the same. Two entrants that differ in killers alone are equally strong, and a gap "
    "between their results comes from their opponents and openings."
)
MEASURES = (
    "Depth is in plies. Nodes are the positions entered by making a move; the root does not count. Times are "
    "wall-clock and cover the search alone. Cost intervals are 95% percentile intervals from 2,000 bootstrap "
    "resamples, widened for small samples, and are left out where there are fewer than three units to resample."
)
NO_COMPARISONS = "No two entrants differ in exactly one option. Name a baseline in the config to get savings."


def scope(study: Study) -> str:
    parts = [f"{len(study.names):,} entrants"]
    if study.run.config["matches"]:
        parts += [f"{len(study.run.games):,} games", f"{len(study.matches):,} moves"]
    if study.run.config["positions"]:
        parts.append(f"{study.run.positions['position_id'].nunique():,} test positions")
    return ", ".join(parts)


def warnings(study: RunStudy) -> list[str]:
    of_all = study_warnings(study)  # First, as reading the moves may find damage in the run.
    return run_warnings(study) + of_all


def run_warnings(study: RunStudy) -> list[str]:
    run = study.run
    found = [f"{text}." for text in run.warnings]
    if games := caveats.missing_games(study):
        found.append(f"The run is unfinished: {games.done:,} of {games.planned:,} games are played.")
    if searches := caveats.missing_searches(study):
        done = f"{searches.done:,} of {searches.planned:,} searches of test positions are done"
        found.append(f"The run is unfinished: {done}.")
    if study.repeated_games:
        found.append(
            f"{study.repeated_games:,} of the {len(run.games):,} games are repeated: they equal an earlier game move "
            "for move, as an opening came again or some entrants play alike. Copies count once in every interval."
        )
    if failures := failure_count(study):
        found.append(f"{failures} The table of failures has the reasons.")
    if len(cpus := costs.cpus_used(study)) > 1:
        found.append(f"Times from different CPUs are pooled ({'; '.join(cpus)}). The table of time by CPU parts them.")
    return found


def study_warnings(study: Study) -> list[str]:
    found = []
    if wait := caveats.longest_wait(study):
        found.append(
            f"Searches of {wait.entrant} spent {wait.share:.0%} of their time waiting for a core, so mean times are "
            "inflated; node counts are not. Cite medians, or use fewer workers or a quieter machine."
        )
    found += limit_warnings(study)
    if uncounted := caveats.uncounted_searches(study):
        counts = [f"{own.planned - own.done:,} of {own.planned:,} by {name}" for name, own in uncounted.items()]
        found.append(
            f"Some searches came with no node count, or with one that cannot be: {_some(counts)}. Their cells are "
            "empty, and means leave them out."
        )
    if len(study.comparisons) < len(study.all_comparisons):
        found.append(
            f"Only {len(study.comparisons)} of {len(study.all_comparisons):,} comparisons are shown; name a baseline."
        )
    return found


def limit_warnings(study: Study) -> list[str]:
    """One for each family and kind of limit, from its first entrant that did not keep to it."""
    families: dict[str, dict[str, caveats.IgnoredLimit]] = {}
    for own in caveats.ignored_limits(study):
        families.setdefault(study.by_name[own.entrant]["family"], {}).setdefault(own.key, own)
    return [
        f"{own.entrant} did not keep to {key}: {_evidence(own)}; {limits.advice(key, ignored)}."
        for ignored in families.values()
        for key, own in ignored.items()
    ]


def _evidence(own: caveats.IgnoredLimit) -> str:
    given, cases = f"given {own.limit:,} {limits.UNITS[own.key]}", f"{own.cases:,} of {own.total:,}"
    if own.breach == caveats.Breach.SILENCE:
        return f"{given}, it timed out in {cases} games and test positions"
    how = "went on to" if own.breach == caveats.Breach.OVERRUN else "stopped at"
    return f"{given}, it {how} a median of {own.median:,.0f} in {cases} searches"


def _some(items: list[str], most: int = 5) -> str:
    return ", ".join(items[:most]) + f" and {len(items) - most:,} more" * (len(items) > most)


def sample_note(study: RunStudy) -> str | None:
    if sample := caveats.short_sample(study):
        return f"Note: the games hold only {sample.done:,} different positions, not the {sample.planned:,} of sample."
    return None


def method(study: RunStudy) -> list[str]:
    return [MEASURES + mcts_note(study), *history(study)]


def history(study: RunStudy) -> list[str]:
    """How the run was made."""
    manifest, matches = study.run.manifest, study.run.config["matches"]
    paragraphs = []
    if matches:
        openings = matches["openings"]
        source = openings["file"] or (
            f"{openings['random_plies']} random plies" if openings["random_plies"] else "the start"
        )
        paragraphs.append(
            f"Pairing was {matches['pairing'].replace('_', ' ')}. Games opened from {source}, were played with "
            f"colours swapped, and were drawn after {matches['max_plies']:,} plies."
        )
    engines: dict[str, list[str]] = {}
    for name, id_name in manifest.get("id_names", {}).items():
        engines.setdefault(id_name, []).append(name)
    if engines:
        named = "; ".join(f"{id_name} ({_some(names)})" for id_name, names in engines.items())
        paragraphs.append(f"The UCI engines gave their names as {named}.")
    versions = ", ".join(f"{name} {version}" for name, version in manifest["versions"].items())
    paragraphs.append(
        f"Seed {study.run.config['seed']}, search signature {manifest['search_signature']}. Started on "
        f"{manifest['created'][:10]} with {manifest['workers']} worker(s) on {manifest['cpu']}, "
        f"{manifest['system']}; {versions}."
    )
    if (extensions := len(manifest.get("stages", [])) - 1) > 0:
        paragraphs.append(f"The run was extended {extensions} time(s).")
    return [*paragraphs, *(f"Note: {note}." for note in manifest["notes"]), *filter(None, [sample_note(study)])]
