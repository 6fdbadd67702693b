"""The command `report`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli.flags import add_report_flags

PURPOSE = "rebuild a run's tables, plots, page and Word document from its files"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    add_report_flags(parser)


def execute(arguments: Namespace) -> None:
    from harness.store.layout import OPTIMIZATION

    if (arguments.folder / OPTIMIZATION).exists():
        from harness.learning.optimize.report import write_report

        print(write_report(arguments.folder, arguments.language))
    else:
        show_report(arguments.folder, arguments.quiet, arguments.language)


def show_report(folder: Path, quiet: bool = False, language: str | None = None) -> None:
    from harness.report import write_report
    from harness.store.reader import Run

    print(write_report(Run(folder), language=language, quiet=quiet))
