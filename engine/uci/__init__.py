"""A built-in entrant as a UCI engine."""

import io
import os
import sys

from engine.options import Options
from engine.uci.session import Session


def serve(options: Options | None, name: str) -> None:
    """Speak UCI on standard input and output until `quit` or the end of input."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    session = Session(options, name, sys.stdout)
    try:
        session.run(sys.stdin)
    finally:
        session.stop()
    if session.loading:
        # The compiler cannot be interrupted, and an orderly exit would pull its libraries away under it.
        os._exit(0)
