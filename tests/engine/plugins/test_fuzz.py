"""Random plug-ins give what CPython gives. `python -m tests.engine.plugins.test_fuzz 0 1380` tries 10,000."""

import sys
import tempfile
import traceback
import types
from collections import Counter
from pathlib import Path
from unittest import mock

import chess

from engine import PluginError, Searcher
from engine.plugins.plain_node import Numbers, PlainNode, move_of
from tests.engine.plugins import grammar
from tests.plugins import ONE_MOVE

LIMITS = ("OverflowError", "ArithmeticError")


def by_python(module, board, call):
    """The counters, or the class and the line of the exception."""
    counters, move = Numbers("", dict.fromkeys(module.COUNTERS, 0)), next(iter(board.legal_moves))
    node = PlainNode(board, move, 0, 1, 0, 0, 0, 0, Numbers("", module.PARAMS), counters, [0, 0, 0, 0, call])
    try:
        module.order(node, move_of(move))
    except Exception as error:
        lines = [own.lineno for own in traceback.extract_tb(error.__traceback__) if own.filename == "fuzzed"]
        return type(error).__name__, lines[-1]
    return [getattr(counters, name) for name in module.COUNTERS]


def try_plugin(seed, folder, tally):
    """Yields each difference."""
    (source, count), path = grammar.plugin(seed), folder / "fuzzed.py"
    path.write_text(source, "utf-8")
    module = types.ModuleType("fuzzed")  # No part of the plug-in loader takes part in this.
    exec(compile(source, "fuzzed", "exec"), vars(module))
    try:
        with mock.patch("engine.plugins.native.CACHE", folder):
            searcher = Searcher(depth=1, keep="game", plugin=path)
    except PluginError as error:
        assert error.line and (count == 1 or "past the limit" in error.cause), (
            f"seed {seed} keeps to the language: {error}"
        )
        tally["programs refused"] += count
        return
    tally["programs compiled"] += count
    for call in range(count * grammar.CASES):
        board = chess.Board(ONE_MOVE).mirror() if call % 2 else chess.Board(ONE_MOVE)
        try:
            found = searcher.search(board)
            ours = [getattr(found, column) for column in searcher.options.plugin.columns]
        except PluginError as error:
            ours = error.cause.partition(":")[0], error.line
        if ours[0] in LIMITS:  # Python is not asked, as its numbers may grow without end from here.
            tally["calls stopped at a limit"] += 1
        elif ours == (expected := by_python(module, board, call)):
            tally["calls raised alike" if isinstance(ours, tuple) else "calls equal"] += 1
        else:
            yield f"seed {seed}, call {call}: {ours} compiled, and {expected} in Python"


def test_random_programs_give_pythons_result(tmp_path):
    tally = Counter()
    assert [found for seed in range(36) for found in try_plugin(seed, tmp_path, tally)] == []
    assert tally["calls equal"] > 3 * tally["calls stopped at a limit"] and tally["calls raised alike"]


def test_the_fuzzer_finds_a_compiler_that_rounds_a_quotient_as_c_does(tmp_path, monkeypatch):
    from engine.plugins.compiler import numbers

    def divided(out, a, b, right=numbers._divided):
        quotient, rest = right(out, a, b)
        return out.builder.add(quotient, out.builder.lshr(quotient, quotient.type(127))), rest

    monkeypatch.setattr(numbers, "_divided", divided)
    assert any(found for seed in range(0, 48, 3) for found in try_plugin(seed, tmp_path, Counter()))


if __name__ == "__main__":
    counts = Counter(differences=0)
    for number in range(int(sys.argv[1]), int(sys.argv[2])):
        with tempfile.TemporaryDirectory() as scratch:
            for difference in try_plugin(number, Path(scratch), counts):
                counts["differences"] += 1
                print(difference, flush=True)
    print(dict(counts))
    sys.exit(bool(counts["differences"]))
