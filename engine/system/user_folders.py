"""Where plyground keeps files of its own, even for a user whose home is read-only or missing."""

import contextlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path


def writable_folder(usual: Callable[[], str], name: str) -> Path:
    """The folder `name` in the usual place, or else among the temporary files."""
    for root in (usual, _private_temporary_folder):
        with contextlib.suppress(OSError, RuntimeError):  # platformdirs raises the latter where there is no home.
            folder = Path(root(), name)
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    raise OSError("cannot write to the home folder or to the temporary folder; set TMPDIR to a writable folder")


def _private_temporary_folder() -> str:
    """The cache holds code, so a folder that another user made will not do."""
    user = os.getuid() if hasattr(os, "getuid") else 0
    folder = Path(tempfile.gettempdir(), f"plyground-{user}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != user:
        raise PermissionError(folder)
    return str(folder)
