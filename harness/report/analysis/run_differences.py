"""What differs between runs besides their rows: machines, searches, files, and the settings behind a name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from harness.report.analysis.comparisons import Comparison, differing
from harness.report.analysis.joint_study import namesakes
from harness.report.analysis.pooled_runs import Member, Pool

_LABEL = re.compile("machine-[0-9a-f]{8}")
_UNKNOWN = "unknown"


class Machine(NamedTuple):
    host: str
    """A label, or in runs of release 1 the computer's name."""
    cpu: str

    def is_known_to_differ(self, other: "Machine") -> bool:
        """A computer's name and a label may stand for one machine."""
        named_alike = bool(_LABEL.fullmatch(self.host)) == bool(_LABEL.fullmatch(other.host))
        facts = zip(self, other, strict=True) if named_alike else [(self.cpu, other.cpu)]
        return any(ours != theirs and _UNKNOWN not in (ours, theirs) for ours, theirs in facts)


def machines(member: Member) -> list[Machine]:
    """Those that measured its rows."""
    run = member.run
    if member.study.is_imported:
        return []
    frames = (rows[["host", "cpu"]].drop_duplicates().fillna(_UNKNOWN) for rows in (run.games, run.positions))
    return sorted({Machine(*row) for frame in frames for row in frame.itertuples(index=False)})


def on_different_machines(pool: Pool) -> bool:
    return any(first.is_known_to_differ(second) for first, second in _pairs_of_machines(pool))


def may_share_a_machine(pool: Pool) -> bool:
    """Whether two of its machines may be one machine under two names."""
    return not all(first.is_known_to_differ(second) for first, second in _pairs_of_machines(pool))


def _pairs_of_machines(pool: Pool) -> Iterator[tuple[Machine, Machine]]:
    return combinations({machine for member in pool.members for machine in machines(member)}, 2)


def changed_searches(pool: Pool) -> dict[str, list[str]]:
    """The runs' labels, by the part on which they disagree. Runs of release 1 have only the signature."""
    return _disagreements(
        pool,
        lambda m: {**m.run.manifest.get("fingerprints", {}), "search signature": m.run.manifest["search_signature"]},
    )


def changed_files(pool: Pool) -> dict[str, list[str]]:
    """The runs' labels, by the name of the player, book or suite whose contents differ."""
    return _disagreements(pool, lambda member: member.run.manifest["inputs"])


def unlike_namesakes(pool: Pool) -> list[tuple[Comparison, list[str]]]:
    """With the settings in which they differ."""
    return [(own, keys) for own in namesakes(pool.members) if (keys := differing(own.base, own.variant))]


class Overlap(NamedTuple):
    positions: int
    first: str
    second: str


def largest_overlap(pool: Pool) -> Overlap | None:
    """The two runs that share the most positions, if that is more than all of them share."""
    overlaps = [Overlap(len(a.keys & b.keys), a.label, b.label) for a, b in combinations(pool.searchers, 2)]
    return max((overlap for overlap in overlaps if overlap.positions > len(pool.shared)), default=None)


def _disagreements(pool: Pool, checksums: Callable[[Member], Mapping[str, str]]) -> dict[str, list[str]]:
    seen: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for member in pool.members:
        for name, checksum in checksums(member).items():
            if checksum:  # Imported games have no search signature.
                seen[name][member.label] = checksum
    return {name: list(own) for name, own in seen.items() if len(set(own.values())) > 1}
