"""What a report over several runs says of them: what they share, and what makes them unlike."""

import pandas as pd

from harness.files.paths import without_folders
from harness.languages import later, sentences, tr
from harness.report.analysis import contrasts
from harness.report.analysis.design import is_timed
from harness.report.analysis.joint import JointStudy
from harness.report.analysis.pool import NEAR_FIFTY_MOVES, Member, Pool
from harness.report.exhibits import prose
from harness.report.exhibits.method import design, history, measures
from harness.report.exhibits.numbers import count
from harness.report.exhibits.table import Column, Table
from harness.report.exhibits.wording import listed

NO_COMPARISONS = later(
    "No two entrants have the same name, or differ in exactly one option. Use --baseline to get savings."
)
TIMES_NOTE = later(
    "Runs are timed at different moments, so a saving in time between two of them includes any change in the "
    "machine's speed or load, which no interval covers. Node counts at a fixed depth have no such error."
)
MATCHES_NOTE = later(
    "Between runs, the means in matches also differ by the opponents and openings of each. Read them as a "
    "description of the games, and cite the like-for-like table for a saving."
)
RESULTS_NOTE = later(
    "Entrants of different runs never met. Each score and rating holds among its own run's opponents, and says "
    "nothing of which run's entrant is stronger. To learn that, put both in one config."
)


def scope(study: JointStudy) -> str:
    pool = study.run
    return tr(
        "{runs} runs, {entrants:,} entrants, {games:,} games, {positions:,} shared test positions",
        runs=len(pool.members),
        entrants=len(study.names),
        games=len(pool.games),
        positions=len(pool.shared),
    )


def runs(pool: Pool) -> Table:
    data = pd.DataFrame(
        {
            "run": member.label,
            "name": member.run.name,
            "started": member.run.manifest["created"][:10],
            "machine": _machines(pool, member),
            "entrants": len(member.entrants),
            "games": len(member.run.games),
            "positions": len(member.keys) + member.repeats,
            "shared": len(member.keys & pool.shared),
            "left_out": len(member.keys - pool.shared),
            "repeats": member.repeats,
        }
        for member in pool.members
    )
    texts = {"run": tr("Run"), "name": tr("Name"), "started": tr("Started"), "machine": tr("Machine")}
    columns = [Column(key, title) for key, title in texts.items()]
    columns += [Column("entrants", tr("Entrants"), count), Column("games", tr("Games"), count)]
    parts = {"positions": tr("All"), "shared": tr("Shared"), "left_out": tr("Left out")}
    parts |= {"repeats": tr("Repeats")} if data["repeats"].any() else {}
    columns += [Column(key, title, count, tr("Test positions")) for key, title in parts.items()]
    reading = tr("The runs share no test position.")
    if pool.shared:
        others = len(frozenset().union(*(member.keys for member in pool.members)) - pool.shared)
        reading = tr(
            "{n:,} test position(s) are shared, and {others:,} other(s) are left out.",
            n=len(pool.shared),
            others=others,
        )
    note = tr(
        "A position is shared if every run that has test positions searched it, whatever its id and move number. Its "
        "halfmove clock counts from {n} on. A position that a run repeats counts once.",
        n=NEAR_FIFTY_MOVES,
    )
    return Table("runs", tr("The runs"), reading, data, columns, note)


def warnings(study: JointStudy) -> list[str]:
    pool = study.run
    found = _unshared(pool)
    if contrasts.on_different_machines(pool):
        where = "; ".join(
            tr("{run} on machine {machine}", run=m.label, machine=own)
            for m in pool.members
            if (own := _machines(pool, m))
        )
        advice = tr("Compare node counts, not times.")
        if any(map(is_timed, study.entrants)):
            advice = tr("Do not compare times, or the nodes and moves of entrants that have a limit in time.")
        found.append(sentences(tr("Times come from different machines: {where}.", where=where), advice))
    if parts := contrasts.changed_searches(pool):
        found.append(
            tr(
                "The fingerprints of {runs} differ in: {parts}. The search or an evaluation changed between them, so a "
                "saving may not be the work of an entrant's options.",
                runs=listed(list(dict.fromkeys(label for own in parts.values() for label in own))),
                parts=listed(list(map(without_folders, parts))),
            )
        )
    for name, having in contrasts.changed_files(pool).items():
        found.append(tr("The file {name} differs between {runs}.", name=without_folders(name), runs=listed(having)))
    if unlike := contrasts.unlike_namesakes(pool):
        pairs = [f"{listed(list(comparison.names))} ({', '.join(keys)})" for comparison, keys in unlike]
        found.append(tr("Entrants of one name differ in their settings: {pairs}.", pairs=listed(pairs)))
    of_all = prose.study_warnings(study)  # First, as reading the moves may find damage in a run.
    return found + [f"{m.label}: {text}" for m in pool.members for text in prose.run_warnings(m.study)] + of_all


def method(study: JointStudy) -> list[str]:
    shared = tr(
        "Each entrant is named RUN/NAME. Tables of test positions hold only the shared ones, and each run grades them "
        "by its own answers. Positions sampled from one pair of games, in any run, are one unit of the intervals, and "
        "so are equal games of different runs."
    )
    own = [f"{member.label}: {sentences(design(member.study), *history(member.study))}" for member in study.run.members]
    return [measures(study), shared, *own]


def _unshared(pool: Pool) -> list[str]:
    found = []
    if not pool.shared:
        found.append(
            tr(
                "The runs share no test position, so nothing is compared like for like. Give their configs the same "
                "positions: a file, or a list of FENs."
            )
        )
    if lacking := [member.label for member in pool.members if not member.keys]:
        found.append(tr("There are no searches of test positions in {runs}.", runs=listed(lacking)))
    if overlap := contrasts.largest_overlap(pool):
        found.append(
            tr(
                "{first} and {second} share {positions:,} position(s), more than all the runs do. Compare those two "
                "alone to use them.",
                **overlap._asdict(),
            )
        )
    return found


def _machines(pool: Pool, member: Member) -> str:
    """By number, as `host` may hold a computer's name."""
    hosts = list(dict.fromkeys(own.host for each in pool.members for own in contrasts.machines(each)))
    return listed([f"#{hosts.index(host) + 1} ({cpu})" for host, cpu in contrasts.machines(member)])
