"""The command `export`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

PURPOSE = "write the runs' moves as one table to train on, with a dataset card"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folders", type=Path, nargs="+", metavar="DIR", help="one or more runs with games")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="a .parquet or .csv file; its card is FILE.md"
    )
    parser.add_argument("--quiet", action="store_true", help="show no progress")


def execute(arguments: Namespace) -> None:
    from harness.datasets.exporting import export

    print(export(arguments.folders, arguments.out, quiet=arguments.quiet))
