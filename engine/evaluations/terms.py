"""What an evaluation is made of. docs/reference/evaluation.md defines each term."""

from dataclasses import dataclass

from engine.constants import FULL_BLEND, MAX_PHASE
from engine.evaluations.network import Network

PIECE_NAMES = ("pawn", "knight", "bishop", "rook", "queen", "king")
_OFFICERS, _RANKS = PIECE_NAMES[1:5], tuple("234567")

TERMS: dict[str, tuple[str, ...]] = {
    "tempo": (),
    "doubled_pawn": (),
    "isolated_pawn": (),
    "supported_pawn": _RANKS[1:],
    "phalanx_pawn": _RANKS,
    "passed_pawn": _RANKS,
    "blocked_passer": _RANKS,
    "free_passer": _RANKS,
    "passer_own_king": _RANKS,
    "passer_enemy_king": _RANKS,
    "bishop_pair": (),
    "bishop_pawns": (),
    "rook_open_file": (),
    "rook_half_open_file": (),
    "outpost": _OFFICERS[:2],
    "safe_mobility": _OFFICERS,
    "cramped": _OFFICERS,
    "king_shelter": tuple("123"),
    "pawn_storm": tuple("1234"),
    "king_open_file": (),
    "king_exposure": (),
    "king_attack": _OFFICERS,
    "king_attackers": tuple("1234"),
    "king_weak_square": (),
    "safe_check": _OFFICERS,
    "pawn_threat": (),
    "push_threat": (),
    "minor_threat": PIECE_NAMES[:5],
    "rook_threat": PIECE_NAMES[:5],
    "hanging": (),
}
"""Each positional term, with the labels of its weights if it has several."""
SLOTS = tuple((term, label) for term, labels in TERMS.items() for label in labels or [""])
"""The order of all their weights."""

Table = tuple[int, ...]
FLAT: Table = (0,) * 64
USUAL_PHASE_WEIGHTS = (0, 1, 1, 2, 4, 0)
USUAL_BLEND = tuple(min(phase, 24) * FULL_BLEND // 24 for phase in range(MAX_PHASE + 1))


def slot(term: str) -> int:
    """The place in `SLOTS` of a term's first weight."""
    return [name for name, _ in SLOTS].index(term)


@dataclass(frozen=True)
class Terms:
    """The weights at one stage of the game. The first three are by kind of piece, pawn to king."""

    pieces: tuple[int, ...] = (100, 300, 300, 500, 900, 0)
    squares: tuple[Table, ...] = (FLAT,) * 6
    mobility: tuple[int, ...] = (0,) * 6
    positional: tuple[int, ...] = (0,) * len(SLOTS)

    def worth(self, piece: int, square: int) -> int:
        """Value plus square bonus of a White piece (pawn is 0) on a square (a1 is 0)."""
        return self.pieces[piece] + self.squares[piece][square ^ 56]


@dataclass(frozen=True)
class Evaluation:
    """A static evaluation as plain data, so that changing a weight never recompiles the engine.

    A position's phase is the sum of `phase_weights` over its pieces. `blend[phase]` is the share of
    the opening terms, out of `FULL_BLEND`; the ending terms get the rest.
    """

    name: str
    opening: Terms
    ending: Terms
    phase_weights: tuple[int, ...] = (0,) * 6
    blend: tuple[int, ...] = (FULL_BLEND,) * (MAX_PHASE + 1)
    mobility_phase: int = 0
    """Mobility counts only from this phase up."""
    mop_up: bool = False
    """Reward driving a bare king to the edge."""
    drawish: bool = False
    """Shrink the score of an ending that is hard to win."""
    network: Network | None = None
    """Its score is added to that of the terms."""

    @property
    def is_positional(self) -> bool:
        """Whether any of `TERMS` has a weight."""
        return any(self.opening.positional) or any(self.ending.positional)

    @property
    def is_costly(self) -> bool:
        """Whether a score takes more than the sums that each move keeps up to date, and mobility."""
        return self.is_positional or self.network is not None

    def share(self, phase: int) -> int:
        """Of the opening terms. Phases past the end of `blend` take its last value."""
        return self.blend[min(phase, len(self.blend) - 1)]
