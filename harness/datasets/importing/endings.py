"""Why an imported game ended: by its last position, its `Termination` tag and its last comment."""

import re

import chess

from harness.books.position import one_line
from harness.matches.referee import ending
from harness.players.termination import Termination, fits

_OURS = re.compile(rf"(?:^|\sms|\])\s+({'|'.join(Termination)})$")
_TAKEN_AS_STATED = set(Termination) - {Termination.CHECKMATE, Termination.TIME}
_THEIRS = re.compile(
    r"\b(?:(?:White|Black)(?: (?:wins|mates|resigns|loses|makes|disconnects)|'s connection)|Draw by)\b[^\[\]]*$"
)
_FAILURES = {
    r"time forfeit|^time$|(loses|wins|won) on time|by timeout": Termination.TIME_FORFEIT,
    r"illegal move": Termination.ILLEGAL_MOVE,
    r"disconnects": Termination.CRASH,
    r"connection stalls|stalled connection": Termination.TIMEOUT,
    r"abandoned|rules infraction": Termination.FORFEIT,
}
_DECISIONS = {
    r"SyzygyTB": (Termination.TABLEBASE, Termination.TABLEBASE),
    r"adjudication": (Termination.ADJUDICATED_RESIGN, Termination.ADJUDICATED_DRAW),
    r"resign|^normal$": (Termination.RESIGNATION, None),
    r"agreement|^normal$": (None, Termination.AGREEMENT),
}
"""For a win and for a draw. A normal end that the board does not explain is one that the players chose."""


def stated_reason(tag: str, last_comment: str) -> str:
    """In the words of the program that wrote the game."""
    if ours := _OURS.search(last_comment):
        return ours[1]
    theirs = _THEIRS.search(one_line(last_comment))
    return one_line("; ".join(filter(None, [tag, theirs and theirs[0]])))[:200]


def termination_of(board: chess.Board, white_score: float, reason: str) -> Termination:
    """Raises `ValueError` if the board rules the result out."""
    drawn = white_score == 0.5
    if reason in _TAKEN_AS_STATED and fits(reason, white_score):
        return Termination(reason)
    failure = next((own for words, own in _FAILURES.items() if re.search(words, reason, re.IGNORECASE)), None)
    if failure and not drawn:
        return failure
    if by_rule := ending(board, occurrences=3):
        if by_rule[0] == white_score:
            return by_rule[1]
        if by_rule[1] in (Termination.CHECKMATE, Termination.STALEMATE) and not failure:
            raise ValueError(f"the result does not agree with the {by_rule[1]} on the board")
    if failure == Termination.TIME_FORFEIT:
        return Termination.TIME_WITHOUT_MATERIAL
    decisions = (own[drawn] for words, own in _DECISIONS.items() if re.search(words, reason, re.IGNORECASE))
    return next(filter(None, decisions), Termination.UNKNOWN_DRAW if drawn else Termination.UNKNOWN_WIN)
