import math

import pytest

from harness import plots
from harness.report.analysis.study import RunStudy
from harness.report.topics.techniques import technique_table
from tests.harness.report.runs import run
from tests.runs import rows

pytestmark = pytest.mark.usefixtures("inline")
MODERN = {"preset": "modern", "nodes": 400, "table_mb": 1}


def test_a_technique_left_out_and_one_added_are_both_credited_to_the_side_that_has_it(tmp_path):
    variants = {"blind": {"quiescence": "off"}, "plain": {"evaluation": "standard"}, "more": {"history": "on"}}
    entrants = [MODERN | {"name": "modern"}, *(MODERN | own | {"name": name} for name, own in variants.items())]
    entrants.append(MODERN | {"name": "longer", "lmr": "off", "nodes": 800})
    done = run({"entrants": entrants, "matches": {"pairing": "gauntlet", "games": 16, "max_plies": 120}}, tmp_path)

    def lead_of_modern(rival):
        games = [game for game in rows(tmp_path, "games.csv") if rival in (game["white"], game["black"])]
        points = sum(abs((game["black"] == "modern") - float(game["white_score"])) for game in games)
        return 400 * math.log10(points / (len(games) - points))

    table = technique_table(RunStudy(done)).data.set_index("entrant")
    assert table["technique"].to_dict() == {
        "blind": "quiescence",
        "plain": "evaluation: tuned over standard",
        "more": "history (added)",
    }
    expected = {"blind": lead_of_modern("blind"), "plain": lead_of_modern("plain"), "more": -lead_of_modern("more")}
    assert table["elo"].to_dict() == pytest.approx(expected, abs=0.5)
    assert list(table.index) == sorted(expected, key=expected.get, reverse=True)
    labels = [label.get_text() for label in plots.techniques(done).axes[0].get_yticklabels()]
    assert sorted(" ".join(label.split()) for label in labels) == sorted(table["technique"])
