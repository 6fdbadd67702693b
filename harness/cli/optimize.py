"""The command `optimize`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli.flags import add_worker_flags

PURPOSE = "tune an entrant's numbers by playing games, with SPSA or a genetic algorithm"


def add_arguments(parser: ArgumentParser) -> None:
    add_worker_flags(parser)
    parser.add_argument("config", metavar="CONFIG", help="a YAML file, or the shipped config piece-values")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: results/NAME")
    parser.add_argument("--cluster", metavar="ADDRESS", help="send the games to this Dask scheduler")


def execute(arguments: Namespace) -> None:
    from harness.learning.optimize.command import optimize

    print(optimize(arguments.config, arguments.out, arguments.workers, arguments.cluster, arguments.quiet))
