"""`export`: the table against the run's own files, its splits, its card, and what it leaves on the disk."""

import hashlib
import re
import shlex
import shutil

import chess
import pandas as pd
import pytest

import harness
from harness.books.position import fen_key
from harness.cli import main
from harness.datasets.exporting import rows as rows_module
from harness.datasets.exporting.games import split_of
from tests.runs import DATA, rows

SPLITS = {"train", "validation", "test"}


def play(folder, entrants, games, extend=False, **matches):
    config = {"name": "mine", "entrants": entrants, "matches": {"games": games, "max_plies": 40, **matches}}
    return harness.run(config, folder, workers=1, quiet=True, report=False, extend=extend).folder


PAIR = [{"depth": 1}, {"depth": 2, "quiescence": True, "captures": True}]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return play(tmp_path_factory.mktemp("runs") / "pairs", PAIR, 80)


@pytest.fixture
def copy(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / "copy")


@pytest.fixture(autouse=True)
def small_buckets(monkeypatch):
    monkeypatch.setattr(rows_module, "_ROWS", 700)
    monkeypatch.setattr(rows_module, "_POSITIONS", 900)
    monkeypatch.setattr("harness.store.source._BLOCK", 50_000)


def command(out, *folders):
    return main(["export", *map(str, folders), "--out", str(out), "--quiet"])


def export(out, *folders):
    """The table and its card."""
    assert command(out, *folders) == 0
    table = pd.read_csv(out) if out.suffix == ".csv" else pd.read_parquet(out)
    return table, out.with_name(out.name + ".md").read_text("utf-8")


def data_checksum(card):
    return re.search(r"The data \| `(\w+)`", card)[1]


def rebuilt(card, new_card):
    for line in card.split("```sh\n")[1].split("```")[0].splitlines():
        assert main([*shlex.split(line)[3:], "--quiet"]) == 0
    return new_card.read_text("utf-8")


def assert_marks_what_train_has(table):
    keys, trained = table["fen"].map(fen_key), table["split"] == "train"
    assert table["seen_in_train"].equals(keys.isin(keys[trained]) & ~trained)


def test_the_table_has_each_move_with_its_result_and_the_columns_that_vary(folder, tmp_path):
    table, card = export(out := tmp_path / "new" / "moves.parquet", folder)
    moves = pd.read_csv(folder / "moves.csv").sort_values(["game_id", "ply"], ignore_index=True)
    varying = [column for column in moves if moves[column].nunique(dropna=False) > 1]
    assert set(table) == {*varying, "result", "quiet", "split", "seen_in_train", "termination"}
    pd.testing.assert_frame_equal(table[varying], moves[varying], check_dtype=False)

    games = {int(game["game_id"]): game for game in rows(folder, "games.csv")}
    for row in table.itertuples():
        board, game = chess.Board(row.fen), games[row.game_id]
        assert row.result == (float(game["white_score"]) if board.turn else 1 - float(game["white_score"]))
        assert row.termination == game["termination"]
        move, captures = chess.Move.from_uci(row.move), any(board.generate_legal_captures())
        if board.is_check() or board.is_capture(move) or move.promotion:
            assert not row.quiet
        elif not captures and not any(own.promotion for own in board.legal_moves):
            assert row.quiet
    assert set(table["result"]) == {0, 0.5, 1} and set(table["split"]) == SPLITS
    assert table.groupby(table["game_id"].map(lambda at: games[at]["opening_fen"]))["split"].nunique().max() == 1

    assert hashlib.sha256(out.read_bytes()).hexdigest() in card
    assert re.findall(r"^\| `(\w+)` \| (?:integer|number|text|true)", card, re.MULTILINE) == list(table)
    for split, own in table.groupby("split"):
        cells = re.search(rf"^\| {split} .*", card, re.MULTILINE)[0].replace(",", "").split("|")[2:-1]
        scores = [float(games[at]["white_score"]) for at in own["game_id"].unique()]
        counts = [len(scores), *map(scores.count, (1, 0.5, 0)), len(own), *own[["quiet", "seen_in_train"]].sum()]
        assert list(map(int, cells)) == counts
    assert "python -m harness run pairs --out rebuilt/mine" in card and "max_plies: 40" in card
    assert "unfinished" not in card and str(tmp_path.parent) not in card and "machine-" not in card


def test_the_csv_has_the_same_data_and_anyone_can_work_out_its_checksum(folder, tmp_path):
    (first, card), (second, other) = (export(tmp_path / name, folder) for name in ("a.parquet", "a.csv"))
    pd.testing.assert_frame_equal(first, second)
    lines = first[["game_id", "ply", "fen", "move", "score", "result", "quiet", "split"]]
    text = lines.assign(quiet=lines["quiet"].astype(str).str.lower()).to_csv(header=False, index=False)
    text = text.replace("\r", "")
    assert data_checksum(card) == data_checksum(other) == hashlib.sha256(text.encode()).hexdigest()


def test_the_order_of_a_runs_rows_changes_nothing(folder, copy, tmp_path):
    for name in ("moves.csv", "games.csv"):
        header, *lines = (copy / name).read_bytes().splitlines(keepends=True)
        (copy / name).write_bytes(b"".join([header, *sorted(lines, key=lambda line: line[::-1])]))
    export(tmp_path / "a.parquet", folder)
    export(tmp_path / "b.parquet", copy)
    assert (tmp_path / "a.parquet").read_bytes() == (tmp_path / "b.parquet").read_bytes()


def test_an_extension_keeps_every_split_and_a_repeated_game_is_there_once(folder, copy, tmp_path):
    before, _ = export(tmp_path / "a.parquet", folder)
    after, _ = export(tmp_path / "a.parquet", play(copy, PAIR, 90, extend=True))
    columns = ["game_id", "ply", "fen", "split"]
    assert len(after) > len(before) and after[columns][: len(before)].equals(before[columns])

    both, card = export(tmp_path / "b.parquet", folder, copy)
    assert both[columns[1:]].equals(after[columns[1:]])
    assert both.groupby("run")["game_id"].min().to_dict() == {"mine": 1, "mine#2": 1_000_000_081}
    assert "Left out: 80 repeated games" in card


def test_the_cards_commands_rebuild_the_same_data_from_an_extended_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    play("my run", PAIR, 4)
    _, card = export(tmp_path / "a.csv", play("my run", PAIR, 6, extend=True))
    monkeypatch.setattr("harness.store.machine.default_workers", lambda: 1)
    assert data_checksum(rebuilt(card, tmp_path / "rebuilt" / "a.csv.md")) == data_checksum(card)


def test_two_folders_of_one_name_are_rebuilt_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, card = export(tmp_path / "a.csv", play("1/run", PAIR, 2), play("2/run", [{"depth": 1}], 3))
    monkeypatch.setattr("harness.store.machine.default_workers", lambda: 1)
    assert "Put each in a folder `1`, `2`" in card
    assert data_checksum(rebuilt(card, tmp_path / "rebuilt" / "a.csv.md")) == data_checksum(card)


def test_runs_with_other_columns_share_the_splits_of_their_openings(folder, tmp_path):
    other = play(tmp_path / "other", [{"depth": [2, 3], "killer": True}], 20)
    table, _ = export(tmp_path / "a.csv", folder, other, DATA / "format-1", DATA / "format-2" / "run")
    assert not table.duplicated(["game_id", "ply"]).any()
    tries = table.groupby("run")["killer_tries"].max()
    assert tries["mine"] == 0 < tries["mine#2"] and pd.isna(tries["format-1"])
    openings = table[table["ply"] == 1].groupby("fen")
    assert openings["run"].nunique().max() > 1 and openings["split"].nunique().max() == 1
    assert_marks_what_train_has(table)


def test_games_from_the_starting_position_are_split_by_their_first_plies(tmp_path):
    folder = play(tmp_path / "start", [{"algorithm": "random"}, {"depth": 1}], 60, openings="start")
    table, _ = export(tmp_path / "a.parquet", folder)
    assert set(table["split"]) == SPLITS and table.groupby("game_id")["split"].nunique().max() == 1
    assert table[table["ply"] == 9].groupby("fen")["split"].nunique().max() == 1
    assert table[(table["ply"] == 1) & (table["split"] != "train")]["seen_in_train"].all()
    assert_marks_what_train_has(table)


def test_imported_games_are_exported_and_the_cards_commands_rebuild_them(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(folder / "games.pgn", "my games.pgn")
    assert main(["import", "my games.pgn", "--out", "theirs", "--quiet"]) == 0
    table, card = export(tmp_path / "a.parquet", "theirs")
    columns = ["fen", "move", "result", "quiet", "split"]
    assert table[columns].equals(export(tmp_path / "b.parquet", folder)[0][columns])
    assert data_checksum(rebuilt(card, tmp_path / "rebuilt" / "a.parquet.md")) == data_checksum(card)


def test_a_published_split_never_changes():
    """By the manual's rule."""
    for move in chess.Board().legal_moves:
        (board := chess.Board()).push(move)
        number = int(hashlib.blake2b(f"split/{board.epd()}".encode(), digest_size=8).hexdigest(), 16) // 2
        assert split_of(board.fen()) == {8: 1, 9: 2}.get(number % 10, 0)


def test_one_move_keeps_the_columns_that_everyone_needs(tmp_path, capsys):
    table, card = export(tmp_path / "a.csv", play(tmp_path / "one", [{"depth": 1}], 1, max_plies=1))
    needed = "game_id ply color fen move score result quiet split seen_in_train termination"
    assert (list(table), len(table)) == (needed.split(), 1)
    assert "`depth` (1)" in card and "too few different openings" in capsys.readouterr().out


def test_a_cut_run_gives_its_whole_games_and_a_damaged_one_nothing(folder, copy, tmp_path, capsys):
    whole, _ = export(tmp_path / "whole.parquet", folder)
    (copy / "games.csv").write_bytes((folder / "games.csv").read_bytes()[:-30])
    table, card = export(tmp_path / "cut.parquet", copy)
    assert table["fen"].tolist() == whole[whole["game_id"] < 80]["fen"].tolist()
    assert "unfinished, with 79 of 80 games" in card

    lines = (folder / "moves.csv").read_bytes().splitlines(keepends=True)
    (copy / "moves.csv").write_bytes(b"".join([lines[0], lines[1].replace(b",opening", b",endgame"), *lines[2:]]))
    assert "game 1 was edited" in export(tmp_path / "edited.parquet", copy)[1]
    assert "game 1 was edited" in capsys.readouterr().err

    (copy / "moves.csv").write_bytes(b"".join(lines[:5] + lines[6:]))
    assert command(tmp_path / "none" / "a.parquet", copy) == 2
    assert "lacks moves of game 1" in capsys.readouterr().err and not (tmp_path / "none").exists()


def test_an_old_runs_paths_stay_private_and_no_code_of_a_run_is_run(tmp_path, monkeypatch):
    assert "/home/alicia" in (DATA / "named-paths" / "manifest.json").read_text("utf-8")
    plugin = tmp_path / "mine.py"
    plugin.write_text("import os\nassert 'LATER' not in os.environ\ndef evaluate(board): return 0")
    folder = play(tmp_path / "run", [{"depth": 1, "plugin": str(plugin)}], 2)
    monkeypatch.setenv("LATER", "1")
    table, card = export(tmp_path / "a.csv", DATA / "named-paths", folder)
    assert "alicia" not in card + table.to_csv() and "retreats.py" in card and str(tmp_path) not in card


def test_only_an_unedited_export_is_replaced(folder, copy, tmp_path, capsys):
    (out := tmp_path / "out" / "a.csv").parent.mkdir()
    out.write_text("mine")
    _, card = export(out, DATA / "format-1")
    out.with_name("a.csv.md").write_text(card + "Licence: CC0", "utf-8")
    export(out, folder)
    assert {path.name for path in out.parent.glob("a*")} == {"a.csv", "a.csv.md", "a.kept-1.csv", "a.csv.kept-1.md"}
    assert out.with_name("a.kept-1.csv").read_text() == "mine"
    assert out.with_name("a.csv.kept-1.md").read_text("utf-8").endswith("CC0")

    (tmp_path / "folder.csv").mkdir()
    for target, folders, cause in [
        (copy / "moves.csv", [folder], "never written into a run's folder"),
        (tmp_path / "a.xlsx", [folder], ".parquet or .csv"),
        (tmp_path / "folder.csv", [folder], "a folder, not a file"),
        (out / "a.csv", [folder], "a file, not a folder"),
        (out, [folder, folder], "given twice"),
        (out, [tmp_path], "not a run's folder"),
    ]:
        assert command(target, *folders) == 2
        assert cause in capsys.readouterr().err
    assert (copy / "moves.csv").read_bytes() == (folder / "moves.csv").read_bytes()


@pytest.mark.parametrize("step", ["harness.datasets.exporting.writing._with_decimals", "harness.store.durable.flush"])
def test_an_interruption_leaves_the_earlier_export_and_nothing_else(folder, tmp_path, monkeypatch, step):
    def interrupt(_):
        raise KeyboardInterrupt

    export(out := tmp_path / "a.parquet", DATA / "format-1")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(step, interrupt)
    assert command(out, folder) == 130
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
