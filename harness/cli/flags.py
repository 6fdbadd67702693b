"""Arguments that several commands take."""

import argparse
from collections.abc import Callable
from contextlib import suppress

CONFIG_HELP = "a YAML file, or the name of a shipped config such as killer"


def whole(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not text.isdecimal() or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"expected a whole number from {low} to the limit of {high}, got '{text}'")
        return int(text)

    return read


def share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected a number from 0 to 1, like 0.9, got '{text}'")


def add_worker_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=whole(1, 1024), metavar="N", help="default: one for each usable core")
    _add_quiet(parser)


def add_report_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", metavar="CODE", help="en, or id for Indonesian; default: as the config said")
    _add_quiet(parser)


def _add_quiet(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quiet", action="store_true", help="show no progress bar")


def add_page_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=whole(0, 65535), default=0, help="of the page; default: any free one")
    parser.add_argument("--no-browser", action="store_true", help="print the page's address, and do not open it")
