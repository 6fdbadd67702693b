"""The judge of the test positions: a UCI engine that is started and checked as an entrant is, but plays no part."""

from collections.abc import Mapping

from harness.config.document import Document, KeyPath
from harness.config.sections import Judge
from harness.players.protocol import Limit
from harness.players.uci import UciEntrant, find_uci_program

JUDGE_PATH = ("positions", "judge")
JUDGE = "the judge"
"""Its name in messages, and among a worker's players."""


def read_judge(document: Document, given: Judge, entrants: Mapping[str, KeyPath], notes: list[str]) -> UciEntrant:
    """Raises `InputError`."""
    if JUDGE in entrants:
        raise document.error(entrants[JUDGE], f"'{JUDGE}' is the judge's name; give this entrant another")
    try:
        program = find_uci_program(given.uci, document.folder, given.timeout_s)
    except ValueError as error:
        raise document.error((*JUDGE_PATH, "uci"), f"judge: {error}") from None
    threaded = any(key.lower() == "threads" and str(value) != "1" for key, value in given.options.items())
    if given.time_ms or threaded:
        cause = "is limited by time" if given.time_ms else "has several threads"
        notes.append(f"the judge {cause}, so another run would give other losses")
    limit = Limit(given.depth, given.nodes, given.time_ms)
    return UciEntrant(JUDGE, JUDGE, limit, program, given.options, folder=document.folder.absolute())
