"""The command `uci`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from harness.cli.flags import CONFIG_HELP
from harness.errors import InputError

PURPOSE = "run a built-in entrant as a UCI engine"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", nargs="?", metavar="CONFIG", help=CONFIG_HELP)
    parser.add_argument("entrant", nargs="?", metavar="ENTRANT", help="an entrant's name, as `check` lists it")


def execute(arguments: Namespace) -> None:
    from engine import Options, values
    from engine.uci import serve

    options = None
    if arguments.config:
        from harness.config import load_config

        entrants = load_config(arguments.config).entrants
        builtin = {entrant.name: entrant for entrant in entrants if isinstance(entrant.player, Options)}
        if arguments.entrant not in builtin:
            cause = f"no built-in entrant is named '{arguments.entrant}'" if arguments.entrant else "name an entrant"
            raise InputError(f"{cause}; {values.suggest(arguments.entrant, builtin)}", arguments.config)
        entrant = builtin[arguments.entrant]
        options = replace(entrant.player, **entrant.limit._asdict())  # Under `tc`, the GUI's clock takes its place.
    serve(options, " ".join(filter(None, ["plyground", arguments.entrant])))
