"""The command `lab`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli.flags import add_page_flags

PURPOSE = "set up an experiment in a browser, run it, and get its report"


def add_arguments(parser: ArgumentParser) -> None:
    add_page_flags(parser)
    parser.add_argument("--results", type=Path, default=Path("results"), metavar="DIR", help="default: results")


def execute(arguments: Namespace) -> None:
    from harness import web
    from harness.web.offer import Offer

    web.serve("lab", "The lab is at", Offer(Path.cwd()), arguments.results, arguments.port, not arguments.no_browser)
