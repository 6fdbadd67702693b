"""The Elo of each technique that a run varies: `python effects.py results/techniques`."""

import sys

import harness
from engine.options import OPTIONS
from harness.stats.pentanomial import elo

SWITCHES = (
    "singular", "probcut", "correction_history", "capture_history", "check_extension", "prune_checks", "best_move_time"
)  # fmt: skip


def main(folder: str) -> None:
    run = harness.load(folder)
    entrants, games = run.entrants.set_index("entrant"), run.games
    pvs, everywhere = entrants["algorithm"] == "pvs", entrants["prune_principal"]
    sides = {key: (entrants[key], ~entrants[key]) for key in SWITCHES}
    sides |= {"pvs": (pvs & ~everywhere, ~pvs), "pvs, prune_principal": (everywhere, ~pvs)}
    fitted = entrants["futility_margin"] != OPTIONS["futility_margin"].default
    sides["fitted margins"] = fitted, ~fitted
    extended, pruned = entrants["check_extension"], entrants["prune_checks"]
    for words, among in (("with", pruned), ("without", ~pruned)) if pruned.nunique() > 1 else ():
        sides[f"check_extension, {words} prune_checks"] = among & extended, among & ~extended
    for name, (has, lacks) in sides.items():
        as_white = games["white"].map(has) & games["black"].map(lacks)
        as_black = games["black"].map(has) & games["white"].map(lacks)
        points = games["white_score"].where(as_white, 1 - games["white_score"])[as_white | as_black]
        pairs = points.groupby(games["pair_id"]).sum(min_count=2).dropna()
        if len(pairs):
            lead = elo([int((pairs == halves / 2).sum()) for halves in range(5)])
            print(f"{name:38}{2 * len(pairs):6,} games  {lead} Elo")


if __name__ == "__main__":
    main(sys.argv[1])
