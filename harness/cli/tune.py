"""The command `tune`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli.flags import share, whole

PURPOSE = "fit an evaluation to the results of games"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sources", type=Path, nargs="+", metavar="SOURCE", help="runs, exports or labelled positions")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="a YAML file; a PNG goes beside it")
    parser.add_argument(
        "--seed", type=whole(0, 2**31 - 1), default=1, metavar="N", help="chooses the held-out games; default: 1"
    )
    parser.add_argument(
        "--lambda",
        type=share,
        default=1.0,
        dest="decay",
        metavar="X",
        help="under 1, the scores of a game's later searches count beside its result; default: 1",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier fit; an edited one is kept")
    parser.add_argument("--quiet", action="store_true", help="show no progress")


def execute(arguments: Namespace) -> None:
    from harness.learning.tune import tune

    options = {key: getattr(arguments, key) for key in ("decay", "seed", "overwrite", "quiet")}
    print(tune(arguments.sources, arguments.out, **options))
