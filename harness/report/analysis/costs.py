"""What each entrant's searches cost: by ply and by CPU."""

from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from harness.report.analysis.searches import Searches
from harness.report.analysis.study import Study

PLY_STEP = 10


class Grades(NamedTuple):
    positions: int
    graded: int
    """The positions that have an answer to check."""
    solved: int | None
    failed: int


@lru_cache(maxsize=1)
def grades(study: Study) -> dict[str, Grades]:
    """By entrant."""
    counts = study.run.positions.groupby("entrant").agg(
        all=("error", "size"), graded=("solved", "count"), solved=("solved", "sum"), failed=("error", "count")
    )
    rows = counts.reindex(study.names, fill_value=0).astype(int).itertuples(name=None)
    return {name: Grades(all, graded, solved if graded else None, failed) for name, all, graded, solved, failed in rows}


def is_graded(study: Study) -> bool:
    return bool(study.run.positions["solved"].notna().any())


def median_nodes_by_ply(searches: Searches, name: str) -> "pd.Series[float]":
    """Over steps of `PLY_STEP` plies, by the middle of each. Steps with few moves are left out."""
    steps = searches.column(name, "nodes").groupby((searches.column(name, "ply") - 1) // PLY_STEP)
    enough = steps.count() >= min(PLY_STEP, steps.count().max())
    medians: pd.Series[float] = steps.median()[enough]
    medians.index = (medians.index + 0.5) * PLY_STEP
    return medians[medians > 0]


def cpus_used(study: Study) -> list[str]:
    return sorted({*study.run.games["cpu"].dropna(), *study.run.positions["cpu"].dropna()})


def by_cpu(study: Study) -> pd.DataFrame:
    """A row for each `entrant`, `cpu` and `source`, with `searches`, `mean_nodes` and `mean_time_ms`."""
    moves = study.matches.rows[["entrant", "game_id", "nodes", "time_ms"]].astype({"nodes": "float64"})
    moves = moves.assign(cpu=moves["game_id"].map(study.run.games.set_index("game_id")["cpu"].astype("category")))
    parts = [
        rows.groupby(["entrant", "cpu"], observed=True)
        .agg(searches=("time_ms", "size"), mean_nodes=("nodes", "mean"), mean_time_ms=("time_ms", "mean"))
        .reset_index()
        .assign(source=source)
        for source, rows in (("matches", moves), ("positions", study.positions.rows))
        if len(rows)
    ]
    return pd.concat(parts, ignore_index=True)
