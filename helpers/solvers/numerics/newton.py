"""Newton's method for the log loss: step to the minimum of a quadratic model, check that J fell, and repeat.

The model cannot see an example that is far from the boundary, until a step runs into it. So every example gets a
little extra curvature, which fades as the fit improves. If the steps keep falling short all the same, a barrier
pushes the examples away from the boundary, and is taken down in stages.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.inputs import Array

Step = Callable[[Array, Array, Array], Array]  # (θ, each example's y − h, its curvature) -> the way to that minimum


def newton(
    A: Array, sign: Array, theta: Array, l1: float, l2: Any, solve: Step, tolerance: float, patience: int = 30
) -> tuple[Array, float]:
    """The best θ, and the share of J that may be left to gain: zero, if that is within `tolerance`.

    A is X with a column of ones, and `sign` is y as −1 or 1. The barrier goes up after `patience` short steps.
    """

    def margins(theta: Array) -> Array:  # positive where an example is on the right side
        return sign * A.dot(theta).astype(float, copy=False)

    def cost(margin: Array, theta: Array, barrier: float = 0) -> float:
        slopes = theta[1:].astype(float, copy=False)
        loss = np.log1p(np.exp(-abs(margin))).sum() - np.minimum(margin, 0).sum()
        penalty = (l1 and l1 * abs(slopes).sum()) + slopes.dot(l2 * slopes) / 2
        return loss + penalty - (barrier and barrier * np.arcsinh(margin).mean())

    margin, m, penalized = margins(theta), len(A), bool(np.count_nonzero(l1 + l2))
    J = cost(margin, theta)
    extra, barrier, stuck = J / 100, 0.0, 0  # `extra` and `barrier` are totals over the examples, in units of J
    for _ in range(500):
        wrong, near = 1 / (1 + np.exp(np.minimum(margin, 600))), 1 / (1 + margin**2)
        weight = wrong * (1 - wrong) + extra / m * near
        step = solve(theta, sign * (wrong + (barrier and barrier / m * near**0.5)), weight)
        change, moved = margins(step), step[1:].astype(float, copy=False)
        # With no penalty, a step that helps some examples and harms none could go on for ever.
        if not penalized and (margin.min() > 0 or change.max() > max(0.1, -1e10 * change.min())):
            raise ValueError("The classes are separable, so at λ = 0 no finite fit exists: use λ > 0.")
        promise = gain = weight.dot(change**2) + moved.dot(l2 * moved) + 1e-100 * J
        now, then = cost(margin, theta, barrier) if barrier else J, cost(margin + change, theta + step, barrier)
        # The gain is a fair measure of what is left only once the extra curvature has faded.
        left = max(gain, barrier, extra * (extra / J) / 1000) / J
        if left <= tolerance and not barrier and (change**2 * near).max() <= 1e4 * tolerance:  # the margins settled
            return theta + step if then <= J * (1 + 1e-9) else theta, 0.0

        if now - then > 0.55 * promise and penalized:  # better than promised: go further
            while (further := cost(margin + 2 * change, theta + 2 * step, barrier)) < then:
                step, change, then = 2 * step, 2 * change, further
        while then > now + 1e-13 * J - 1e-4 * promise:  # worse than promised: go less far
            step, change, promise = step / 2, change / 2, promise / 2
            then = cost(margin + change, theta + step, barrier)
        theta, margin, J = theta + step, margin + change, then
        if barrier or change.dot(change) > 1e8:  # adding up long steps loses digits
            J = cost(margin := margins(theta), theta)

        stuck += promise < gain and then > now - 1e-4 * promise  # the promise was only rounding error
        if stuck > 3:
            break
        if promise < gain and penalized and not (patience := patience - 1):
            barrier = J / 100
        extra = barrier or min(gain, J)
        if gain * m <= barrier and promise >= gain:  # the steps have caught up with the barrier
            barrier = barrier / 1000 * (barrier > tolerance * J)
    return theta, max(left, tolerance)


def check_converged(left: float) -> None:
    if not left <= 1e-7:
        raise ValueError(
            "The fit did not converge in float64: use a larger λ or standardize=True, or centre and scale x."
        )
