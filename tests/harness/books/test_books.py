import codecs

import chess
import chess.pgn
import chess.polyglot
import pytest

import harness
from harness import InputError
from harness.books import parse_epd_line, read_positions
from tests.boards import NAMED, played

EPD = f'{NAMED["italian"]} bm Nf6; id "café";\n4k3/8/8/8/8/8/4P3/3K4 b - - 12 13\n'
PGN = '[White "Müller"]\n[Result "*"]\n\n1. e4 {good} e5 (1... c5 2. Nf3) 2. Nf3!? $1 *\n\n1.d4 d5 1/2-1/2\n'
TSV = "eco\tname\tpgn\nC20\tGrünfeld\t1. e4 e5\n"
SAVED_AS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n\n")).encode(),
    "latin-1": lambda text: text.encode("latin-1"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no last newline": lambda text: text.rstrip().encode(),
}


def read(tmp_path, name, data, plies=None):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_positions(tmp_path / name, plies)


def essence(book):
    return [(position.fen, position.name, position.best) for position in book.positions]


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(("suffix", "text"), [("epd", EPD), ("pgn", PGN), ("tsv", TSV)], ids=["epd", "pgn", "tsv"])
def test_files_as_people_save_them_give_the_clean_positions(tmp_path, suffix, text, save):
    assert essence(read(tmp_path, f"SAVED.{suffix.upper()}", save(text))) == essence(
        read(tmp_path, f"a.{suffix}", text)
    )


def test_fens_in_an_epd_file_keep_their_counters_and_opcodes(tmp_path):
    expected = [(NAMED["italian"], "café", ("g8f6",)), ("4k3/8/8/8/8/8/4P3/3K4 b - - 12 13", "", ())]
    assert essence(read(tmp_path, "a.epd", EPD)) == expected
    assert essence(read(tmp_path, "b.epd", EPD.replace(" ", "\t"))) == expected


def test_opcodes():
    position = parse_epd_line(
        '4k3/8/8/8/8/8/8/R3K3 w Q - c0 "first; bm Ra2;";bm O-O-O Ra8+; am a1a2; hmvc 7; fmvn 9', 1
    )
    assert (position.best, position.avoid) == (("e1c1", "a1a8"), ("a1a2",))
    assert position.fen.endswith(" 7 9")
    assert [position.solved_by(move) for move in ("a1a8", "a1a2", "a1a3")] == [True, False, False]
    assert parse_epd_line("4k3/8/8/8/8/8/8/R3K3 w Q - am Ra2;", 1).solved_by("a1a3") is True


def test_an_ambiguous_move_to_avoid_means_each_move_that_it_fits():
    assert sorted(parse_epd_line("4k3/8/8/8/8/8/8/1N2KN2 w - - am Nd2;", 1).avoid) == ["b1d2", "f1d2"]


def test_a_pgn_gives_each_main_line_s_end_or_a_cut(tmp_path):
    assert [p.fen for p in read(tmp_path, "a.pgn", PGN).positions] == [played("e4 e5 Nf3").fen(), played("d4 d5").fen()]
    assert [p.fen for p in read(tmp_path, "a.pgn", PGN, 1).positions] == [played("e4").fen(), played("d4").fen()]


@pytest.mark.parametrize(
    ("moves", "ends"),
    [
        ([("", "e2e4"), ("", "d2d4"), ("e4", "c7c5")], ["e4 c5", "d4"]),
        ([("", "e2e4"), ("e4 c5", "g1f3"), ("e4 e5", "f2f4")], ["e4 c5 Nf3", "e4 e5 f4"]),
        ([("d4", "d7d5"), ("d4 d5 c4", "e7e5")], ["d4 d5 c4 e5"]),
    ],
    ids=["both sides", "white only", "black only"],
)
def test_a_polyglot_book_gives_the_end_of_each_line(tmp_path, moves, ends):
    entries = []
    for before, move in moves:
        step = chess.Move.from_uci(move)
        entries.append((chess.polyglot.zobrist_hash(played(before)), step.to_square | step.from_square << 6, 1, 0))
    data = b"".join(chess.polyglot.ENTRY_STRUCT.pack(*entry) for entry in sorted(entries))
    assert {p.fen for p in read(tmp_path, "a.bin", data).positions} == {played(end).fen() for end in ends}


@pytest.mark.parametrize(
    ("name", "data", "line", "cause"),
    [
        ("a.epd", EPD + "\nnot a position at all\n", 4, "not a FEN"),
        ("a.epd", "4k3/8/8 w\n", 1, "at least four fields"),
        ("a.epd", EPD + "4k3/8/8/8/8/8/8/4R2K w - -\n", 3, "impossible position: the side that is not to move"),
        ("a.epd", "4k3/8/8/8/8/8/8/R3K3 w - - bm Qh5;\n", 1, "Qh5 is not legal"),
        ("a.epd", '4k3/8/8/8/8/8/8/R3K3 w - - id "open;\n', 1, "never closed"),
        ("a.epd", "\n# nothing\n", 1, "no position"),
        ("a.epd", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 3, "binary"),
        ("a.pgn", '[Event "?"]\n\n1. e4 e5\n2. Ke3 *\n', 4, "Ke3 is not legal"),
        ("a.pgn", "1. e4 e5 2. Sf3 *\n", 1, "English algebraic"),
        ("a.pgn", "1. e4 -- 2. d4 *\n", 1, "null move"),
        ("a.pgn", "1. e4 {open\n", 1, "never closed"),
        ("a.pgn", '[FEN "8/8/8/8/8/8/8/k7 w - - 0 1"]\n[Variant "Horde"]\n\n*\n', 2, "variant Horde"),
        ("a.tsv", "eco,name,pgn\n", 1, "tabs"),
        ("a.bin", b"some text", 1, "not a Polyglot book"),
        ("a.docx", "x", 1, "cannot tell the format"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_gets_file_line_and_cause(tmp_path, name, data, line, cause):
    with pytest.raises(InputError, match=f"{name}, line {line}: .*{cause}"):
        read(tmp_path, name, data).as_openings([])


def test_finished_and_repeated_openings_are_skipped_with_a_note(tmp_path):
    notes = []
    book = read(tmp_path, "a.pgn", "1. f3 e5 2. g4 Qh4# 0-1\n1. e4 e5 2. Nf3 *\n1. Nf3 e5 2. e4 *\n")
    assert len(book.as_openings(notes)) == 1
    assert "line 1: skipped" in notes[0]
    assert "1 repeated" in notes[1]


@pytest.mark.parametrize(
    "name",
    [
        "books/fastchess-test",
        "pgn/kasparov-deep-blue-1997",
        "pgn/chessbase-empty-line",
        "pgn/uci-moves",
        "pgn/utf8-bom",
    ],
)
def test_public_pgn_files_end_where_python_chess_ends_them(public_data, name):
    with (public_data / f"{name}.pgn").open(encoding="utf-8-sig") as file:
        expected = [game.end().board().fen() for game in iter(lambda: chess.pgn.read_game(file), None)]
    assert [position.fen for position in read_positions(public_data / f"{name}.pgn").positions] == expected != []


def test_public_variant_games_are_refused(public_data):
    with pytest.raises(InputError, match="only standard chess"):
        read_positions(public_data / "pgn" / "antichess-programfox.pgn")


def test_public_chess960_games_end_where_python_chess_ends_them(public_data):
    with (path := public_data / "pgn" / "cutechess-fischerrandom.pgn").open() as file:
        expected = [game.end().board() for game in iter(lambda: chess.pgn.read_game(file), None)]
    assert [position.board() for position in read_positions(path, chess960=True).positions] == expected != []


@pytest.mark.parametrize("name", ["lichess-a.tsv", "lichess-c.tsv"])
def test_each_lichess_table_loses_its_one_mate(public_data, name):
    path, notes = public_data / "books" / name, []
    assert len(read_positions(path).as_openings(notes)) == len(path.read_text("utf-8").splitlines()) - 2
    assert "checkmate" in notes[0]


@pytest.mark.parametrize(
    "name", ["fastchess-openings.epd", "fastchess-black-to-move.epd", "fastchess-test.pgn", "lasker-trap.bin"]
)
def test_public_books_open_games(public_data, tmp_path, name):
    path = public_data / "books" / name
    config = {"entrants": [{"depth": [1, 2]}], "matches": {"games": 4, "openings": {"file": path}, "max_plies": 10}}
    games = harness.run(config, tmp_path, workers=1, quiet=True, report=False).games
    assert len(games) == 4
    assert set(games["opening_fen"]) <= {position.fen for position in read_positions(path).positions}


@pytest.mark.parametrize(
    ("name", "count"), [("bratko-kopec.epd", 24), ("ccr_one_hour_test.epd", 25), ("mate2.fen", 212)]
)
def test_public_suites_run(public_data, tmp_path, name, count):
    config = {"entrants": [{"depth": 3}], "positions": {"file": public_data / "suites" / name}}
    found = harness.run(config, tmp_path, workers=1, quiet=True, report=False).positions
    assert len(found) == count
    if name == "mate2.fen":
        assert found["score"].min() == 30_000 - 3
    else:
        ungraded = found["position_id"][found["solved"].isna()]
        assert list(ungraded) == (["CCR06"] if name.startswith("ccr") else [])  # Its move is `Bcx3+`.
