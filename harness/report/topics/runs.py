"""The runs of a comparison: what they share, and what makes them unlike."""

import pandas as pd

from harness.files.paths import without_folders
from harness.languages import later, sentences, tr, tr_n
from harness.report.analysis import run_differences
from harness.report.analysis.comparisons import is_timed
from harness.report.analysis.joint_study import JointStudy
from harness.report.analysis.pooled_runs import NEAR_FIFTY_MOVES, Member, Pool
from harness.report.exhibits.numbers import count
from harness.report.exhibits.page import Advised
from harness.report.exhibits.table import Column, Table
from harness.report.exhibits.topic import Scope, Tables, Topic, always
from harness.report.exhibits.wording import listed


def runs(study: JointStudy) -> Table:
    pool = study.run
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
        reading = sentences(
            tr_n("{n:,} test position is shared.", "{n:,} test positions are shared.", len(pool.shared)),
            tr_n("{n:,} other is left out.", "{n:,} others are left out.", others) if others else None,
        )
    note = tr(
        "A position is shared if every run that has test positions searched it, whatever its id and move number. Its "
        "halfmove clock counts from {n} on. A position that a run repeats counts once.",
        n=NEAR_FIFTY_MOVES,
    )
    if run_differences.may_share_a_machine(pool):
        note = sentences(note, tr("The runs name their machines in different ways, so two numbers may be one machine."))
    return Table("runs", tr("The runs"), reading, data, columns, note)


def warnings(study: JointStudy) -> list[str]:
    pool = study.run
    found = _unshared(pool)
    if 0 < len(shuffled := [member.label for member in pool.members if member.chess960]) < len(pool.members):
        mixed = tr(
            "The game is Chess960 in {runs}, and standard chess in the rest. A difference between the two may come "
            "from the game, and a test position of one is never shared with the other.",
            runs=listed(shuffled),
        )
        found.insert(0, mixed)
    if run_differences.on_different_machines(pool):
        where = "; ".join(
            tr("{run} on machine {machine}", run=m.label, machine=own)
            for m in pool.members
            if (own := _machines(pool, m))
        )
        advice = tr("Compare node counts, not times.")
        if any(map(is_timed, study.entrants)):
            advice = tr("Do not compare times, or the nodes and moves of entrants that have a limit in time.")
        found.append(Advised(tr("Times come from different machines: {where}.", where=where), advice))
    if parts := run_differences.changed_searches(pool):
        found.append(
            tr(
                "The fingerprints of {runs} differ in: {parts}. The search or an evaluation changed between them, so a "
                "saving may not be the work of an entrant's options.",
                runs=listed(list(dict.fromkeys(label for own in parts.values() for label in own))),
                parts=listed(list(map(without_folders, parts))),
            )
        )
    for name, having in run_differences.changed_files(pool).items():
        found.append(tr("The file {name} differs between {runs}.", name=without_folders(name), runs=listed(having)))
    if unlike := run_differences.unlike_namesakes(pool):
        pairs = [f"{listed(list(comparison.names))} ({', '.join(keys)})" for comparison, keys in unlike]
        found.append(tr("Entrants of one name differ in their settings: {pairs}.", pairs=listed(pairs)))
    return found


def _unshared(pool: Pool) -> list[str]:
    found: list[str] = []
    if not pool.shared:
        fact = tr("The runs share no test position, so nothing is compared like for like.")
        found.append(Advised(fact, tr("Give their configs the same positions: a file, or a list of FENs.")))
    if lacking := [member.label for member in pool.members if not member.keys]:
        found.append(tr("There are no searches of test positions in {runs}.", runs=listed(lacking)))
    if overlap := run_differences.largest_overlap(pool):
        advice = tr_n(
            "{first} and {second} share {n:,} position, more than all the runs do. Compare those two alone to use it.",
            "{first} and {second} share {n:,} positions, more than all the runs do. Compare those two "
            "alone to use them.",
            overlap.positions,
            **overlap._asdict(),
        )
        found.append(Advised("", advice))
    return found


def _machines(pool: Pool, member: Member) -> str:
    """By number, as `host` may hold a computer's name."""
    hosts = list(dict.fromkeys(own.host for each in pool.members for own in run_differences.machines(each)))
    return listed([f"#{hosts.index(host) + 1} ({cpu})" for host, cpu in run_differences.machines(member)])


TOPIC = Topic("runs", later("Runs"), [Tables(runs, Scope.COMPARE_ONLY, in_terminal=always)])
