"""The command `play`."""

from argparse import ArgumentParser, Namespace

from harness.cli.flags import add_page_flags

PURPOSE = "play against the engine in a browser"


def add_arguments(parser: ArgumentParser) -> None:
    add_page_flags(parser)
    parser.add_argument("--plugin", metavar="FILE", help="also offer searches with this plug-in")


def execute(arguments: Namespace) -> None:
    from harness import web

    web.play(arguments.port, not arguments.no_browser, arguments.plugin)
