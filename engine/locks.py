"""Locks between processes."""

from pathlib import Path

from filelock import BaseFileLock, FileLock


def file_lock(path: Path) -> BaseFileLock:
    return FileLock(path)
