"""Which entrants are compared."""

import pytest

from harness.config import load_config
from harness.report.analysis.comparisons import find_comparisons, find_ladders


def described(entrants):
    return load_config({"entrants": entrants, "matches": {}}).resolved()["entrants"]


def test_entrants_that_differ_in_one_option_are_compared_with_the_one_that_has_it_off():
    found = find_comparisons(
        described([{"killer": ["recent", "off"], "history": [False, True], "depth": 3}, {"depth": 4}]), None
    )
    assert {(*comparison.sides, comparison.option) for comparison in found} == {
        ("alphabeta", "alphabeta+recent", "killer"),
        ("alphabeta", "alphabeta+history", "history"),
        ("alphabeta+history", "alphabeta+recent+history", "killer"),
        ("alphabeta+recent", "alphabeta+recent+history", "history"),
    }


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (
            {"algorithm": ["alphabeta", "mtdf", "sss"]},
            [("alphabeta", "mtdf", "algorithm"), ("alphabeta", "sss", "algorithm")],
        ),
        ({"table": [False, True], "table_mb": 64}, [("alphabeta", "alphabeta+tt+64mb", "table")]),
        ({"depth": 3, "nodes": 10**7, "captures": [False, True]}, [("alphabeta", "alphabeta+mvv", "captures")]),
        ({"nodes": 1000, "captures": [False, True]}, []),
    ],
)
def test_what_an_option_implies_is_no_second_difference(entry, expected):
    assert [(*c.sides, c.option) for c in find_comparisons(described([entry]), None)] == expected


def test_a_baseline_is_an_entrant_or_a_family():
    entrants = described([{"depth": [2, 3]}, {"depth": [2, 3], "algorithm": "mtdf"}])
    assert [c.names for c in find_comparisons(entrants, "alphabeta")] == [
        (f"alphabeta-d{d}", f"mtdf-d{d}") for d in (2, 3)
    ]
    assert [c.names[0] for c in find_comparisons(entrants, "mtdf-d2")] == ["mtdf-d2"] * 3


def test_only_a_ladder_is_taken_for_one():
    ladders = {
        name: find_ladders(load_config(name).resolved()["entrants"])
        for name in ("ablation", "killer-schemes", "algorithms")
    }
    assert [[len(steps) for steps in found] for found in ladders.values()] == [[8], [], []]
