"""The command `import`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

PURPOSE = "make a run of the games that another program has saved as PGN"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE.pgn", help="one or more, which may be packed")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder")
    parser.add_argument("--quiet", action="store_true", help="show no progress")


def execute(arguments: Namespace) -> None:
    from harness.datasets.importing import import_games

    print(import_games(arguments.files, arguments.out, quiet=arguments.quiet))
