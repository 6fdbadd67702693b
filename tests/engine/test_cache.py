"""The compiler's cache, damaged or with nowhere to live. A tiny entry point stands for the engine."""

import os
import subprocess
import sys

import pytest

from engine.system.user_folders import writable_folder
from tests.runs import ROOT

DAMAGE = """
import numba
from numba.core import event
from engine.core.jit import CACHE, entry_point

def triple(x):
    return 3 * x

def load(name):
    with event.install_recorder("numba:compile") as compiler:
        print(name, entry_point(numba.int64)(triple)(14), "compiled" if compiler.buffer else "loaded")

def flipped(data):
    return data[: len(data) // 2] + bytes([data[len(data) // 2] ^ 255]) + data[len(data) // 2 + 1 :]

load("new")
for pattern in ("*.nbi", "*.nbc", "checksum"):
    for damage in (lambda data: b"", lambda data: data[: len(data) // 2], flipped):
        (file,) = CACHE.rglob(pattern)
        file.write_bytes(damage(file.read_bytes()))
        load("damaged")
        load("mended")
"""

BUILDS = """
import sys
import numba, numpy
from engine.core.jit import compiled, entry_point, technique

@technique(otherwise=7)
def worth(state):
    return 1

@compiled
def leaves(state, depth):
    return worth(state) if depth < 2 else leaves(state, depth - 1) + leaves(state, depth - 2)

def search(states, depth):
    return leaves(states[0], depth)

for mark in sys.argv[1:]:
    states = numpy.zeros(1, [(mark, "i8")])
    print(entry_point(numba.typeof(states), numba.int64)(search)(states, 5))
"""


def printed(script, *arguments):
    environment = os.environ | {"PLYGROUND_CACHE": str(script.parent / "cache"), "PYTHONPATH": str(ROOT)}
    return subprocess.check_output([sys.executable, script, *arguments], env=environment, text=True).splitlines()


def test_an_empty_cut_or_corrupted_file_is_compiled_again_and_then_kept(tmp_path):
    (script := tmp_path / "damage.py").write_text(DAMAGE)
    assert printed(script) == ["new 42 compiled", *["damaged 42 compiled", "mended 42 loaded"] * 9]


def test_builds_that_two_processes_compiled_do_not_call_each_others_code(tmp_path):
    """Fibonacci's tree of depth 5 has 8 leaves, and each is worth 1 in the full build and 7 in the plain one."""
    (script := tmp_path / "builds.py").write_text(BUILDS)
    assert printed(script, "plain_build") + printed(script, "full_build") == ["56", "8"]
    assert printed(script, "plain_build", "full_build") == ["56", "8"]


@pytest.mark.skipif(os.name == "nt", reason="a home is always known there")
@pytest.mark.parametrize("home", ["unwritable", "unknown"])
def test_without_a_home_a_private_temporary_folder_serves(home, tmp_path, monkeypatch):
    import platformdirs

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", os.devnull)
    if home == "unknown":
        monkeypatch.delenv("HOME")
        monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    folder = writable_folder(lambda: platformdirs.user_cache_dir("plyground"), "code")
    assert folder.is_dir() and folder.parent.parent == tmp_path and folder.parent.stat().st_mode & 0o077 == 0
