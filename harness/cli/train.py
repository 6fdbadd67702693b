"""The command `train`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.constants import MAX_UNITS
from harness.cli.flags import add_worker_flags, share, whole

PURPOSE = "train a neural network on games"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", type=Path, nargs="+", metavar="SOURCE", help="runs, exports or labelled positions")
    add("--out", type=Path, required=True, metavar="FILE", help="a .npz file; two PNGs go beside it")
    add("--units", type=whole(1, MAX_UNITS), default=128, metavar="N", help="of the hidden layer; default: 128")
    add("--epochs", type=whole(1, 10_000), default=20, metavar="N", help="passes over the positions; default: 20")
    add("--seed", type=whole(0, 2**31 - 1), default=1, metavar="N", help="of every random choice; default: 1")
    add(
        "--lambda",
        type=share,
        dest="decay",
        metavar="X",
        help="0 learns from scores alone, and 1 from results alone; default: 0.7, or 0.2 for positions without games",
    )
    add("--positions", type=whole(1000, 2**31 - 1), metavar="N", help="learn from only the first N quiet ones")
    add("--overwrite", action="store_true", help="replace an earlier network; one that train did not write is kept")
    add_worker_flags(parser)


def execute(arguments: Namespace) -> None:
    from harness.learning.train import train
    from harness.learning.train.course import Settings

    settings = Settings(*(getattr(arguments, key) for key in Settings._fields))
    options = {key: getattr(arguments, key) for key in ("workers", "overwrite", "quiet")}
    print(train(arguments.sources, arguments.out, settings, **options))
