"""A built-in entrant as a UCI engine."""

import os
import sys

from engine.options import Options
from engine.system.stdin import take_stdin
from engine.uci.session import Session


def serve(options: Options | None, name: str) -> None:
    """Speak UCI on standard input and output until `quit` or the end of input."""
    session = Session(options, name, sys.stdout)
    try:
        with os.fdopen(take_stdin(), encoding="utf-8-sig", errors="replace") as commands:
            session.run(commands)
    finally:
        session.stop()
    if session.searchers.loading:
        # The compiler cannot be interrupted, and an orderly exit would pull its libraries away under it.
        os._exit(0)
