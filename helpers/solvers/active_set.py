"""The L1 penalty, solved exactly.

If you knew which weights are non-zero, and their signs, Σ|θⱼ| would be linear and the rest would be least squares.
So guess, and solve. Drop a column whose weight crosses zero, add those whose correlation with the residual beats
the penalty, and repeat.
"""

from typing import Protocol

import numpy as np

from helpers.inputs import Array


class Squares(Protocol):
    """Least squares on any chosen columns of X, with r = y − Xθ."""

    length: Array  # of each column
    rank: int  # at most this many columns are independent

    def weights(self, active: Array, pull: Array, l2: Array | float) -> Array:
        """The weights of these columns that minimize ½|r|² + Σ pullⱼθⱼ + ½ Σ l2ⱼθⱼ²."""

    def correlations(self) -> Array:
        """Xᵀr at those weights: how fast the squared error falls along each column."""


def active_set(squares: Squares, l1: float, l2: float, theta: Array, correlations: Array) -> tuple[Array, bool]:
    """Move θ, in place, to the minimum of ½|r|² + l1 Σ|θⱼ| + ½ l2 Σθⱼ², given a guess at the correlations there.

    Returns the true correlations, and whether they are optimal. If not, rounding errors have sent it round in a circle.
    """
    seen: set[bytes] = set()
    signs, leapt = np.sign(theta), False
    changes = _enter(squares, l1, l2, signs, correlations)
    while True:
        if changes > 6 and not leapt:
            _leap(squares, l1, l2, theta, signs, changes)
            seen.clear()
            leapt = True
        active = signs.nonzero()[0]
        sign = signs[active]
        target = squares.weights(active, l1 * sign, l2)
        flipped = (np.sign(target) != sign).nonzero()[0]
        if changes := len(flipped):  # move towards the target, until the first weight reaches zero
            now = theta[active]
            ways = now[flipped] / (now - target + 1e-300 * sign)[flipped]  # how much of the way each one can go
            theta[active] = now + (way := ways[ways.argmin()]) * (target - now)
            dropped = active[flipped[~(ways > way)]]
            theta[dropped] = signs[dropped] = 0
            continue
        theta[active], correlations, state = target, squares.correlations(), signs.tobytes()
        if not (changes := _enter(squares, l1, l2, signs, correlations)) or state in seen:
            return correlations, not changes
        seen.add(state)


def _enter(squares: Squares, l1: float, l2: float, signs: Array, correlations: Array) -> int:
    """Give a sign to the idle columns whose correlation beats the penalty, or to the strongest, and count them."""
    entering = ((abs(correlations) > l1 * (1 + 1e-9)) & (signs == 0)).nonzero()[0]
    if not len(entering):
        return 0
    active = int(np.count_nonzero(signs))
    room = 1 + min(47, squares.rank // 4) + active // 2
    if not l2:  # the lasso never needs more columns than are independent
        room = max(1, min(room, (squares.rank - active) // 3))
    if len(entering) > room:
        entering = entering[abs(correlations[entering]).argsort()[-room:]]
    signs[entering] = np.sign(correlations[entering])
    return len(entering)


def _leap(squares: Squares, l1: float, l2: float, theta: Array, signs: Array, changes: int) -> None:
    """Improve a poor guess, in place, by adding and dropping many columns at once.

    That would overshoot, so a spring that halves at each step holds θ near its last value.
    """
    spring = (squares.length * (changes / np.count_nonzero(signs))) ** 2 / 5
    for _ in range(20):
        active = signs.nonzero()[0]
        sign, stiffness = signs[active], spring[active]
        theta[active] = target = squares.weights(active, l1 * sign - stiffness * theta[active], l2 + stiffness)
        flipped = active[np.sign(target) != sign]
        theta[flipped] = signs[flipped] = 0
        if _enter(squares, l1, l2, signs, squares.correlations()) + len(flipped) <= 2:
            return
        spring /= 2
