"""Errors that the command line shows as a message, without a traceback."""

from pathlib import Path


class InputError(ValueError):
    """Bad input, found before anything was written. Exit status 2."""

    def __init__(self, message: str, file: Path | str | None = None, line: int | None = None) -> None:
        place = "" if file is None else f"{file}: " if line is None else f"{file}, line {line}: "
        super().__init__(place + message)
        self.cause, self.line = message, line


class ForOptimize(InputError):
    """A config with an `optimize` section was read as that of a run."""


class RunError(RuntimeError):
    """A run had to stop. What it wrote is kept, and the same command resumes it. Exit status 1."""
