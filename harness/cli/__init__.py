"""The command line. A command is a module with `PURPOSE`, `add_arguments` and `execute`.

Each imports what it needs when it runs, so `--help` is instant. Progress goes to stderr and results to stdout.
"""

import argparse
import atexit
import gc
import importlib
import io
import sys
from collections.abc import Sequence

from harness.errors import InputError, RunError
from harness.version import __version__

_RESUMING = ("run", "train", "optimize")
_COMMANDS = (
    *("lab", "run", "check", "report", "compare", "import", "export", "tune", "train", "optimize", "tree", "init"),
    *("perft", "bench", "watch", "play", "uci", "reproduce"),
)


def main(argv: Sequence[str] | None = None, parser: argparse.ArgumentParser | None = None) -> int:
    """Exit status: 0 done, 2 bad input, 130 interrupted, 1 anything else."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Windows would give a file or pipe its code page.
    arguments = parser.parse_args(argv) if parser else _parse(argv)
    resume = " Finished work is kept, and the same command resumes." * (arguments.command in _RESUMING)
    # A command starts by importing large libraries. At Python's own threshold, collecting takes a fifth of that time.
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # Or Python would spend a second on freeing a report's objects as it exits.
    try:
        arguments.execute(arguments)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    except (RunError, OSError) as error:
        print(f"Stopped: {error}.{resume}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"\nInterrupted.{resume}", file=sys.stderr)
        return 130
    finally:
        gc.set_threshold(*usual)
    return 0


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    arguments, unknown = parser.parse_known_args(argv)
    if unknown:
        from harness.config.fastchess import ADVICE, their_word

        words = dict.fromkeys(their_word(own) for own in unknown if own.startswith("-") or "=" in own)
        hints = [f"\n  '{own}' is a word of fastchess or cutechess. {ADVICE[own]}." for own in words if own]
        parser.error(f"unrecognized arguments: {' '.join(unknown)}" + "".join(hints) * (arguments.command == "run"))
    return arguments


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="plyground", description="A laboratory for chess search algorithms.")
    parser.add_argument("--version", action="version", version=f"plyground {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in _COMMANDS:
        module = importlib.import_module(f"{__name__}.{name}")
        purpose = module.PURPOSE
        command = commands.add_parser(name, help=purpose, description=purpose[0].upper() + purpose[1:] + ".")
        command.set_defaults(execute=module.execute)
        module.add_arguments(command)
    return parser
