"""Helpers for tests of plug-ins."""

import textwrap

from tests.runs import ROOT

BACKENDS = ("compiled", "reference")
EXAMPLES = ROOT / "configs"
ONE_MOVE = "7k/8/8/8/8/8/6q1/7K w - - 0 1"


def write_plugin(folder, source, name="idea.py"):
    """A source that starts with a line break has its line 1 after it."""
    path = folder / name
    path.write_text(textwrap.dedent(source).removeprefix("\n"), "utf-8")
    return path


def outcome(result):
    """All that both backends report, but for times."""
    return result[:11], result.reductions, result.researches, result.extensions, result.plugin_counters or {}
