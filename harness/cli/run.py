"""The command `run`."""

import contextlib
from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli.flags import CONFIG_HELP, add_page_flags, add_worker_flags
from harness.cli.report import show_report

PURPOSE = "play what is missing from an experiment, then report"


def add_arguments(parser: ArgumentParser) -> None:
    add_worker_flags(parser)
    add_page_flags(parser)
    parser.add_argument("config", metavar="CONFIG", help=f"{CONFIG_HELP}, or a run's folder")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: results/NAME, or the folder given as CONFIG")
    parser.add_argument("--extend", action="store_true", help="continue a run whose config has grown")
    parser.add_argument(
        "--repair", action="store_true", help="back up damaged files, keep what is whole, play the rest"
    )
    parser.add_argument("--cluster", metavar="ADDRESS", help="send the work to this Dask scheduler")
    parser.add_argument("--watch", action="store_true", help="follow the run in a browser")
    parser.add_argument("--language", metavar="CODE", help="of the report: en or id; default: as the config says")
    parser.add_argument("--no-report", action="store_true", help="write the data only")


def execute(arguments: Namespace) -> None:
    from harness import languages
    from harness.running.setup import open_run

    if arguments.language:
        languages.language(arguments.language)  # A wrong code is refused before the games, not after them.
    with contextlib.ExitStack() as stack:
        runner = stack.enter_context(
            open_run(
                arguments.config,
                arguments.out,
                arguments.workers,
                arguments.cluster,
                arguments.quiet,
                extend=arguments.extend,
                repair=arguments.repair,
            )
        )
        if arguments.watch:
            from harness.web import watching

            stack.enter_context(watching(runner.folder, arguments.port, not arguments.no_browser))
        runner.play()
        if arguments.no_report:
            print(f"Data: {runner.folder}")
        else:
            show_report(runner.folder, arguments.quiet, arguments.language)
