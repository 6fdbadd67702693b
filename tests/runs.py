"""Helpers for tests that run experiments."""

import csv
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import yaml

from tests.interruptible import flag_of

ROOT = Path(__file__).parent.parent
DATA = Path(__file__).parent / "data"
RELEASE_1 = DATA / "release-1"
MOCK_ENGINE = str(Path(__file__).parent / "mock_engine.py")
TIMES = {"time_ns", "cpu_ns", "waited_ns", "repeats", "white_time_ns", "black_time_ns", "host", "cpu"}
TEXT = {"encoding": "utf-8", "errors": "replace"}
"""How to read a command's output. On Windows a pipe may get the system's code page."""


def write_config(folder, config, name="test.yaml"):
    path = Path(folder) / name
    path.write_text(config if isinstance(config, str) else yaml.safe_dump(config, sort_keys=False), encoding="utf-8")
    return path


def command(*arguments):
    return [sys.executable, "-m", "harness", *map(str, arguments)]


def cli(*arguments, **options):
    """In a process of its own."""
    options = {"cwd": ROOT, "timeout": 300, **options}
    return subprocess.run(command(*arguments), capture_output=True, **TEXT, **options)


def start(*arguments, **options):
    """In a process that `interrupt` can reach."""
    words = command(*arguments)
    if sys.platform == "win32":
        words[2] = "tests.interruptible"
    return subprocess.Popen(words, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **TEXT, **options)


def interrupt(process):
    """Press Ctrl-C."""
    if sys.platform == "win32":
        flag_of(process.pid).touch()
    else:
        process.send_signal(signal.SIGINT)


def rows(folder, name):
    with (Path(folder) / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    """All that two runs of one config must share: every row and PGN line, but for times, in any order."""
    found = {}
    for name in ("games.csv", "moves.csv", "positions.csv", "entrants.csv"):
        found[name] = sorted(tuple(v for k, v in row.items() if k not in TIMES) for row in rows(folder, name))
    pgn = re.sub(r"[\d.]+ ms", "", (Path(folder) / "games.pgn").read_text(encoding="utf-8"))
    return found | {"games.pgn": sorted(pgn.split("[Event "))}


def line_count(path):
    return Path(path).read_bytes().count(b"\n") if Path(path).exists() else 0


def wait_for(condition, patience_s=120):
    """The patience only keeps a broken test from hanging."""
    deadline = time.monotonic() + patience_s
    while not (found := condition()):
        assert time.monotonic() < deadline, "the awaited event never came"
        time.sleep(0.005)
    return found


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def mock(behaviour, *extra):
    return [sys.executable, MOCK_ENGINE, behaviour, *map(str, extra)]
