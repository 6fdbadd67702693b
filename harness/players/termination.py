"""Why a game ended. The values are what `games.csv` and the pages hold."""

from enum import StrEnum, auto


class Termination(StrEnum):
    CHECKMATE = auto()
    STALEMATE = auto()
    INSUFFICIENT_MATERIAL = auto()
    THREEFOLD_REPETITION = auto()
    FIFTY_MOVES = auto()
    MAX_PLIES = auto()
    ADJUDICATED_DRAW = auto()
    ADJUDICATED_RESIGN = auto()
    TABLEBASE = auto()
    ILLEGAL_MOVE = auto()
    TIMEOUT = auto()
    CRASH = auto()
    EXCEPTION = auto()
    TIME_FORFEIT = auto()
    """A flag fell."""
    TIME = auto()
    """A flag fell on the play page."""
    TIME_WITHOUT_MATERIAL = auto()
    """A flag fell, but the other side cannot mate."""
    # Only imported games end in the other ways.
    RESIGNATION = auto()
    AGREEMENT = auto()
    FORFEIT = auto()
    UNKNOWN_WIN = auto()
    UNKNOWN_DRAW = auto()

    @property
    def pgn_tag(self) -> str:
        """The PGN standard's word for it."""
        if self in (Termination.TIME_FORFEIT, Termination.TIME, Termination.TIME_WITHOUT_MATERIAL):
            return "time forfeit"
        if self in FORFEITS:
            return "rules infraction"
        adjudicated = Termination.MAX_PLIES, Termination.ADJUDICATED_DRAW, Termination.ADJUDICATED_RESIGN
        return "adjudication" if self in (*adjudicated, Termination.TABLEBASE) else "normal"


FORFEITS = (
    *(Termination.ILLEGAL_MOVE, Termination.TIMEOUT, Termination.CRASH, Termination.EXCEPTION),
    *(Termination.TIME_FORFEIT, Termination.FORFEIT),
)
"""A player failed, and lost for it."""
_DRAWS = (
    *(Termination.STALEMATE, Termination.INSUFFICIENT_MATERIAL, Termination.THREEFOLD_REPETITION),
    *(Termination.FIFTY_MOVES, Termination.MAX_PLIES, Termination.ADJUDICATED_DRAW, Termination.TIME_WITHOUT_MATERIAL),
    *(Termination.AGREEMENT, Termination.UNKNOWN_DRAW),
)
UNPLAYED = (*FORFEITS, Termination.TIME, Termination.TIME_WITHOUT_MATERIAL)
"""The result does not come from the board."""


def fits(termination: str, white_score: float) -> bool:
    """Whether a game that ended in this way can have this result."""
    return termination == Termination.TABLEBASE or (termination in _DRAWS) == (white_score == 0.5)
