"""A score's bounds and its LOS, for pentanomials too small for the normal approximation.

Each pair gets a random weight, uniform over all that sum to 1. So does one more pair, which stands for the
results not yet seen: a double loss for the lower bound, and a double win for the upper. That is the bound of
Learned-Miller and Thomas, "A New Confidence Interval for the Mean of a Bounded Random Variable". With two results it is
Clopper and Pearson's.
"""

from collections.abc import Sequence

_MOST_ALIKE = 1_000
"""More pairs of one result move no printed digit of the LOS, where the others are few."""


def least_score(counts: Sequence[float]) -> float:
    """With 97.5% confidence. The weighted mean is taken as a beta variable of the same mean, variance and range."""
    from scipy.special import betaincinv  # Late: `harness.elo` of a large sample needs no SciPy.

    best = max(at for at, count in enumerate(counts) if count)
    if not best:
        return 0.0
    weight = sum(counts) + 1
    mean, square = (sum(count * (at / best) ** power for at, count in enumerate(counts)) / weight for power in (1, 2))
    size = mean * (1 - mean) * (weight + 1) / (square - mean**2) - 1
    return best / 4 * float(betaincinv(mean * size, (1 - mean) * size, 0.025))


def los(counts: Sequence[float]) -> float:
    """The chance that the weighted mean is above a half, if the one more pair is as likely won as lost.

    Any pair that scores more raises it.
    """
    lost, behind, _, ahead, won = (min(round(count), _MOST_ALIKE) for count in counts)
    gains, losses = [2] * won + [1] * ahead, [2] * lost + [1] * behind
    return (_outweighs([*gains, 2], losses) + _outweighs(gains, [*losses, 2])) / 2


def _outweighs(gains: list[int], losses: list[int]) -> float:
    """For sums of exponential variables with these means. They have no memory, so the two sums race term by term."""
    chances = [0.0] * (len(losses) + 1)  # By the number of losses left.
    for gain in gains:
        chances[0] = 1.0
        for left, loss in enumerate(losses, 1):
            chances[left] = (gain * chances[left - 1] + loss * chances[left]) / (gain + loss)
    return chances[-1]
