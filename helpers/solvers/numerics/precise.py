"""The same methods in Python's decimals, which have as many digits as we ask for, at thousands of times the cost."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Context, Decimal, localcontext
from functools import partial
from typing import Any

import numpy as np

from helpers.inputs import Array
from helpers.solvers.active_set import active_set
from helpers.solvers.numerics.centred import Centred
from helpers.solvers.numerics.linalg import EPS, with_ones
from helpers.solvers.numerics.newton import check_converged, newton

MAX_COLUMNS, MAX_VALUES = 128, 10_000

decimals: Callable[[Array], Any] = np.frompyfunc(Decimal, 1, 1)
exp = np.frompyfunc(Context(prec=40).exp, 1, 1)


def affordable(data: Centred, lam: float) -> bool:
    """Whether to use decimals. At λ = 0 they would bring back a direction that was dropped as rounding error."""
    m, n = data.X.shape
    return n <= MAX_COLUMNS and m * n <= MAX_VALUES and bool(lam or len(data.svd.s) == min(m - 1, n))


def spoilt(theta: Array, X: Array, spread: float) -> bool:
    """Whether rounding can reach the first digit of a prediction."""
    return (EPS * abs(X) @ abs(theta[1:]) > (abs(theta[0] + X @ theta[1:]) + spread) / 10).any()


def precise_fits(
    data: Centred, y: Array, starts: Array, l1s: Array, l2s: Array, logistic: bool
) -> list[tuple[Array, bool]]:
    """For each penalty, the exact θ from a guess at it, and whether rounding spoils it.

    If so, smaller weights predict better: solve again, with each weight paying for the error of rounding it.
    """
    fits, last = [], list[Array]()  # the last fit, which was never rounded, may be the better guess
    with _squares(data, y, l1s + l2s, abs(starts[:, 1:] * data.scale).max(initial=1)) as squares:
        scale, price = decimals(np.r_[1, data.scale]), (EPS * data.reach) ** 2
        solve = partial(_logistic_fit, squares, 2 * y - 1) if logistic else squares.fit
        for start, l1, l2 in zip(starts, l1s, l2s, strict=True):
            cost = partial(_cost, squares.A, y, logistic, l1, l2)
            last = [best := solve(l1, l2 + 0 * price, min([decimals(start) * scale, *last], key=cost))]
            theta = (best / scale).astype(float)
            if lost := spoilt(theta, data.raw, 1 if logistic else y.std()):
                steady = (solve(l1, l2 + price, best, search=False) / scale).astype(float)
                if cost(decimals(steady) * scale) - cost(best) < 9 * (cost(decimals(theta) * scale) - cost(best)):
                    theta = steady
            fits.append((theta, lost))
    return fits


def _cost(A: Array, y: Array, logistic: bool, l1: float, l2: float, theta: Array) -> float:
    z, slopes = A @ theta, theta[1:].astype(float)
    loss = np.logaddexp(0, (1 - 2 * y) * z.astype(float)) if logistic else (z - decimals(y)).astype(float) ** 2 / 2
    return loss.sum() + l1 * abs(slopes).sum() + l2 / 2 * slopes @ slopes


def _logistic_fit(squares: "_Squares", sign: Array, l1: float, l2: Array, start: Array, **_: bool) -> Array:
    def step(theta: Array, error: Array, weight: Array) -> Array:
        z, weight = squares.A @ theta, decimals(weight)
        exact = decimals(sign) / (1 + exp(np.minimum(decimals(sign) * z, 600)))  # y − h, with all its digits
        error = np.where(abs(exact.astype(float) - error) < 1e-12 * abs(error), exact, decimals(error))
        squares.aim(z + error / weight, weight)
        return squares.fit(l1, l2, theta) - theta

    theta, left = newton(squares.A, sign, start, l1, l2, step, 1e-22, patience=4)
    check_converged(left)
    return theta


def precise_leave_one_out(data: Centred, y: Array, lams: Array) -> list[float]:
    def error(lam: float) -> float:
        solved = _solve(squares.gram + np.diag([Decimal(lam) + squares.tiny] * X.shape[1]), X.T).T
        residual = decimals(y) - squares.mean[-1] - solved @ squares.moment
        return float(np.mean((residual / (1 - Decimal(1) / len(y) - (X * solved).sum(axis=1))) ** 2))

    with _squares(data, y, lams) as squares:
        X = squares.A[:, 1:] - squares.mean[:-1]
        return [error(lam) for lam in lams]


class _Squares:
    """Weighted least squares by the normal equations. With `tiny` on the diagonal, any columns have an answer."""

    def __init__(self, data: Centred, y: Array, tiny: Decimal) -> None:
        self.A = decimals(with_ones(data.raw)) / decimals(np.r_[1, data.scale])
        self.varying, self.rank, self.tiny = data.length.nonzero()[0], len(y) - 1, tiny
        self.l1, self.l2 = Decimal(), np.zeros(0)
        self.aim(decimals(y), 1)

    def aim(self, y: Array, weight: Array | int) -> None:
        """Form the centred XᵀX and Xᵀy."""
        B = np.column_stack([self.A, y])
        G = np.empty((B.shape[1],) * 2, dtype=object)
        for j in range(len(G)):
            G[j, j:] = G[j:, j] = (weight * B[:, j]) @ B[:, j:]
        self.mean = G[0, 1:] / G[0, 0]
        G = G[1:, 1:] - np.outer(G[1:, 0], self.mean)
        self.gram, self.moment, self.length = G[:-1, :-1], G[:-1, -1], abs(G.diagonal()[:-1].astype(float)) ** 0.5

    def weights(self, active: Array, pull: Array, l2: Array | float) -> Array:
        H = self.gram[np.ix_(active, active)] + np.diag(decimals(l2 + 0 * pull) + self.tiny + self.l2[active])
        self.last = np.zeros(len(self.gram), dtype=object)
        self.last[active] = _solve(H, (self.moment[active] - decimals(pull))[:, None])[:, 0]
        return self.last[active].astype(float)

    def correlations(self) -> Array:
        exact = self.moment - self.gram @ self.last
        beats = abs(exact) > self.l1 * (1 + Decimal("1e-45"))  # by however little: make it show in float64
        return exact.astype(float) * (1 + 1e-8 * beats)

    def fit(self, l1: float, l2: Array, start: Array, *, search: bool = True) -> Array:
        """The best θ, given an L2 penalty for each column. Without a `search`, L1 keeps the signs of `start`."""
        self.l1, self.l2, slopes = Decimal(l1), decimals(l2), start[1:].astype(float)
        if l1 and search:
            active_set(self, l1, 0.0, slopes, 0 * slopes)
        else:
            active = slopes.nonzero()[0] if l1 else self.varying
            self.weights(active, l1 * np.sign(slopes[active]), 0.0)
        return np.r_[self.mean[-1] - self.mean[:-1] @ self.last, self.last]


@contextmanager
def _squares(data: Centred, y: Array, lams: Array, largest_weight: float = 1) -> Iterator[_Squares]:
    """Work with 100 digits, beyond those that span the largest entry of XᵀX and the smallest that matters."""
    least = min(lams[lams > 0].min(initial=1), data.length[data.length > 0].min(initial=1) ** 2)
    low, high = int(np.log10(least) - np.log10(largest_weight)), int(2 * np.log10(data.reach.max(initial=1)))
    with localcontext(Context(prec=100 + high - low)):
        yield _Squares(data, y, Decimal(10) ** (low - 56))


def _solve(H: Array, B: Array) -> Array:
    """H⁻¹B by Gaussian elimination. H is positive definite, so it needs no pivoting."""
    n, rows = len(H), np.hstack([H, B])
    for k in range(n):
        rows[k, k:] /= rows[k, k]
        rows[k + 1 :, k + 1 :] -= np.outer(rows[k + 1 :, k], rows[k, k + 1 :])
    for k in reversed(range(n)):
        rows[:k, n:] -= np.outer(rows[:k, k], rows[k, n:])
    return rows[:, n:]
