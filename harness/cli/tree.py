"""The command `tree`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from harness.cli.flags import add_page_flags
from harness.errors import InputError

PURPOSE = "draw a search's tree for a thesis, or explore it in a browser"
_FORMATS = (".svg", ".pdf", ".png")


def add_arguments(parser: ArgumentParser) -> None:
    add_page_flags(parser)
    parser.add_argument("--fen", help="the position; default: a small example")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE[,VALUE]",
        help="a search option; the depth is 3 unless a limit is set. Two values give two trees",
    )
    parser.add_argument("--under", default="", metavar="MOVES", help="record only the subtree under this line")
    parser.add_argument("--language", default="en", metavar="CODE", help="of the figure: en, or id for Indonesian")
    parser.add_argument("--out", type=Path, metavar="FILE", help=".svg, .pdf or .png; without it, the explorer opens")


def execute(arguments: Namespace) -> None:
    from engine import Options
    from harness.traces.settings import EXAMPLE_FEN, read_board, read_words

    if arguments.out and arguments.out.suffix.lower() not in _FORMATS:
        raise InputError(f"the figure's name must end in {', '.join(_FORMATS)}", arguments.out)
    try:
        board = read_board(arguments.fen or EXAMPLE_FEN)
        shared, sides = _sides(arguments.set)
        searches = [Options.parse(read_words([*shared, *own])) for own in sides]
        if arguments.out:
            _draw(board, searches, arguments)
        else:
            from harness import web
            from harness.web.explorer_question import opening
            from harness.web.offer import Offer

            first, with_files = opening(board, shared, sides, arguments.under)
            offer = Offer(Path.cwd(), searches=with_files)
            web.serve(first, "Explore at", offer, Path("results"), arguments.port, not arguments.no_browser)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(str(error)) from None


def _sides(words: list[str]) -> tuple[list[str], list[list[str]]]:
    """The words that the searches share, and each one's own."""
    from engine.options import LIMITS
    from harness.traces.settings import EXAMPLE_DEPTH, read_words

    if not read_words(words).keys() & set(LIMITS):
        words = [f"depth={EXAMPLE_DEPTH}", *words]
    varied = [word for word in words if "," in word]
    if not varied:
        return words, [[]]
    key, _, values = varied[0].partition("=")
    if len(varied) > 1 or not len(values.split(",")) == len(set(values.split(","))) == 2:
        raise ValueError("two trees fit a page: give one option two different values, like killer=off,weighted")
    return [word for word in words if word not in varied], [[f"{key}={own}"] for own in values.split(",")]


def _draw(board: Any, searches: list[Any], arguments: Namespace) -> None:
    from harness.figures.chart import figure_file
    from harness.languages import speaking
    from harness.store.edits import write_keeping_edits
    from harness.traces.figure.drawing import draw_trees
    from harness.traces.record import record

    with speaking(arguments.language):
        traces = [record(board, options, arguments.under) for options in searches]
        write_keeping_edits(arguments.out, figure_file(draw_trees(traces), arguments.out.suffix.lower()))
    for own in traces:
        print(f"{own.options.name}: {own.result.nodes:,} nodes, best move {board.san(own.result.move)}")
    print(f"Figure: {arguments.out}")
