"""The command `init`."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.errors import InputError

PURPOSE = "copy the shipped configs out for editing"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, nargs="?", default=Path("configs"), metavar="DIR", help="default: %(default)s"
    )


def execute(arguments: Namespace) -> None:
    from harness.config import shipped_folder

    shipped = shipped_folder()
    for source in sorted(path for path in shipped.rglob("*.*") if path.suffix != ".pyc"):
        target = arguments.folder / source.relative_to(shipped)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make this folder: {error.strerror}", target.parent) from None
        if target.exists():
            print(f"kept   {target} (it is already there)")
        else:
            shutil.copyfile(source, target)
            print(f"wrote  {target}")
