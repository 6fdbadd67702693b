"""The command `perft`."""

from argparse import ArgumentParser, Namespace
from time import perf_counter

from harness.cli.flags import whole
from harness.errors import InputError

PURPOSE = "count the legal move sequences of a given length"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("depth", type=whole(0, 32), metavar="DEPTH")
    parser.add_argument("--fen", help="of standard chess or Chess960; default: the starting position")


def execute(arguments: Namespace) -> None:
    import chess

    import engine
    from engine.reference.rules import require_sound
    from harness.books.fen import typed_board

    try:
        board = typed_board(chess.STARTING_FEN if arguments.fen is None else arguments.fen)
        require_sound(board)
    except ValueError as error:
        raise InputError(f"--fen: {error}") from None
    engine.perft(board, 1)
    start = perf_counter()
    count = engine.perft(board, arguments.depth)
    seconds = perf_counter() - start
    position = board.fen() + " in Chess960" * board.chess960
    print(f"perft {arguments.depth} of {position}: {seconds:.3f} s, {count / seconds / 1e6:,.1f} M nodes/s")
    print(count)
