"""The words of fastchess and cutechess get our own in reply."""

import re

import pytest

from harness import InputError
from harness.cli import main
from harness.config import load_config
from harness.config.fastchess import ADVICE
from tests.runs import ROOT, write_config


def test_the_guide_and_the_errors_give_the_same_advice():
    page = (ROOT / "docs" / "guide" / "from-fastchess.md").read_text("utf-8")
    tables, _, rest = page.partition("### Without an equivalent")
    rows = [*re.findall(r"^\| (`.*?) \| (.*) \|$", tables, re.MULTILINE)]
    rows.append((rest.partition("\n## ")[0], "Leave it out. There is no equivalent"))
    assert {word: advice for flags, advice in rows for word in re.findall(r"`-?(\w[\w-]*)", flags)} == ADVICE


@pytest.mark.parametrize(
    ("top", "entry", "matches", "hint"),
    [
        ("concurrency: 4", "", "", "--workers N"),
        ("srand: 4", "", "", "Write `seed`"),
        ("seeds: 4", "", "", "did you mean 'seed'"),
        ("pgnout: a.pgn", "", "", "games.pgn"),
        ("", "cmd: ./mine", "", "uci: ./engine"),
        ("", "uci: mine, st: 1", "", "time_ms"),
        ("", "uci: mine, option.Hash: 16", "", "options: {Hash: 16}"),
        ("", "timemargin: 10", "", "margin_ms"),
        ("", "", "-rounds: 10", "rounds times games"),
        ("", "", "variant: fischerandom", "chess960: on"),
        ("", "", "resign: {}", "adjudication: {resign"),
        ("", "", "adjudication: {tb: syzygy}", "tablebase: FOLDER"),
        ("", "", "adjudication: {resign: {movecount: 3}}", "`plies`, with twice"),
        ("", "", "openings: {file: a.epd, order: random}", "random order"),
    ],
)
def test_their_word_as_a_key_gets_ours(tmp_path, top, entry, matches, hint):
    config = f"entrants: [{{depth: 1, {entry}}}]\nmatches: {{{matches}}}\n{top}\n"
    with pytest.raises(InputError, match=re.escape(hint)):
        load_config(write_config(tmp_path, config))


def test_their_flags_get_ours(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["run", "quick", "-concurrency", "4", "--rounds=9", "-each", "st=1", "-nonsense"])
    said = capsys.readouterr().err
    assert re.findall(r"'(\w+)' is a word", said) == ["concurrency", "rounds", "each", "st"]
    assert "--workers N" in said
