"""The command `uci`, and the program `plyground-uci`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from harness import cli
from harness.cli.flags import CONFIG_HELP
from harness.errors import InputError

PURPOSE = "run a built-in entrant as a UCI engine"
_ENTRANT_HELP = "an entrant's name, as `check` lists it"


def main() -> int:
    """`plyground-uci`, for a GUI that takes only a path. With no arguments, it is the strongest preset."""
    parser = ArgumentParser(prog="plyground-uci", description="A UCI engine: the preset neural, or a config's entrant.")
    parser.add_argument("--config", help=CONFIG_HELP)
    parser.add_argument("--entrant", help=_ENTRANT_HELP)
    parser.set_defaults(command="uci", execute=execute, preset="neural")
    return cli.main(parser=parser)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", nargs="?", metavar="CONFIG", help=CONFIG_HELP)
    parser.add_argument("entrant", nargs="?", metavar="ENTRANT", help=_ENTRANT_HELP)
    parser.set_defaults(preset=None)


def execute(arguments: Namespace) -> None:
    from engine import Options, values
    from engine.uci import serve

    options, name = None, arguments.entrant
    if arguments.config:
        from harness.config import load_config

        entrants = load_config(arguments.config).entrants
        builtin = {entrant.name: entrant for entrant in entrants if isinstance(entrant.player, Options)}
        if not builtin:
            raise InputError("no entrant is the built-in engine, so none can be served", arguments.config)
        if not name and len(builtin) == 1:
            [name] = builtin
        if name not in builtin:
            cause = f"no built-in entrant is named '{name}'" if name else "name an entrant"
            raise InputError(f"{cause}; {values.suggest(name, builtin)}", arguments.config)
        entrant = builtin[name]
        options = replace(entrant.player, **entrant.limit._asdict())  # Under `tc`, the GUI's clock takes its place.
    elif name:
        raise InputError(f"the entrant '{name}' needs its config; add --config=FILE")
    elif name := arguments.preset:
        options = replace(Options.parse({"preset": name}), depth=None)
    serve(options, " ".join(filter(None, ["plyground", name])))
