import itertools
from types import SimpleNamespace

from harness.report.analysis import gains
from harness.stats.estimates import Estimate


def test_one_that_is_clearly_behind_the_base_is_no_leader(monkeypatch):
    """In a gauntlet, two variants are compared through the base, and so less sharply than each is with it."""
    elos = {"base": 0, "ahead": 17, "behind": -117}

    def gain(_study, names, _measure):
        lead, margin = elos[names[1]] - elos[names[0]], 105 if "base" in names else 150
        return Estimate(lead, lead - margin, lead + margin)

    monkeypatch.setattr(gains, "compare", lambda *names: names)
    monkeypatch.setattr(gains, "gain", gain)
    study = SimpleNamespace(by_name={name: name for name in elos})
    for names in itertools.permutations(elos):
        assert {*gains.leaders(study, list(names), gains.Quality.GAMES)} == {"base", "ahead"}
