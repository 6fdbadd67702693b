"""One set of games has one Elo in every table: the one that their score gives."""

import itertools
import math
import random
from types import SimpleNamespace

import pandas as pd
import pytest

import harness
from harness import plots
from harness.report.analysis.joint_study import JointStudy
from harness.report.analysis.pooled_runs import Pool
from harness.report.analysis.study import RunStudy, Study
from harness.report.topics import results
from harness.report.topics.sweeps import exhibits_of
from tests.harness.report.runs import run
from tests.runs import rows

DESIGNS = {
    "two alone": ["ab"],
    "a star": ["ab", "ac", "ad", "ae"],
    "a chain": ["ab", "bc", "cd"],
    "two round robins and a link": ["ab", "bc", "ac", "ad", "de", "ef", "df"],
}
LINKS = DESIGNS | {"two round robins and a link": ["ad"]}


def lead(games, one, other):
    own = [game for game in games if {game["white"], game["black"]} == {one, other}]
    score = sum(abs((game["black"] == one) - float(game["white_score"])) for game in own) / len(own)
    return -400 * math.log10(1 / score - 1) if 0 < score < 1 else None


def made_up(pairings, seed):
    """Pairs repeat within and across pairings, some lack their return game, and some pairings are clean sweeps."""
    rng, games, pair_ids = random.Random(seed), [], itertools.count()
    results = {(opening, side): rng.choice([0, 0.5, 1]) for opening in range(8) for side in range(2)}
    for sides in pairings:
        swept = rng.choice([None, None, None, None, 0, 1])
        for pair_id in itertools.islice(pair_ids, rng.randint(1, 12)):
            opening = rng.randrange(8)
            for side in range(rng.choice([1, 2, 2, 2])):
                score = results[opening, side] if swept is None else abs(side - swept)
                game = {"pair_id": pair_id, "white": sides[side], "black": sides[1 - side], "white_score": score}
                games.append(game | {"moves_hash": f"{opening} {side} {score}", "termination": "checkmate"})
    return games


def study_of(games, baseline=None):
    names = sorted({game[side] for game in games for side in ("white", "black")})
    entrants = [{"entrant": name, "family": name} for name in names]
    config = {"entrants": entrants, "baseline": baseline, "matches": {"pairing": "random"}}
    return Study(SimpleNamespace(config=config, entrant_names=names, games=pd.DataFrame(games)), [], [])


@pytest.mark.parametrize("design", DESIGNS)
def test_a_pairing_that_is_the_only_link_has_the_elo_of_its_score_in_both_tables(design):
    finite = swept = 0
    for seed in range(15):
        games = made_up(DESIGNS[design], seed)
        study = study_of(games, baseline="a")
        ratings = results.results(study).data.set_index("entrant")
        pairings = results.pairings(study).data.set_index(["entrant", "opponent"])
        for one, other in LINKS[design]:
            pairing, expected = pairings.loc[one, other], lead(games, one, other)
            if expected is None:
                swept += 1
                assert pd.isna(pairing["elo"])
            else:
                finite += 1
                gap = study.ratings[study.names.index(one)].elo[0] - study.ratings[study.names.index(other)].elo[0]
                assert (pairing["elo"], gap) == pytest.approx((expected, expected), abs=0.01)
            if one == "a":
                mirrored = -pairing[["elo", "elo_high", "elo_low"]].astype(float)
                shown = ratings.loc[other, ["elo", "elo_low", "elo_high"]].astype(float)
                assert list(shown) == pytest.approx(list(mirrored), nan_ok=True)
    assert finite and swept


def test_two_entrants_alone_have_the_elo_of_their_pairing_and_a_round_robin_says_that_it_differs():
    def games(sides, scores, start=0):
        return [
            {"pair_id": start + at // 2, "white": sides[at % 2], "black": sides[1 - at % 2], "white_score": score}
            | {"moves_hash": f"{sides}{at}", "termination": "checkmate"}
            for at, score in enumerate(scores)
        ]

    ahead = games("ab", [1, 0, 1, 1])
    alone = results.results(study_of(ahead))
    assert list(alone.data["elo"]) == pytest.approx([400 * math.log10(3), 0])
    assert "relative to b." in alone.note and "can differ" not in alone.note
    circle = results.results(study_of(ahead + games("bc", [1, 0, 1, 1], 2) + games("ca", [1, 0, 1, 1], 4)))
    assert list(circle.data["elo"]) == pytest.approx([0, 0, 0], abs=0.01)
    assert "can differ from the Elo of their own pairing" in circle.note


def test_five_wins_and_five_losses_are_0_though_the_wins_repeat():
    moves = [(0, 1), (0, 0), (0, 1), (0, 0), (1, 0), (1, 1), (2, 0), (2, 1), (3, 1), (3, 1)]
    games = [
        {"pair_id": at // 2, "white": "ab"[at % 2], "black": "ba"[at % 2], "white_score": score}
        | {"moves_hash": f"{opening} {at % 2}", "termination": "checkmate"}
        for at, (opening, score) in enumerate(moves)
    ]
    study = study_of(games)
    table = results.results(study).data
    assert list(table["wins"]) == [5, 5]
    assert [*table["elo"], *results.pairings(study).data["elo"]] == pytest.approx([0, 0, 0])


def test_a_gauntlet_whose_entrants_repeat_each_other_s_games_has_one_elo_in_every_file_and_plot(tmp_path):
    player = {"depth": 1, "quiescence": "on"}
    sweep = {"name": "q", "sweep": {"evaluation.pieces.queen": [700, 800, 1000, 1100]}}
    config = {"entrants": [player | {"name": "base"}, player | sweep], "matches": {"pairing": "gauntlet", "games": 20}}
    done = run(config, tmp_path / "a", report=True)
    games, report = rows(done.folder, "games.csv"), done.folder / "report"
    assert len({game["moves_hash"] for game in games}) < 60
    expected = {name: lead(games, name, "base") for name in done.entrant_names[1:]}

    def elos(file, key, sign=1):
        return {row[key]: sign * float(row["elo"]) for row in rows(report, file) if row[key] != "base"}

    assert elos("results.csv", "entrant") == pytest.approx(expected, abs=1e-6)
    assert elos("sweep_evaluation_pieces_queen.csv", "entrant") == pytest.approx(expected, abs=1e-6)
    assert elos("pairings.csv", "opponent", -1) == pytest.approx(expected, abs=1e-6)
    assert list(plots.sweep(done).axes[0].lines[0].get_ydata()) == pytest.approx(list(expected.values()), abs=1e-6)
    points = [own.lines[0].get_ydata()[0] for own in plots.strength_by_cost(done).axes[0].containers]
    assert points == pytest.approx([0, *expected.values()], abs=1e-6)
    joint = results.results(JointStudy(Pool([done, harness.load(done.folder)]))).data.set_index("entrant")
    assert {name: joint.loc[f"a-2/{name}", "elo"] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_a_clean_sweep_is_the_same_bound_everywhere_and_moves_no_other_elo(tmp_path):
    entrants = [{"name": "base", "depth": 3, "quiescence": "on"}, {"name": "q", "sweep": {"depth": [1, 4]}}]
    matches = {"pairing": "gauntlet", "games": 10, "adjudication": {"resign": {"plies": 4, "score": 400}}}
    study = RunStudy(run({"entrants": entrants, "matches": matches}, tmp_path))
    games = rows(tmp_path, "games.csv")
    assert lead(games, "q-d1", "base") is None
    # Five double losses in a row are 2.5% likely at this score.
    bound = f"below {-400 * math.log10(1 / (1 - 0.025**0.2) - 1):+.0f}"
    (sweep,) = exhibits_of(study)
    assert bound in sweep.table().cells()[0]
    assert bound in results.results(study).cells()[-1]
    assert sweep.table().data["elo"][1] == pytest.approx(lead(games, "q-d4", "base"))
    assert sweep.table().reading.startswith("Against base, only an upper bound is known for q-d1.")
