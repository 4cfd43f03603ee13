"""Logistic regression. Each Newton step is a ridge regression, or with L1 a lasso, on weighted examples."""

import numpy as np

from helpers.inputs import Array, Data, column_names, matrix, non_negative, two_classes
from helpers.solvers.fit import LogisticFit
from helpers.solvers.numerics.centred import Centred
from helpers.solvers.numerics.linalg import blocks, cholesky, norms, triangle, with_ones
from helpers.solvers.numerics.newton import newton
from helpers.solvers.numerics.polish import polish_logistic
from helpers.solvers.numerics.squares import L1Problem


def logistic(X: Data, y: Data, lam: Data, *, penalty: str = "l2", standardize: bool = False) -> LogisticFit:
    """The smallest log loss with the penalty Σ θⱼ² ("l2") or Σ |θⱼ| ("l1"). y holds any two labels."""
    if penalty not in ("l1", "l2"):
        raise ValueError(f'penalty is {penalty!r}: use "l2" or "l1".')
    names, lam, X = column_names(X), non_negative(lam), matrix(X)
    classes, y = two_classes(y, len(X))
    l1, l2 = lam.ravel() / 2 * (penalty == "l1"), lam.ravel() * (penalty == "l2")
    data = Centred(X, standardize, l2.min(), gram=False)
    thetas, sparse = np.zeros((lam.size, X.shape[1] + 1)), (l1 > 0) & data.length.any()
    left = np.zeros(lam.size)
    if sparse.any():
        thetas[sparse], left[sparse] = _l1_path(data, y, l1[sparse])
    if not sparse.all():
        thetas[~sparse], left[~sparse] = _l2_path(data, y, l2[~sparse])
    if not lam.all():
        data.warn_if_dependent()
    thetas = polish_logistic(thetas, data, y, l1, l2, left)
    return LogisticFit(thetas.reshape(*lam.shape, -1), classes, names=names, index=("λ", lam))


def _base_rate(A: Array, y: Array) -> Array:
    theta = np.zeros(A.shape[1])
    theta[0] = np.log(y.sum() / (1 - y).sum())
    return theta


def _l2_path(data: Centred, y: Array, l2s: Array) -> tuple[Array, Array]:
    """θ for each penalty, strongest first, each fit starting at the last."""
    # Σθⱼ² does not mind a rotation. The orthogonal columns U S are fewer on wide data, and safer at a small λ.
    rotate = len(y) <= len(data.length) or l2s.min() <= 1e-9 * data.length.dot(data.length)
    A = with_ones(data.svd.U if rotate else data.X)
    if rotate:
        A[:, 1:] *= data.svd.s
    thetas, left, theta = np.empty((len(l2s), A.shape[1])), 0 * l2s, _base_rate(A, y)
    for i in np.argsort(-l2s):
        step = _RidgeStep(A, l2s[i])
        tolerance = 1e-14 if not l2s[i] else 1e-13 if step.reuse else 1e-10
        theta, left[i] = newton(A, 2 * y - 1, theta, 0, l2s[i], step, tolerance)
        thetas[i] = theta
    return data.theta(thetas[:, 0], data.svd.expand(thetas[:, 1:]) if rotate else thetas[:, 1:]), left


class _RidgeStep:
    """On large data the Hessian is the whole cost, so use it twice, and then for as long as it converges quickly."""

    def __init__(self, A: Array, l2: float) -> None:
        self.A, self.l2 = A, l2 * (np.arange(A.shape[1]) > 0)
        self.reuse, self.uses, self.gain = bool(l2) and A.size > 20_000, 0, 0.0
        self.W = self.weight = np.zeros(0)

    def __call__(self, theta: Array, error: Array, weight: Array) -> Array:
        gradient = error.dot(self.A) - self.l2 * theta
        if not (self.reuse and self.uses and self._serves(gradient, weight)):
            self.W, self.weight, self.uses = self._inverse_root(weight[:, None] ** 0.5), weight, 0
        half = gradient.dot(self.W)
        self.uses, self.gain = self.uses + 1, half.dot(half)
        return self.W.dot(half)

    def _serves(self, gradient: Array, weight: Array) -> bool:
        """An old Hessian that is far too steep takes tiny steps, which would pass for convergence."""
        quick = self.uses == 1 or np.sum(gradient.dot(self.W) ** 2) < self.gain / 3
        return bool(quick and (weight > self.weight / 100).all())

    def _inverse_root(self, root: Array) -> Array:
        """W, such that W Wᵀ is the inverse of the Hessian. A few digits of it are enough."""
        parts = (root[rows] * self.A[rows] for rows in blocks(len(root), 2048))
        if factors := cholesky(sum((B.T @ B for B in parts), np.diag(self.l2)), limit=1e12):
            return factors[1]
        return np.linalg.inv(triangle(np.vstack([triangle(root * self.A), np.diag(self.l2**0.5)])))


def _l1_path(data: Centred, y: Array, l1s: Array) -> tuple[Array, Array]:
    """The same for L1. It comes down to each penalty in stages, which near the end need only be rough."""
    origin = np.clip(0, data.raw.min(axis=0), data.raw.max(axis=0))  # a large mean would round small rows away
    A = with_ones(data.raw)
    A -= np.r_[0, origin]
    A /= np.r_[1, data.scale]
    thetas, left, theta = np.empty((len(l1s), A.shape[1])), 0 * l1s, _base_rate(A, y)
    moment = (y - y.mean()) @ data.X
    A[:, 1:][:, data.copies(moment)] = 0  # they would share a weight at random
    l1 = abs(moment).max()  # the penalty at which every slope is zero
    for i in np.argsort(-l1s):
        while True:
            l1 = max(l1 / 10, l1s[i])
            tolerance = 0.1 if l1s[i] < l1 < 1e9 * l1s[i] else 1e-10
            theta, left[i] = newton(A, 2 * y - 1, theta, l1, 0, _LassoStep(A, l1, theta), tolerance)
            if l1 == l1s[i]:
                break
        thetas[i] = theta
    return data.theta(thetas[:, 0], thetas[:, 1:], origin), left


class _LassoStep:
    """Each step starts from the last one's lasso, which has true zeros even where Newton went only part of the way."""

    def __init__(self, A: Array, l1: float, theta: Array) -> None:
        self.A, self.l1, self.target = A, l1, theta[1:].copy()

    def __call__(self, theta: Array, error: Array, weight: Array) -> Array:
        # Among many columns, one at zero whose correlation is below the penalty can sit this step out.
        correlations, root, level = error.dot(self.A)[1:], weight**0.5, error.sum() / weight.sum()
        used = np.flatnonzero((theta[1:] != 0) | (len(theta) < 40 or abs(correlations) > 0.9 * self.l1))
        X, now, found = self.A.take(1 + used, axis=1), theta[1 + used], self.target[used]
        X -= (mean := weight.dot(X) / weight.sum())
        X *= root[:, None]
        y = error / root - level * root + X.dot(now)

        def reduced() -> tuple[Array, Array]:
            R = triangle(X, y)[: len(used)]
            return R[:, :-1], R[:, -1]

        gram = X.T @ X if len(X) > len(used) else None
        length = norms(X) if gram is None else gram.diagonal() ** 0.5
        L1Problem(X, y, gram, length, reduced).solve(self.l1, 0.0, found, correlations[used])
        self.target[:], self.target[used] = 0, found
        return np.concatenate([[level - mean.dot(found - now)], self.target - theta[1:]])
