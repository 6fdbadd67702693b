"""What it costs to move the weights from where they start. It keeps those that few games speak of sane."""

import numpy as np
from scipy.linalg import block_diag

from engine.evaluations.terms import TERMS
from harness.learning.targets import Floats

# Each is a change in centipawns whose square, divided by the number of games, is added to the error.
_PIECE, _SQUARE, _TERM, _STEP = 400, 150, 200, 50
_NEIGHBOURS, _MIRRORED = 100, 60
"""Of the difference between two squares' changes."""
_STEPPED = ("safe_mobility", "cramped", "passer_own_king", "passer_enemy_king", "king_attack", "king_exposure")
"""They count squares or steps, of which there are many, so a little weight goes a long way."""
_STAGES = 1.0
"""How much the difference between a weight's two changes counts, beside each of them."""
_LEAST_NOISE, _PLIES_TO_GO = 0.05, 50
"""The less of the result there is in a target, the less noisy it is, and the less penalty it needs."""


def penalty_matrix(games: int, decay: float) -> Floats:
    """`change @ matrix @ change` is the penalty, for the changes of both stages in one vector."""
    steps, same = np.diff(np.eye(8), axis=0), np.eye(8)
    neighbours = np.vstack([np.kron(steps, same), np.kron(same, steps)])
    mirrored = np.kron(same, (same - same[::-1])[:4])
    table = np.vstack([np.eye(64) / _SQUARE, neighbours / _NEIGHBOURS, mirrored / _MIRRORED])
    rows = block_diag(np.eye(6) / _PIECE, *[table] * 6, *map(_term_rows, TERMS))
    stages = np.eye(2) + _STAGES * np.array([[1, -1], [-1, 1]])
    noise = _LEAST_NOISE + (1 - _LEAST_NOISE) * decay**_PLIES_TO_GO
    return noise * np.kron(stages, rows.T @ rows) / games


def _term_rows(term: str) -> Floats:
    """Each weight's change and, where the labels are numbers, its difference from the next one's."""
    labels = TERMS[term] or ("",)
    same = np.eye(len(labels))
    rows = np.vstack([same, np.diff(same, axis=0)]) if labels[0].isdigit() else same
    return rows / (_STEP if term in _STEPPED else _TERM)
