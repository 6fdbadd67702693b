"""The command `reproduce`. It is the one place where the harness imports `experiments`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from experiments import PAPERS, reproduce
from harness.cli.flags import add_worker_flags

PURPOSE = "recompute a paper's tables beside the printed ones"


def add_arguments(parser: ArgumentParser) -> None:
    add_worker_flags(parser)
    parser.add_argument("paper", choices=(*PAPERS, "all"))
    parser.add_argument("--out", type=Path, default=Path("results/papers"), metavar="DIR", help="default: %(default)s")


def execute(arguments: Namespace) -> None:
    print(reproduce(arguments.paper, arguments.out, workers=arguments.workers, quiet=arguments.quiet))
