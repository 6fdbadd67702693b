"""The command `compare`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli.flags import add_report_flags

PURPOSE = "write one report over several runs, paired on the positions that they share"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folders", type=Path, nargs="+", metavar="DIR", help="two or more runs, the base first")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a folder outside every run")
    parser.add_argument("--baseline", metavar="NAME", help="compare with this entrant, family, RUN/NAME or run")
    add_report_flags(parser)


def execute(arguments: Namespace) -> None:
    from harness.report import compare_runs

    options = {key: getattr(arguments, key) for key in ("baseline", "language", "quiet")}
    print(compare_runs(arguments.folders, arguments.out, **options))
