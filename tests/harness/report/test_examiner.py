"""The examiner's questions and the record of each game, against plain recomputation from the run's files."""

import statistics

import pytest

import harness
from harness.report.analysis.study import RunStudy
from harness.report.contents import page_of
from tests.harness.report.runs import items_of, run, values
from tests.runs import RELEASE_1, ROOT, rows

MIDDLEGAMES = ROOT / "configs" / "middlegames.epd"


def test_each_side_of_each_game_has_the_totals_and_means_of_its_moves(folder):
    found, moves = rows(folder, "report/per_game.csv"), rows(folder, "moves.csv")
    games = {game["game_id"]: game for game in rows(folder, "games.csv")}
    assert ",".join(found[0]) == (
        "game_id,entrant,opponent,color,score,moves,total_nodes,mean_nodes,total_time_ms,mean_time_ms"
    )
    assert [(int(row["game_id"]), row["color"]) for row in found] == [
        (n, c) for n in range(1, 25) for c in ("white", "black")
    ]
    for row in found:
        game, white = games[row["game_id"]], row["color"] == "white"
        own = [move for move in moves if (move["game_id"], move["color"]) == (row["game_id"], row["color"])]
        assert (row["entrant"], row["opponent"]) == (game["white"], game["black"])[:: 1 if white else -1]
        assert float(row["score"]) == abs(float(game["white_score"]) - (not white))
        assert (int(row["moves"]), row["total_nodes"]) == (len(own), game[f"{row['color']}_nodes"])
        assert float(row["mean_time_ms"]) == pytest.approx(statistics.mean(int(move["time_ns"]) for move in own) / 1e6)


def lead(folder):
    return " ".join(items_of(page_of(RunStudy(harness.load(folder))), "finding"))


def test_the_killers_tries_and_cutoffs_are_those_of_the_rows(folder):
    found = rows(folder, "report/killer_use.csv")[-1]
    tries, won, every = (
        values(folder, "positions.csv", "alphabeta+killer-d3", key)
        for key in ("killer_tries", "killer_cutoffs", "cutoffs")
    )
    first, plain = (values(folder, "positions.csv", "alphabeta-d3", key) for key in ("first_move_cutoffs", "cutoffs"))
    keys = "mean_tries", "success_percent", "share_percent", "base_first_move_percent"
    expected = sum(tries) / 30, 100 * sum(won) / sum(tries), 100 * sum(won) / sum(every), 100 * sum(first) / sum(plain)
    assert [float(found[key]) for key in keys] == pytest.approx(expected)


def test_a_sample_of_the_size_that_the_report_asks_for_has_about_that_margin(tmp_path):
    def precision(sample):
        config = {"entrants": [{"depth": 2, "killer": ["off", "on"]}], "positions": {"file": suite, "sample": sample}}
        page = page_of(RunStudy(run(config, tmp_path / str(sample))))
        return page.tables()["sample_size"].data.iloc[0]

    games = run({"entrants": [{"algorithm": "random"}, {"depth": 1}], "matches": {"games": 60}}, tmp_path / "games")
    suite = tmp_path / "suite.epd"
    suite.write_text("\n".join(games.moves["fen"].drop_duplicates()))
    small = precision(150)
    assert small["nodes_margin"] > 3 and small["sample"] == 150
    assert precision(int(small["nodes_needed"]))["nodes_margin"] == pytest.approx(2, abs=0.4)


def test_the_robustness_study_gives_the_manual_s_finding(tmp_path):
    report = page_of(RunStudy(run("killer-robustness", tmp_path)))
    data = report.tables()["move_order"].data
    standard = data[data["base_order"] == "standard"].set_index("captures")["nodes_saving_percent"]
    assert (len(data), standard.round().to_dict()) == (10, {"off": 61, "mvv_lva": 21})
    assert "killer moves" in report.highlights[0] and "Of 9 more such comparisons" in report.highlights[0]
    assert len(harness.plots.move_order(harness.load(tmp_path)).axes[0].get_yticks()) == 5


@pytest.mark.parametrize(
    ("entrants", "words"),
    [
        (
            [{"depth": 3, "quiescence": ["off", "on"], "captures": "on"}],
            "Their play can differ, and this run does not measure",
        ),
        (
            [{"depth": 2}, {"depth": 2, "captures": "on"}, {"depth": 2, "captures": "on", "history": "on"}],
            "alphabeta+mvv+history and alphabeta differ in several ways",
        ),
        (
            [{"depth": 2, "killer": ["off", "on"]}, {"depth": 3, "killer": ["off", "recent"]}],
            "alphabeta+recent is alphabeta with killer moves (the last two at each ply). They are compared at depth 3",
        ),
        ([{"nodes": 300, "captures": ["off", "on"]}], "The mean depth is "),
    ],
)
def test_the_opening_fits_the_question(tmp_path, entrants, words):
    assert words in lead(run({"entrants": entrants, "positions": {"file": MIDDLEGAMES, "sample": 8}}, tmp_path).folder)


def test_an_unfinished_run_says_so_first():
    assert lead(RELEASE_1 / "study" / "unfinished").startswith("These figures will change")
