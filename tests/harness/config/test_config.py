import codecs

import pytest

from engine import OptionError, Options, Searcher
from harness import InputError
from harness.cli import main
from harness.config import load_config, shipped_folder
from tests.runs import write_config

MATCHES = "matches: {games: 2}\n"
CLEAN = (
    "name: é\nseed: 10\nentrants:\n  - algorithm: alphabeta\n    depth: [2, 3, 4]\n    killer: [off, weighted]\n"
    + MATCHES
)


def names(tmp_path, text):
    return [entrant.name for entrant in load_config(write_config(tmp_path, text)).entrants]


def test_lists_expand_to_every_combination_with_readable_names():
    experiment = load_config("killer")
    expected = [f"alphabeta{killer}-d{depth}" for depth in (2, 3, 4, 5) for killer in ("", "+killer")]
    assert [entrant.name for entrant in experiment.entrants] == expected
    assert experiment.plan.games == 80


@pytest.mark.parametrize("path", sorted(shipped_folder().glob("*.yaml")), ids=lambda path: path.stem)
def test_every_shipped_config_checks(path, capsys, request):
    if "uci: stockfish" in path.read_text("utf-8"):
        request.getfixturevalue("stockfish")
    assert main(["check", path.stem]) == 0
    assert capsys.readouterr().out.startswith(f"{path.stem}: ")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("seed: 010", "seed: 10"),
        ("seed: 1e1", "seed: 10"),
        ('seed: "10"', "seed: 10"),
        ("algorithm: Alpha-Beta", "algorithm: alphabeta"),
        ("depth: 2-4", "depth: [2, 3, 4]"),
        ("depth: 2, 3, 4", "depth: [2, 3, 4]"),
        ('depth: ["2", 3-4]', "depth: [2, 3, 4]"),
        ("killer: [no, yes]", "killer: [off, weighted]"),
        ("killer: [False, ON]", "killer: [off, weighted]"),
        ("\xa0\xa0- algorithm:\xa0alphabeta", "  - algorithm: alphabeta"),
    ],
)
def test_values_mean_what_the_person_meant(tmp_path, typed, meant):
    assert meant in CLEAN
    clean = load_config(write_config(tmp_path, CLEAN)).resolved()
    assert load_config(write_config(tmp_path, CLEAN.replace(meant, typed))).resolved() == clean


def test_exponents_are_numbers(tmp_path):
    text = "entrants: [{nodes: [1e6, 2.5e3]}]\nmatches: {sprt: {alpha: 5e-2, beta: 1e-1}}"
    experiment = load_config(write_config(tmp_path, text))
    assert [entrant.limit.nodes for entrant in experiment.entrants] == [1_000_000, 2_500]
    assert (experiment.matches.sprt.alpha, experiment.matches.sprt.beta) == (0.05, 0.1)


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n\r\n").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("latin-1"),
    ],
    ids=["bom", "crlf", "notepad", "utf-16-unmarked", "latin-1"],
)
def test_encodings_give_the_clean_config(tmp_path, data):
    (tmp_path / "SAVED.YAML").write_bytes(data)
    assert load_config(tmp_path / "SAVED.YAML").resolved() == load_config(write_config(tmp_path, CLEAN)).resolved()


BOMB = "a: &a [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join(['*' + old] * 10)}]\n" for old, new in zip("abcdefgh", "bcdefghi", strict=True)
)
TWO = "entrants: [{depth: [1, 2]}]\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "empty"),
        ("just words", 1, "not a config"),
        ("seed: 1\nseed: 2\n", 2, "duplicate key 'seed' (first on line 1)"),
        ("entrants:\n  - depth: 2\n    kiler: on\n" + MATCHES, 3, "did you mean 'killer'?"),
        (TWO + "matches:\n  games: 2\n  opening: start\n", 4, "did you mean 'openings'?"),
        (TWO + "matchs: {}\n", 2, "did you mean 'matches'?"),
        ("entrants:\n  - algorithm: pvs\n    depth: true\n" + MATCHES, 3, "depth: expected a whole number"),
        ("entrants:\n  - depth: 2.5\n" + MATCHES, 2, "whole number"),
        ("entrants:\n  - nodes: 10.000\n" + MATCHES, 2, "write 10 or 10000"),
        ("entrants:\n  - {depth:4}\n" + MATCHES, 2, "write 'depth: 4'"),
        ("entrants:\n  - depth:4\n" + MATCHES, 2, "write 'depth: 4'"),
        ("seed:1\n" + TWO + MATCHES, 1, "write 'seed: 1'"),
        ("entrants:\n\t- depth: 2\n", 2, "tabs"),
        ("entrants:\n  - depth: [2, 3\n" + MATCHES, 2, "close the bracket"),
        ("entrants: [\n  {depth: 2},\n  ,\n]\n", 3, "close the bracket"),
        ("seed: 1\nname: 'it''s\n" + MATCHES, 2, "close the bracket or quote"),
        ('seed: 1\nname: "C:\\Users\\me"\n', 2, "write paths with /"),
        ('seed: 1\nname: "C:\\data"\n', 2, "write paths with /"),
        (TWO + "---\n" + TWO, 2, "one config to a file"),
        ("seed: 1  # [\nname: *escape\n", 2, "starts with a symbol"),
        ("seed: 1  # [\nname: a\n- b\n", 3, "check the indentation"),
        (TWO + "matches: {games: many}\n", 2, ": games: expected a whole number"),
        ("entrants:\n  - algorithm: alfabeta\n" + MATCHES, 2, "did you mean 'alphabeta'?"),
        ("entrants:\n  - depth:\n" + MATCHES, 2, "no value"),
        ("entrants:\n  - algorithm: minimax\n    depth: [1, 2]\n    killer: on\n" + MATCHES, 4, "means nothing"),
        ("entrants:\n  - evaluation:\n      pieces:\n        knigth: 3\n" + MATCHES, 4, "did you mean 'knight'?"),
        ("entrants:\n  - evaluation: {squares: {pawn: [1, 2]}}\n" + MATCHES, 2, "64 numbers"),
        ("entrants:\n  - {depth: 2}\n  - {depth: 2}\n" + MATCHES, 3, "two entrants are named"),
        ("entrants:\n  - {depth: 2}\nmatches: {pairing: gauntlet}", 3, "needs two"),
        ("entrants:\n  - {uci: no-such-engine, depth: 1}\n" + MATCHES, 2, "cannot find"),
        ("entrants:\n  - {python: 'gone.py:Player'}\n" + MATCHES, 2, "gone.py"),
        ("entrants: !!python/object/apply:print [1]\n", 1, "not supported"),
        (TWO, 1, "nothing to run"),
        (TWO + MATCHES + "baseline: alphabeta-d9\n", 3, "no entrant is named"),
        (TWO + "positions: {from: matches}\n", 2, "needs a matches section"),
        (TWO + "positions:\n  fens:\n    - 8/8/8/8/8/8/8/8 w - -\n", 4, "impossible position"),
        (TWO + "matches:\n  openings: {file: gone.epd}\n", 3, "no file"),
        (TWO + "matches:\n  sprt: {elo0: 5, elo1: 0}\n", 3, "elo0 must be below"),
        ("entrants: [{depth: 1-3}]\nmatches:\n  sprt: {}\n", 3, "exactly two"),
        ("entrants:\n  - depth: 33\n" + MATCHES, 2, "limit of 32"),
        ("entrants:\n  - depth: 1-999999999\n" + MATCHES, 2, "limit of 32"),
        (TWO + "matches: {games: 1e9}\n", 2, "limit of 10,000,000"),
        ("entrants: [{depth: 1-9}]\nmatches: {pairing: round robin, games: 1e6}\n", 2, "limit of 10,000,000"),
        (f"entrants:\n  - {{depth: 1-32, nodes: {list(range(1, 40))}}}\n" + MATCHES, 2, "limit of 1,000"),
        (BOMB, 1, "limit of 1 MB"),
        ("a: &a [*a]\n", 1, "nesting"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else None,
)
def test_a_bad_config_gets_line_cause_and_exit_2_with_nothing_written(tmp_path, monkeypatch, capsys, text, line, cause):
    monkeypatch.chdir(tmp_path)
    write_config(tmp_path, text)
    assert main(["run", "test.yaml"]) == 2
    error = capsys.readouterr().err
    assert f"test.yaml, line {line}: " in error
    assert cause in error
    assert [path.name for path in tmp_path.iterdir()] == ["test.yaml"]


def test_a_huge_or_binary_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="limit of 1 MB"):
        load_config(write_config(tmp_path, CLEAN + "#" * 1_000_000))
    (tmp_path / "zip.yaml").write_bytes(b"PK\x03\x04\x14\0\0\0\x08\0")
    with pytest.raises(InputError, match="binary"):
        load_config(tmp_path / "zip.yaml")


def test_meaningless_combinations_from_a_list_are_skipped_with_a_note(tmp_path):
    text = "entrants: [{algorithm: [minimax, alphabeta], killer: [off, on], depth: 2}]\n" + MATCHES
    experiment = load_config(write_config(tmp_path, text))
    assert [entrant.name for entrant in experiment.entrants] == ["minimax-d2", "alphabeta-d2", "alphabeta+killer-d2"]
    assert "killer means nothing for minimax" in experiment.notes[0]


def test_a_named_entry_spells_out_only_what_its_lists_vary(tmp_path):
    text = "entrants: [{name: mine, depth: [2, 3], history: on, killer: [off, recent]}]\n" + MATCHES
    assert names(tmp_path, text) == ["mine-d2", "mine+recent-d2", "mine-d3", "mine+recent-d3"]


def test_merge_keys_build_on_an_earlier_entrant(tmp_path):
    text = "entrants:\n  - &a {depth: 2, killer: recent}\n  - {<<: *a, depth: 3}\n" + MATCHES
    assert names(tmp_path, text) == ["alphabeta+recent-d2", "alphabeta+recent-d3"]


def test_options_survive_a_round_trip_and_state_what_they_imply():
    options = Options.parse({"algorithm": "MTD(f)", "nodes": "1e4", "evaluation": {"pieces": {"knight": 320}}})
    assert (options.table, options.deepening, options.depth) == ("on", True, None)
    assert Options.parse(options.as_dict()) == options


def test_the_searcher_refuses_what_a_config_would():
    with pytest.raises(OptionError, match="did you mean 'depth'"):
        Searcher(dept=3)
    with pytest.raises(OptionError, match="reference backend"):
        Searcher(backend="reference", table="on")
