"""Paths in text that goes into a run's files."""

from pathlib import Path

import chess
import pytest

from harness.files.paths import Paths
from harness.players.protocol import Forfeit


@pytest.fixture
def paths(monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: Path("/data/Some User").absolute())
    return Paths(Path.home() / "my study")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("{home}/my study/nets/a.pb", "nets/a.pb"),
        ("{home}/my study 2/nets/a.pb", "a.pb"),
        ("{home}/my study/../private/a.pb", "a.pb"),
        ("HOME is {home}.", "HOME is ~."),
        ("\x1b[31m{home}/private/a.pb", "\x1b[31ma.pb"),
        ("/home/user", "~"),
        ("../../private/engine", "engine"),
        ("~/private/engine", "engine"),
        ("/srv/user/tb 3-4-5/:/srv/user/six", "tb 3-4-5:six"),
        ("--weights=/srv/user/lr=0.1/a.pb --book=/srv/user/b.bin -w/srv/user/c", "--weights=a.pb --book=b.bin -wc"),
        ("No such file: '/srv/o'user/a.txt', '/srv/user/b.txt'", "No such file: 'a.txt', 'b.txt'"),
        ("no /srv/user/a.nnue in 8/8/8/8/8/8/8/K1k5 w", "no a.nnue in 8/8/8/8/8/8/8/K1k5 w"),
        (r"C:\Users\User, Some\OneDrive - A School\my net.pb is bad", "my net.pb is bad"),
        (r"open('C:\\Program Files (x86)\\user\\a.pb')", "open('a.pb')"),
        (r"\\server\user\a.pb, \\?\D:\user\b.pb and ..\user\c.pb", "a.pb, b.pb and c.pb"),
        ("D:/user/player.py:Guest", "player.py:Guest"),
        ("file:///srv/user/a.pb", "a.pb"),
        ("/srv/old/engine /srv/new/engine /srv/old/engine", "engine engine[#2] engine"),
    ],
)
def test_a_path_from_outside_keeps_only_its_file_s_name(paths, text, shown):
    assert paths.hide(text.replace("{home}", str(Path.home()))) == shown


@pytest.mark.parametrize(
    "text",
    [chess.STARTING_FEN, "40/60+1", "1/2-1/2", "nets/old/a.pb", "https://example.org/a/b", "a / b // c / d", r"'\n\t'"],
)
def test_other_text_is_left_alone(paths, text):
    assert paths.hide(text) == text


def test_a_message_that_is_cut_short_does_not_end_in_a_folder_s_name(paths):
    for padding in range(970, 1000):
        assert "us" not in paths.hide(Forfeit("crash", "x" * padding + " /srv/user/nets/a.pb").detail)
