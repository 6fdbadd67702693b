"""Whatever text is saved, in whichever encoding, is the text that is read."""

import gzip
import subprocess
import sys
from pathlib import Path

import pytest

from harness import InputError
from harness.files.text import decode
from harness.store import layout
from harness.store.frames import read_frame
from harness.store.source import Source

FILES = [
    "name: {}",
    "# {}\nentrants:\n  - {{depth: 3}}\n",
    '4k3/8/8/8/8/8/8/4K2R w K - id "{}";\n',
    '[White "A"]\n\n1. e4 e5 *\n\n' * 200 + '[White "{}"]\n\n1. d4 *\n',
    "# coding: latin-1\nNAME = '{}'\n",
]
NAMES = ["plain", "é", "Réti", "×", "½-½", "“it’s”", "a\x81é", "α-β", "丁立人", "♞😀"]
UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
SAVED = [*((encoding, mark) for encoding in UNICODE for mark in ("", "\ufeff")), ("cp1252", ""), ("latin-1", "")]
COLUMNS = ["game_id", "entrant"]


def names_in(encoding):
    return [name for name in NAMES if name.encode(encoding, "replace").decode(encoding) == name]


def moves_csv(*names, more=()):
    header = [*layout.RELEASED[layout.MOVES], *more]
    rows = ([at, 1, name, None, "fen", *[None] * (len(header) - 5)] for at, name in enumerate(names))
    return "".join(map(layout.csv_line, [header, *rows]))


def read(folder, data, columns=COLUMNS):
    (folder / layout.MOVES).write_bytes(data)
    source = Source(folder / layout.MOVES)
    if source.problems:
        raise InputError(source.problems[min(source.problems)])
    return read_frame(source, columns)


@pytest.mark.parametrize(("encoding", "mark"), SAVED)
def test_text_comes_back_as_it_was_typed(encoding, mark):
    names = [name for name in names_in(encoding) if name.isprintable() or encoding in UNICODE]
    for text in (file.format(name + pad) for file in FILES for name in names for pad in ("", " ")):
        for ending in ("\n", "\r\n", "\r"):
            assert decode((mark + text.replace("\n", ending)).encode(encoding), Path("file")) == text


@pytest.mark.parametrize(("encoding", "mark"), SAVED)
def test_an_empty_file_is_empty_text_and_no_warning(encoding, mark, caplog):
    assert (decode(mark.encode(encoding), Path("file")), caplog.text) == ("", "")


@pytest.mark.parametrize("data", [gzip.compress(b"1. e4 *", mtime=0), bytes(64), "seed: 1\n".encode("utf-16")[:-1]])
def test_binary_or_damaged_files_are_named(data):
    with pytest.raises(InputError, match="binary file, or damaged text"):
        decode(data, Path("file"))


@pytest.mark.parametrize(("encoding", "mark"), SAVED)
def test_a_csv_keeps_its_names_wherever_its_blocks_end(tmp_path, monkeypatch, encoding, mark):
    names = ["plain"] * 8 + names_in(encoding)[-1:]
    for block in (4, 64, 4096):
        monkeypatch.setattr("harness.store.source._BLOCK", block)
        assert list(read(tmp_path, (mark + moves_csv(*names)).encode(encoding))["entrant"]) == names


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_late_in_a_large_csv_is_read(tmp_path, encoding):
    assert read(tmp_path, moves_csv(*["x" * 99] * 6_000, "Réti").encode(encoding))["entrant"].iloc[-1] == "Réti"


def test_a_csv_cut_within_a_wide_character_is_named(tmp_path):
    with pytest.raises(InputError, match="damaged"):
        read(tmp_path, moves_csv("a").encode("utf-16")[:-1])


@pytest.mark.parametrize("more", [(), ("later",)])
def test_our_csv_may_be_torn_at_any_byte(tmp_path, more):
    data = moves_csv("é", "α", more=more).encode()
    for size in range(len(data) + 1):
        whole_rows = max(data[:size].count(b"\n") - 1, 0)
        assert list(read(tmp_path, data[:size])["entrant"]) == ["é", "α"][:whole_rows]


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_csv_saved_again_needs_no_last_line_break(tmp_path, ending):
    assert list(read(tmp_path, moves_csv("a", "b").rstrip().replace("\n", ending).encode())["entrant"]) == ["a", "b"]


def test_the_decoder_is_not_imported_until_text_is_read():
    code = "import sys, harness.cli, harness.files.text; print('bs4' in sys.modules)"
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).strip() == "False"
