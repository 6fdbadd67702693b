"""What counts as a change to code or to a folder."""

import pytest

from harness.files import digests
from harness.files.digests import hash_code, hash_folder

CODE = '''
"""Every kind of syntax whose tree has changed between versions of Python."""
import a.b as c
from . import d

class K(Base, metaclass=M):
    x: int = 0x10
    async def f(self, a, /, b=u"é\\U0001fae8", *c, d=None, e, **g) -> "K":
        return f"{a!r:>{b}} and " "more" f"{c=}{d:}{{}}" f"", [*c][1:, ...], {**g, 1.5: 2j}, b"", -1

match c:
    case [1, *rest] | {"k": None} | K(x=False) if (y := lambda: 0):
        pass
'''


def test_the_digest_of_code_is_the_same_under_every_python():
    """The value was taken under 3.11, 3.12, 3.13 and 3.14. Stored runs hold such digests, so it must never change."""
    assert hash_code(CODE) == "d9440c5fad1efa898569dee35304348c606c1e98c7b47ff5e4e6110613677608"


def test_comments_blank_lines_and_line_endings_are_no_change():
    edited = CODE.replace("import d\n", "import (d)  # why\n\n\n").replace("0x10", "16").replace("\n", "\r\n")
    assert hash_code(b"\xef\xbb\xbf" + edited.encode()) == hash_code(CODE)


def test_any_other_edit_is_one():
    values = ["0", "0.0", "False", "None", "''", "b''", "'a'", "'a '", "'# a'", "f'{a}'", "f'{a!r}'", "f'{a:3}'", "a"]
    values += ["[a, [b]]", "[[a], b]", "a[1:]", "a[:1]", "a - b", "b - a", "lambda *, a=1, b: 0", "lambda *, a, b=1: 0"]
    sources = [*(f"x = {value}" for value in values), "if a:\n b\n c", "if a:\n b\nc", "from . import a", "import a"]
    assert len(set(map(hash_code, sources))) == len(sources)


@pytest.mark.parametrize("read_in_full", [0, 1 << 20])
def test_a_folder_changes_with_a_file_in_it_but_not_with_a_hidden_one(tmp_path, monkeypatch, read_in_full):
    monkeypatch.setattr(digests, "_READ_IN_FULL", read_in_full)
    found = []
    for name, text in [("a", "1"), ("a", "2"), ("b", "2"), (".DS_Store", "x")]:
        (tmp_path / name).write_text(text)
        found.append(hash_folder(tmp_path))
    assert len(set(found[:3])) == 3 and found[3] == found[2]
