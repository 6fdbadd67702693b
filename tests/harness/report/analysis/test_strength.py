"""Results and ratings, and games that repeat."""

import numpy as np
import pytest

from harness.cli import main
from harness.report.analysis.study import study_of
from harness.report.topics import results
from harness.stats.ratings import fit_ratings
from tests.harness.report.runs import run
from tests.runs import rows


def test_results_equal_a_count_of_games_csv(folder):
    games = rows(folder, "games.csv")
    for row in rows(folder, "report/results.csv"):
        wins = [
            g
            for g in games
            if (g["white"], g["white_score"]) == (row["entrant"], "1")
            or (g["black"], g["white_score"]) == (row["entrant"], "0")
        ]
        assert (int(row["wins"]), int(row["games"])) == (len(wins), 12)
    assert sum(int(row["pairs"]) for row in rows(folder, "report/pairings.csv")) == 12


def test_repeated_games_are_counted_and_do_not_narrow_intervals(tmp_path, capsys):
    def tables(games):
        config = {
            "entrants": [{"depth": [1, 3]}],
            "matches": {"games": games, "openings": {"random_plies": 1}, "max_plies": 40},
        }
        study = study_of(loaded := run(config, tmp_path / str(games)))
        return (
            study.repeated_games,
            results.pairings(study).data.drop(columns="games").to_dict(),
            study.ratings,
            study.matches.mean("alphabeta-d3", "nodes"),
            loaded,
        )

    once, thrice = tables(40), tables(120)
    assert (once[0], thrice[0]) == (0, 80)
    assert once[1:3] == thrice[1:3]
    assert np.allclose(once[3], thrice[3])
    main(["report", str(tmp_path / "120")])
    assert "Repeated games: 80 of 120." in capsys.readouterr().out


def test_entrants_that_play_alike_do_not_narrow_the_ratings(tmp_path):
    def gap_and_margin(killers):
        matches = {"pairing": "round_robin", "games": 30, "max_plies": 70}
        study = study_of(
            run({"entrants": [{"depth": [1, 2], "killer": killers}], "matches": matches}, tmp_path / str(len(killers)))
        )
        columns = (study.pairs[key].to_numpy() for key in ("first", "second", "games", "points", "cluster"))
        strong = fit_ratings(len(study.names), *columns, anchors=[0])[-1]
        return study.repeated_games, strong.elo, strong.margin

    alone, copied = gap_and_margin(["off"]), gap_and_margin(["off", "weighted", "recent"])
    assert (alone[0], copied[0]) == (0, 450 - 4 * 15 - 2 * 15)  # all but the first pair of each kind and opening
    assert copied[1] == pytest.approx(alone[1], abs=0.1)
    assert copied[2] >= 0.95 * alone[2]
