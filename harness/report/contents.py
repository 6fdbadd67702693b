"""What goes into a run's report, and in which order."""

import textwrap
from pathlib import Path

from harness.report import charts, cost_tables, formats, result_tables, saving_tables
from harness.report.design import fixed_depth, limit_of
from harness.report.page import Item, Page, Section, write_page
from harness.report.searches import COSTS
from harness.report.study import Study, study_of
from harness.report.table import Table
from harness.store import layout
from harness.store.reader import Run
from harness.web.replay import replay_section

KILLER_NOTE = (
    "At equal depth, killers change the cost of a search and never its move: they only reorder moves below the "
    "root, so the value is the same. Two entrants that differ in killers alone are equally strong, and a gap "
    "between their results comes from their opponents and openings."
)


def write_report(run: Run, folder: Path | None = None) -> str:
    """Write the report into `folder`, by default the run's `report/`, and return the summary for the terminal."""
    study = study_of(run)
    summary, positions = cost_tables.summary(study), cost_tables.position_costs(study)
    in_matches, like_for_like = saving_tables.match_savings(study), saving_tables.like_for_like(study)
    ladder, results, pairings = saving_tables.ladder(study), result_tables.results(study), result_tables.pairings(study)
    sequential = result_tables.sprt_path(study)
    sprt = result_tables.sprt(study, sequential[0]) if sequential else None
    killers = KILLER_NOTE if _killers_keep_the_move(study) else None
    several_depths = len({fixed_depth(entrant) for entrant in study.entrants} - {None}) > 1
    if several_depths:
        costs = [charts.cost_by_depth(study, cost) for cost in COSTS]
    else:
        costs = [None if ladder else charts.cost_by_entrant(study)]
    savings = [killers, in_matches, like_for_like, charts.saving_by_depth(study), saving_tables.paired_tests(study)]
    if (
        not study.comparisons
        and len({limit_of(entrant) for entrant in study.entrants}) < len(study.names)
        and not results
    ):
        savings.append("No two entrants differ in exactly one option. Name a baseline in the config to get savings.")
    strength: list[Item | None] = [sprt, charts.llr_path(*sequential) if sequential else None]
    strength += [results, charts.strength_by_cost(study), result_tables.crosstable(study), pairings]
    sections = [
        Section("Ablation", [ladder, charts.ladder(study)]),
        Section("Savings", [*savings]),
        Section("Cost", [summary, positions, *costs, cost_tables.time_by_cpu(study)]),
        Section("Trees", [cost_tables.tree_shape(study), cost_tables.cost_by_phase(study), charts.nodes_by_ply(study)]),
        Section("Games", [replay_section(run) if len(run.games) else None]),
        Section("Method", [*_method(study)]),
    ]
    # Where strength is the question, its section leads.
    outcome = Section("Results", [*strength, result_tables.terminations(study), result_tables.failures(study)])
    sections.insert(0 if sprt or not study.comparisons else 4, outcome)
    warnings = _warnings(study, decided=bool(sequential and sequential[0].decision))
    index = write_page(folder or run.folder / layout.REPORT, Page(run.name, _scope(study), sections, warnings))

    main: list[Table | None] = [in_matches or (summary if results else None), ladder or like_for_like]
    graded = positions and (positions.data["graded"].any() or not (ladder or like_for_like))
    main += [positions if graded else None, results, pairings if len(study.names) == 2 else None, sprt]
    blocks = [f"{run.name}: {_scope(study)}", *(formats.text(table) for table in main if table)]
    blocks.append(textwrap.fill(killers or "", 110))
    return "\n\n".join(filter(None, [*blocks, *(f"Warning: {text}" for text in warnings), f"Report: {index}"]))


def _killers_keep_the_move(study: Study) -> bool:
    """Through the history table, or what is kept between moves, killers can reach the root and break a tie."""
    bases = [c.base for c in study.comparisons if c.option == "killer"]
    return bool(bases) and all(
        fixed_depth(b) and not (b["history"] or b["recall"] or b["keep"] == "game") for b in bases
    )


def _scope(study: Study) -> str:
    parts = [f"{len(study.names):,} entrants"]
    if study.run.config["matches"]:
        parts += [f"{len(study.run.games):,} games", f"{len(study.matches):,} moves"]
    if study.run.config["positions"]:
        parts.append(f"{study.run.positions['position_id'].nunique():,} test positions")
    return ", ".join(parts)


def _warnings(study: Study, decided: bool) -> list[str]:
    run = study.run
    found = [f"{text}." for text in run.warnings]
    if len(run.games) < run.manifest["planned_games"] and not decided:
        found.append(
            f"The run is unfinished: {len(run.games):,} of {run.manifest['planned_games']:,} games are played."
        )
    planned = run.manifest["planned_positions"] * len(study.names)
    if len(run.positions) < planned:
        cause = "The run is unfinished" + (
            ", or its games hold too few positions" if run.config["positions"]["from"] else ""
        )
        found.append(f"{cause}: {len(run.positions):,} of {planned:,} searches of test positions are done.")
    if study.repeated_games:
        found.append(
            f"{study.repeated_games:,} of the {len(run.games):,} games are repeated: they equal an earlier game move "
            "for move, as an opening came again or some entrants play alike. Copies count once in every interval."
        )
    if failures := result_tables.failures(study):
        found.append(f"{failures.reading} The table of failures has the reasons.")
    if len(cpus := cost_tables.cpus_used(study)) > 1:
        found.append(f"Times from different CPUs are pooled ({'; '.join(cpus)}). The table of time by CPU parts them.")
    waiting, name = max((s.share_off_cpu(n), n) for s in (study.matches, study.positions) for n in study.names)
    if waiting > 0.25:
        found.append(
            f"Searches of {name} spent {waiting:.0%} of their time waiting for a core, so mean times are inflated; "
            "node counts are not. Cite medians, or use fewer workers or a quieter machine."
        )
    if len(study.comparisons) < len(study.all_comparisons):
        found.append(
            f"Only {len(study.comparisons)} of {len(study.all_comparisons):,} comparisons are shown; name a baseline."
        )
    return found


def _method(study: Study) -> list[str]:
    manifest, matches = study.run.manifest, study.run.config["matches"]
    paragraphs = [
        "Depth is in plies. Nodes are the positions entered by making a move; the root does not count. Times are "
        "wall-clock and cover the search alone. Cost intervals are 95% percentile intervals from 2,000 bootstrap "
        "resamples, widened for small samples, and are left out where there are fewer than three units to resample."
    ]
    if matches:
        openings = matches["openings"]
        source = openings["file"] or (
            f"{openings['random_plies']} random plies" if openings["random_plies"] else "the start"
        )
        paragraphs.append(
            f"Pairing was {matches['pairing'].replace('_', ' ')}. Games opened from {source}, were played with "
            f"colours swapped, and were drawn after {matches['max_plies']:,} plies."
        )
    versions = ", ".join(f"{name} {version}" for name, version in manifest["versions"].items())
    paragraphs.append(
        f"Seed {study.run.config['seed']}, search signature {manifest['search_signature']}. Started on "
        f"{manifest['created'][:10]} with {manifest['workers']} worker(s) on {manifest['cpu']}, "
        f"{manifest['system']}; {versions}."
    )
    return paragraphs + [f"Note: {note}." for note in manifest["notes"]]
