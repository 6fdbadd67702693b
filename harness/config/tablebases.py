"""The two uses of a tablebase in a config, and the positions that suit each."""

from collections.abc import Callable
from pathlib import Path

from harness.books import Position
from harness.config.document import Document, KeyPath
from harness.languages import counted
from harness.matches.tablebase import Tablebase, some

ADJUDICATING, JUDGING = "matches.adjudication.tablebase", "positions.judge.tablebase"


def read_tablebase(document: Document, key: str, given: str, notes: list[str]) -> Tablebase:
    """Raises `InputError`."""
    try:
        tablebase = Tablebase.at(document.folder.absolute() / Path(given).expanduser(), needs_dtz=key == JUDGING)
    except (ValueError, OSError, RuntimeError) as error:
        raise document.error(_path(key), f"tablebase: {error}") from None
    if key == ADJUDICATING and (gaps := tablebase.gaps()):
        notes.append(f"the tablebase lacks {some(gaps)}, so games play on in those endings")
    return tablebase


def undecided(document: Document, tablebase: Tablebase, book: list[Position], notes: list[str]) -> list[Position]:
    """The openings whose games would not end before their first move. Raises `InputError`."""
    inside = _covered_by(tablebase)
    if not (kept := [own for own in book if not inside(own)]):
        cause = "every opening is in the tablebase, so no move would be played; remove the tablebase to play them out"
        raise document.error(_path(ADJUDICATING), cause)
    if skipped := len(book) - len(kept):
        notes.append(f"skipped {counted(skipped, 'opening')} that the tablebase has decided already")
    return kept


def judgeable(
    document: Document, tablebase: Tablebase, suite: list[Position], skip: bool, notes: list[str]
) -> list[Position]:
    """The test positions that are in the tables. Raises `InputError`, unless it may `skip` the others."""
    inside = _covered_by(tablebase)
    kept = [own for own in suite if inside(own)]
    if outside := len(suite) - len(kept):
        first, among = next(own for own in suite if not inside(own)), f"{outside:,} of {len(suite):,} positions"
        if not (kept and skip):
            cause = f"the tablebase does not hold {among}, such as {first.fen} on line {first.line}"
            limits = f"its tables have at most {tablebase.pieces} pieces, kings included, and no castling rights"
            fix = "; add 'skip_invalid: on' under positions to go on without them" * bool(kept)
            raise document.error(_path(JUDGING), f"{cause}; {limits}{fix}")
        notes.append(f"skipped {among}, which the tablebase does not hold")
    return kept


def _covered_by(tablebase: Tablebase) -> Callable[[Position], bool]:
    """Counting the letters spares a long book the parsing of its positions."""
    return lambda own: (
        sum(map(str.isalpha, own.fen.partition(" ")[0])) <= tablebase.pieces and tablebase.covers(own.board())
    )


def _path(key: str) -> KeyPath:
    return tuple(key.split("."))
