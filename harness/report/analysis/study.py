"""A run, prepared for analysis: its searches in clusters, its games in pairs, and its comparisons."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, Protocol

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from engine.options import LATER_COUNTERS
from harness.books.position import game_of
from harness.players.imported import IMPORTED
from harness.report.analysis.comparisons import (
    MOST_COMPARISONS,
    Comparison,
    Described,
    find_comparisons,
    find_ladders,
    joins,
)
from harness.report.analysis.elos import Pairing, Rated, pairings_of, rate
from harness.report.analysis.searches import COSTS, Searches, Unit
from harness.store.reader import Run

MOST_RATED = 300
"""Of imported players. The work of rating them grows with the cube of their number."""
_MEASURED = [
    "legal_moves",
    "depth",
    "nodes",
    "cutoffs",
    "first_move_cutoffs",
    "table_hits",
    "table_probes",
    "time_ns",
    "cpu_ns",
    "waited_ns",
    "repeats",
    "memory_bytes",
    *LATER_COUNTERS,
]


class Source(Protocol):
    """What a study reads: a `Run`, or a pool of several."""

    config: Any
    entrant_names: list[str]

    @property
    def games(self) -> pd.DataFrame: ...

    @property
    def positions(self) -> pd.DataFrame: ...

    def read_moves(self, columns: Sequence[str]) -> pd.DataFrame: ...


def linked(count: int, items: Any, shared: Any) -> Any:
    """A cluster for each of `count` items, from links between an item and a thing that it may share with others."""
    size = count + int(shared.max(initial=0)) + 1
    links = coo_array((np.ones(len(items)), (items, count + shared)), shape=(size, size))
    return connected_components(links)[1][:count]


def file_games(positions: pd.DataFrame) -> "pd.Series[float]":
    """For each row, the number of the file's game that `every` took it from, if any."""
    names = positions["position_id"]
    return names.map({name: game_of(name) for name in names.unique()}).astype("float64")


class Study:
    def __init__(
        self, run: Source, comparisons: list[Comparison] | None = None, ladders: list[list[Comparison]] | None = None
    ) -> None:
        """The comparisons and ladders are by default those that the config asks for."""
        self.run = run
        self.entrants: list[Described] = run.config["entrants"]
        self.names = run.entrant_names
        self.by_name = dict(zip(self.names, self.entrants, strict=True))
        self.is_imported = all(own.get("kind") == IMPORTED for own in self.entrants)
        self.is_crowd = self.is_imported and len(self.names) > MOST_RATED
        if self.is_imported:  # Nothing says that one player is a variant of another.
            comparisons = []
        if comparisons is None:
            comparisons = find_comparisons(self.entrants, run.config.get("baseline"))
            builtin = [own for own in self.entrants if own.get("algorithm", "random") != "random"]
            apart = [own for own in comparisons if own.base in builtin and own.variant in builtin]
            comparisons += [own for own in joins(builtin, apart, at_one_limit=True) if not own.shares_a_budget]
        self.all_comparisons, self.comparisons = comparisons, comparisons[:MOST_COMPARISONS]
        self.ladders = find_ladders(self.entrants) if ladders is None else ladders
        self.ratings_against = cache(self._ratings_against)

    def counts_own_nodes(self, name: str) -> bool:
        """An outside player counts by its own rules."""
        kind = self.by_name[name]["kind"]
        return self.run.games["white_nodes"].count() > 0 if kind == IMPORTED else bool(kind != "builtin")

    @cached_property
    def has_costs(self) -> bool:
        """Imported games may have none."""
        return all(own["kind"] != IMPORTED for own in self.entrants) or any(map(self.fairest.has, COSTS))

    @cached_property
    def coarsely_timed(self) -> list[str]:
        """Imported players whose moves were mostly too quick for the clock that timed them."""
        if not (names := [own["entrant"] for own in self.entrants if own["kind"] == IMPORTED]):
            return []
        medians = self.run.read_moves(["entrant", "time_ns"]).groupby("entrant", observed=True)["time_ns"].median()
        return [name for name in names if medians.get(name) == 0]

    @cached_property
    def games_played(self) -> Counter[str]:
        white, black = self.run.games["white"], self.run.games["black"]
        return Counter([*white, *black[black != white]])

    @cached_property
    def sides(self) -> pd.DataFrame:
        """Each game twice, first for White and then for Black, with `entrant`, `opponent`, `color` and `score`."""
        games = self.run.games
        white = games.assign(entrant=games["white"], opponent=games["black"], color="white", score=games["white_score"])
        black = games.assign(entrant=games["black"], opponent=games["white"], color="black", score=1 - white["score"])
        return pd.concat([white, black])

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """One row for each pair of games, by `pair_id`. `first` is the entrant that the config lists first.

        Pairs that have a game in common, move for move, share a `cluster`, whoever played it. A pair that
        its own two entrants have played before is a `repeat`.
        """
        games = self.run.games
        index = {name: at for at, name in enumerate(self.names)}
        white, black = (games[side].map(index).to_numpy(dtype=int) for side in ("white", "black"))
        leads, moves = white < black, pd.factorize(games["moves_hash"])[0]
        sides = pd.DataFrame(
            {
                "first": np.minimum(white, black),
                "second": np.maximum(white, black),
                "points": np.where(leads, games["white_score"], 1 - games["white_score"]),
                "as_white": np.where(leads, moves + 1, 0),
                "as_black": np.where(leads, 0, moves + 1),
            }
        ).groupby(games["pair_id"].to_numpy())
        pairs = sides.agg({"first": "min", "second": "min", "points": "sum", "as_white": "sum", "as_black": "sum"})
        pairs["games"] = sides.size()
        pairs["repeat"] = pairs.duplicated(["first", "second", "as_white", "as_black"])
        pairs["cluster"] = linked(len(pairs), pairs.index.get_indexer(pd.Index(games["pair_id"])), moves)
        return pairs

    @cached_property
    def repeated_games(self) -> int:
        """Games that an earlier pair has played. Equal entrants play one game twice in a pair, which is no news."""
        games = self.run.games
        return int((games["pair_id"] > games.groupby("moves_hash")["pair_id"].transform("min")).sum())

    @cached_property
    def pairings(self) -> dict[tuple[int, int], Pairing]:
        return pairings_of(self.names, self.contests)

    @cached_property
    def contests(self) -> pd.DataFrame:
        """The pairs, but for those of self-play, which say nothing of strength."""
        return self.pairs[self.pairs["first"] != self.pairs["second"]]

    @property
    def has_pairs(self) -> bool:
        return bool((self.pairs["games"] == 2).any())

    @property
    def is_self_play(self) -> bool:
        return self.contests.empty and not self.pairs.empty

    @cached_property
    def references(self) -> list[str]:
        """Whom the config makes the zero of Elo: the baseline if that is one entrant, and a gauntlet's first."""
        config = self.run.config
        family = [own["entrant"] for own in self.entrants if own["family"] == config["baseline"]]
        references = [name for name in self.names if name == config["baseline"] or [name] == family]
        if config["matches"] and config["matches"]["pairing"] == "gauntlet":
            references.append(self.names[0])
        return references

    @cached_property
    def ratings(self) -> list[Rated | None]:
        return self.ratings_against(*self.references)

    def _ratings_against(self, *references: str) -> list[Rated | None]:
        if self.is_crowd:
            return [None] * len(self.names)
        return rate(self.names, self.contests, self.pairings, references)

    @cached_property
    def matches(self) -> Searches:
        """The moves of the games. A cluster is a pair of games, with its repeats."""
        rows = self._moves(["entrant", "ply", "phase", *_MEASURED])
        if self.coarsely_timed:
            rows["time_ns"] = rows["time_ns"].mask(rows["entrant"].isin(self.coarsely_timed))
        games = self.run.games
        clusters = pd.Series(self.pairs["cluster"].reindex(games["pair_id"]).to_numpy(), index=games["game_id"])
        return Searches(rows.assign(cluster=rows["game_id"].map(clusters)), self.names, Unit.MOVES)

    def _moves(self, columns: Sequence[str]) -> pd.DataFrame:
        return self.run.read_moves(columns)

    @cached_property
    def positions(self) -> Searches:
        """The test positions."""
        rows: Any = self.run.positions
        rows = rows if rows["move"].notna().all() else rows[rows["move"].notna()]
        rows = rows.astype(dict.fromkeys([*_MEASURED, "score", "loss_cp"], "float64"))
        return Searches(rows.assign(cluster=self.clusters_of(rows)), self.names, Unit.POSITIONS)

    def clusters_of(self, positions: pd.DataFrame) -> Any:
        """A cluster is the pair of games that they were sampled from, or their game of a file, or else one FEN."""
        pair_ids, games = positions["pair_id"], file_games(positions)
        if pair_ids.notna().any():
            return pd.factorize(pair_ids.map(self.pairs["cluster"]))[0]
        return pd.factorize(games if games.notna().all() else positions["fen"])[0]

    @property
    def primary(self) -> Searches:
        """The matches, or the test positions if the config has no matches."""
        return self.matches if self.run.config["matches"] else self.positions

    @property
    def fairest(self) -> Searches:
        """The same positions for all, where the run has them."""
        return self.positions or self.matches


class RunStudy(Study):
    """Of one run, so it has a manifest and a plan."""

    run: Run

    def _moves(self, columns: Sequence[str]) -> pd.DataFrame:
        return self.run.packed_moves(columns)

    @property
    def plugins(self) -> dict[str, Any]:
        return dict(self.run.manifest.get("plugins", {}))


@lru_cache(maxsize=1)
def study_of(run: Run) -> RunStudy:
    """The last one is kept, so that several plots of a run read its files once."""
    return RunStudy(run)
