"""The named evaluations. Square tables read a8 ... h8 first, from White's side."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath

import yaml

from engine.constants import FULL_BLEND, MAX_PHASE
from engine.evaluations.network import Network, read_network
from engine.evaluations.terms import FLAT, PIECE_NAMES, USUAL_BLEND, USUAL_PHASE_WEIGHTS, Evaluation, Table, Terms
from engine.evaluations.weight_keys import changed

__all__ = ["FLAT", "NAMED", "NO_EVALUATION", "PIECE_NAMES", "PRESETS", "Evaluation", "Terms", "of_network"]


def _table(bonus: Callable[[int, int], int]) -> Table:
    """Tabulate `bonus(file, rank)`, both counted from 0."""
    return tuple(bonus(file, rank) for rank in range(7, -1, -1) for file in range(8))


def _grid(text: str) -> Table:
    return tuple(int(cell) for cell in text.split())


def _inward(line: int) -> int:
    """0 for an edge file or rank, up to 3 for the two central ones."""
    return min(line, 7 - line)


def _central(step: int) -> Table:
    return _table(lambda file, rank: step * (_inward(file) + _inward(rank) - 3))


def _opening_pawn(file: int, rank: int) -> int:
    advance = (0, 0, 2, 5, 8, 18, 45, 0)[rank]
    centre = (0, -3, 3, 8, 8, 6, 3, 0)[rank] * (0, 0, 1, 3)[_inward(file)]
    shelter = 8 if rank == 1 and _inward(file) < 3 else 0
    return advance + centre + shelter


def _standard() -> Evaluation:
    opening = (
        _table(_opening_pawn),
        _table(lambda f, r: (-22, -4, 6, 10)[_inward(f)] + (-20, -6, 4, 9, 13, 13, 0, -20)[r]),
        _table(lambda f, r: (-6, 3, 3, 4)[_inward(f)] + (-12, 2, 6, 8, 6, 4, -2, -8)[r]),
        _table(lambda f, r: (-3, -2, 3, 7)[_inward(f)] + (0, -4, -4, -4, 0, 4, 16, 6)[r]),
        _table(lambda f, r: (-6, -2, 1, 3)[_inward(f)] + (0, 2, 2, 0, 0, 0, 2, -2)[r]),
        _table(lambda f, r: (18, 28, 10, -6, -4, -2, 30, 18)[f] - min(22 * r, 80)),
    )
    ending = (
        _table(lambda _, r: (0, 0, 4, 14, 32, 62, 105, 0)[r]),
        _central(7),
        _central(4),
        _table(lambda _, r: 10 if r == 6 else 0),
        _central(4),
        _central(11),
    )
    return Evaluation(
        "standard",
        Terms((90, 320, 330, 480, 940, 0), opening),
        Terms((115, 300, 320, 530, 960, 0), ending),
        phase_weights=USUAL_PHASE_WEIGHTS,
        blend=USUAL_BLEND,
        mop_up=True,
    )


# Tomasz Michniewski's "Simplified Evaluation Function" (Chess Programming Wiki), pawn to king.
_SIMPLIFIED = (
    """  0   0   0   0   0   0   0   0    50  50  50  50  50  50  50  50
        10  10  20  30  30  20  10  10     5   5  10  25  25  10   5   5
         0   0   0  20  20   0   0   0     5  -5 -10   0   0 -10  -5   5
         5  10  10 -20 -20  10  10   5     0   0   0   0   0   0   0   0""",
    """-50 -40 -30 -30 -30 -30 -40 -50   -40 -20   0   0   0   0 -20 -40
       -30   0  10  15  15  10   0 -30   -30   5  15  20  20  15   5 -30
       -30   0  15  20  20  15   0 -30   -30   5  10  15  15  10   5 -30
       -40 -20   0   5   5   0 -20 -40   -50 -40 -30 -30 -30 -30 -40 -50""",
    """-20 -10 -10 -10 -10 -10 -10 -20   -10   0   0   0   0   0   0 -10
       -10   0   5  10  10   5   0 -10   -10   5   5  10  10   5   5 -10
       -10   0  10  10  10  10   0 -10   -10  10  10  10  10  10  10 -10
       -10   5   0   0   0   0   5 -10   -20 -10 -10 -10 -10 -10 -10 -20""",
    """  0   0   0   0   0   0   0   0     5  10  10  10  10  10  10   5
        -5   0   0   0   0   0   0  -5    -5   0   0   0   0   0   0  -5
        -5   0   0   0   0   0   0  -5    -5   0   0   0   0   0   0  -5
        -5   0   0   0   0   0   0  -5     0   0   0   5   5   0   0   0""",
    """-20 -10 -10  -5  -5 -10 -10 -20   -10   0   0   0   0   0   0 -10
       -10   0   5   5   5   5   0 -10    -5   0   5   5   5   5   0  -5
         0   0   5   5   5   5   0  -5   -10   5   5   5   5   5   0 -10
       -10   0   5   0   0   0   0 -10   -20 -10 -10  -5  -5 -10 -10 -20""",
    """-30 -40 -40 -50 -50 -40 -40 -30   -30 -40 -40 -50 -50 -40 -40 -30
       -30 -40 -40 -50 -50 -40 -40 -30   -30 -40 -40 -50 -50 -40 -40 -30
       -20 -30 -30 -40 -40 -30 -30 -20   -10 -20 -20 -20 -20 -20 -20 -10
        20  20   0   0   0   0  20  20    20  30  10   0   0  10  30  20""",
)


def _rais() -> Evaluation:
    """The paper's pawn is 10; scores here are centipawns, the unit of the square tables."""
    terms = Terms(squares=tuple(_grid(text) for text in _SIMPLIFIED))
    return Evaluation("rais", terms, terms)


def _karuniawan() -> Evaluation:
    def ring(file: int, rank: int) -> int:
        return 1 if _inward(rank) == 0 else max(2, 1 + min(_inward(file), _inward(rank)))

    terms = Terms((100, 200, 325, 375, 675, 0), (_table(ring),) * 6, (1,) * 6)
    return Evaluation("karuniawan", terms, terms)


def _novantara() -> Evaluation:
    """An opening table, then a middlegame table with mobility while many pieces remain.

    The paper does not print where these stages end: here it is below 28 and below 16 pieces. Its
    opening table has seven numbers for rank 8, and a sixth -20 fills the gap.
    """
    early = _grid(
        """-40 -20 -20 -20 -20 -20 -20 -40   -20 -10   0   0   0   0 -10 -20
           -20   0  10  10  10  10   0 -20   -20   0  10  20  20  10   0 -20
           -20   0  20  20  20  20   0 -20   -20   0  20  20  20  20   0 -20
           -30 -20 -20 -20 -20 -20 -20 -30   -50 -30 -30 -30 -30 -30 -30 -50"""
    )
    late = _grid(
        """-10  -5  -3  -1  -1  -3  -5 -10    -5   0   0   3   3   0   0  -5
            -3   0   5   7   7   5   0  -3    -1   1   7  12  12   7   1  -1
            -1   1   5  10  10   5   1  -1    -3   0   5   5   5   5   0  -3
            -5   0   0   3   3   0   0  -5   -10  -5  -3  -1  -1  -3  -5 -10"""
    )
    return Evaluation(
        "novantara",
        Terms(squares=(FLAT, early, FLAT, FLAT, FLAT, FLAT)),
        Terms(squares=(FLAT, late, FLAT, FLAT, FLAT, FLAT), mobility=(0, 4, 0, 0, 0, 0)),
        phase_weights=(1,) * 6,
        blend=tuple(FULL_BLEND if pieces >= 28 else 0 for pieces in range(MAX_PHASE + 1)),
        mobility_phase=16,
    )


_MATERIAL = Evaluation("material", Terms(), Terms())


def _tuned() -> Evaluation:
    """The file is as `tune` wrote it. Every process reads it, which takes the parser in C an eighth of the time."""
    file = Path(__file__).parents[1] / "tuned.yaml"
    spec = yaml.load(file.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    return replace(changed(_MATERIAL, spec), name="tuned")


NO_EVALUATION = Evaluation("none", Terms((0,) * 6), Terms((0,) * 6))
"""It leaves the whole score to a plug-in. It is no preset, as it cannot play alone."""
_NEURAL = replace(NO_EVALUATION, name="neural", network=read_network("neural.npz", Path(__file__).parents[1]))
PRESETS = {own.name: own for own in (_standard(), _MATERIAL, _rais(), _karuniawan(), _novantara(), _tuned(), _NEURAL)}
NAMED = PRESETS | {NO_EVALUATION.name: NO_EVALUATION}


def of_network(network: Network) -> Evaluation:
    """It is named after its file, in full if the short name is a preset's."""
    file = PurePosixPath(network.name)
    return replace(NO_EVALUATION, name=file.name if file.stem in NAMED else file.stem, network=network)
