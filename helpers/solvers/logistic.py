"""Logistic regression, by Newton's method.

Near any θ, the log loss looks like squared error in which each example has the weight h(1 − h). So solve that ridge
regression, or with L1 that lasso, step towards its answer, and repeat.
"""

import numpy as np

from helpers.inputs import Array, Data, column_names, matrix, non_negative, two_classes
from helpers.solvers.fit import LogisticFit
from helpers.solvers.numerics.centred import Centred
from helpers.solvers.numerics.linalg import with_ones
from helpers.solvers.numerics.newton import newton
from helpers.solvers.numerics.polish import polish_logistic
from helpers.solvers.numerics.steps import LassoStep, RidgeStep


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
    squares = data.length.dot(data.length)
    rotate = len(y) <= len(data.length) or l2s.min() <= 1e-9 * squares
    A = with_ones(data.svd.U if rotate else data.X)
    if rotate:
        A[:, 1:] *= data.svd.s
    thetas, left, theta = np.empty((len(l2s), A.shape[1])), 0 * l2s, _base_rate(A, y)
    order = np.argsort(-l2s)
    gaps = -np.diff(np.log10(l2s[order] + 1e-300))
    for k, i in enumerate(order):
        if k >= 2 and 0.8 * gaps[k - 2] < gaps[k - 1] <= 1:  # on a fine grid, carry on as θ has just moved
            theta = 2 * theta - thetas[order[k - 2]]
        step = RidgeStep(A, l2s[i], squares + len(y))
        tolerance = 1e-14 if not l2s[i] else 1e-13 if step.reuse else 1e-10
        theta, left[i] = newton(A, 2 * y - 1, theta, 0, l2s[i], step, tolerance)
        thetas[i] = theta
    if not rotate:
        return data.theta(thetas[:, 0], thetas[:, 1:]), left
    found = data.theta(thetas[:, 0], data.svd.expand(thetas[:, 1:]))
    for i in order:  # turning back can lose digits: see that the logits survived
        z = A @ thetas[i]
        left[i] += (abs(found[i, 0] + data.raw @ found[i, 1:] - z) > 0.01 * (1 + abs(z))).any()
    return found, left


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
            theta, left[i] = newton(A, 2 * y - 1, theta, l1, 0, LassoStep(A, l1, theta), tolerance)
            if l1 == l1s[i]:
                break
        thetas[i] = theta
    return data.theta(thetas[:, 0], thetas[:, 1:], origin), left
