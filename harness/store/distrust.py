"""The mark of a run whose plug-in was found to play differently from its Python."""

from pathlib import Path

from harness.errors import RunError

_FILE = "plugin-difference.txt"


def distrust(folder: Path, cause: str) -> RunError:
    """Returns the error to raise."""
    (folder / _FILE).write_text(cause, "utf-8")
    return RunError(cause)


def require_trust(folder: Path) -> None:
    if (folder / _FILE).exists():
        raise RunError((folder / _FILE).read_text("utf-8"))
