"""The command `play`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli.flags import add_page_flags
from harness.errors import InputError

PURPOSE = "play against the engine in a browser"


def add_arguments(parser: ArgumentParser) -> None:
    add_page_flags(parser)
    parser.add_argument("--plugin", metavar="FILE", help="also offer searches with this plug-in")


def execute(arguments: Namespace) -> None:
    from engine import OptionError, Options
    from engine.options import read_option
    from harness import web
    from harness.players.plugin_trial import try_plugin
    from harness.web.offer import Offer

    try:
        if plugin := arguments.plugin and read_option("plugin", arguments.plugin):
            try_plugin(Options.parse({"plugin": plugin}))
    except OptionError as error:
        raise InputError(str(error)) from None
    web.serve("play", "Play at", Offer(Path.cwd(), plugin), Path("results"), arguments.port, not arguments.no_browser)
