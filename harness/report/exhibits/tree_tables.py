"""The table of the shape of the search trees."""

from harness.languages import sentences, tr
from harness.report.analysis import trees
from harness.report.analysis.study import Study
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.table import Column, Table
from harness.report.exhibits.wording import by_entrant, entrant_column, extremes, mark_note, source_note

_MOST_COUNTERS = 4


def tree_shape(study: Study) -> Table | None:
    searches = study.fairest
    data = by_entrant(study, lambda name: trees.shape_of(study, name)._asdict())
    if not data["searches"].any():
        return None
    columns = [
        entrant_column(),
        Column("searches", tr("Searches"), count),
        Column("branching_factor", tr("Effective branching"), fixed(2)),
        Column("first_move_cutoff_percent", tr("First-move cut-offs (%)"), fixed(1)),
        Column("table_hit_percent", tr("Table hits (%)"), fixed(1)),
        Column("times_minimal_tree", tr("× minimal tree"), significant),
    ]
    counters = trees.counters_of(study)
    data = data.assign(**{f"mean_{counter}": means for counter, means in counters.items()})
    if fitting := len(counters) <= _MOST_COUNTERS:
        columns += [Column(f"mean_{counter}", counter, significant, tr("Mean per search")) for counter in counters]
    note = tr(
        "Effective branching is the geometric mean of the depth-th root of nodes. Cut-offs "
        "by the first move are a share of all cut-offs, and hits a share of probes. The minimal tree is estimated by "
        "Knuth and Moore's formula for a uniform tree, with the root's number of legal moves as the branching factor; "
        "checks and transpositions can take a real search below 1. Both need a fixed depth."
    )
    more = "" if fitting else tr("The table's CSV file has the means of {n} counters too.", n=len(counters))
    note = sentences(source_note(searches), note, mark_note(study), more)
    reading = extremes(data, "branching_factor", tr("The effective branching factor"), fixed(2))
    if data["branching_factor"].isna().all():
        reading = extremes(
            data, "first_move_cutoff_percent", tr("The percentage of cut-offs by the first move"), fixed(1)
        )
    return Table("tree_shape", tr("Shape of the search trees"), reading, data, columns, note)
