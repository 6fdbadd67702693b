"""The thesis's record of each match."""

import pandas as pd

from harness.report.analysis.study import Study


def per_game(study: Study) -> pd.DataFrame:
    """A row for each side of each game, White first. A side that reported no count, or made no move, has none."""
    games = study.run.games
    as_white = games.assign(entrant=games["white"], opponent=games["black"], color="white", score=games["white_score"])
    as_black = as_white.assign(entrant=games["black"], opponent=games["white"], color="black")
    sides = pd.concat([as_white, as_black.assign(score=1 - games["white_score"])]).sort_values("game_id", kind="stable")
    moves = study.matches.rows.groupby(["game_id", "entrant"], observed=True)
    costs = pd.DataFrame({"moves": moves.size()})
    for cost in ("nodes", "time_ms"):
        costs = costs.assign(**{f"total_{cost}": moves[cost].sum(min_count=1), f"mean_{cost}": moves[cost].mean()})
    costs = costs.reset_index().astype({"game_id": "int64", "entrant": "str"})
    found = sides[["game_id", "entrant", "opponent", "color", "score"]].merge(costs, how="left")
    return found.fillna({"moves": 0})
