"""The lasso and the elastic net, by an active-set method: exact, where coordinate descent stalls."""

import numpy as np

from helpers.inputs import Array, Data, column_names, examples, non_negative
from helpers.solvers.centred import Centred
from helpers.solvers.fit import Fit
from helpers.solvers.linalg import centre
from helpers.solvers.polish import polish
from helpers.solvers.ridge import ridge_slopes
from helpers.solvers.squares import FEW, L1Problem

TREND = np.array([1.0, -3, 3])  # the next point on a parabola through three


def lasso(X: Data, y: Data, lam: Data, *, standardize: bool = False) -> Fit:
    """Least squares with the penalty Σ |θⱼ|, which sets weights to exactly zero."""
    return elastic_net(X, y, lam, l1_share=1.0, standardize=standardize)


def elastic_net(X: Data, y: Data, lam: Data, *, l1_share: float = 0.5, standardize: bool = False) -> Fit:
    """Least squares with the penalty ρ Σ |θⱼ| + (1 − ρ) Σ θⱼ², where ρ is `l1_share`."""
    if not 0 <= l1_share <= 1:
        raise ValueError(f"l1_share is {l1_share}: use a share from 0 (ridge) to 1 (lasso).")
    names, lam = column_names(X), non_negative(lam)
    X, y = examples(X, y)
    data, (rest, level) = Centred(X, standardize), centre(y)
    l1, l2 = lam.ravel() * (l1_share / 2), lam.ravel() * (1 - l1_share)
    slopes, sparse = np.zeros((lam.size, X.shape[1])), (-l1).argsort()[: np.count_nonzero(l1)]
    hard = False
    if len(sparse):
        slopes[sparse], hard = _path(data, rest, l1[sparse], l2[sparse])
    if len(sparse) < lam.size:
        slopes[l1 == 0] = ridge_slopes(data, rest, l2[l1 == 0])
    thetas = polish(data.theta(level, slopes), data, y, l1, l2, zeros=hard)
    return Fit(thetas.reshape(*lam.shape, -1), names=names, index=("λ", lam))


def _path(data: Centred, y: Array, l1s: Array, l2s: Array) -> tuple[Array, bool]:
    """The weights for each penalty, strongest first, and whether they were too hard for the normal equations."""

    def reduced() -> tuple[Array, Array]:  # the same problem, with only as many rows as X has directions
        U = Centred(data.raw, standardize=True).svd.U
        return U.T @ data.X, y @ U

    problem, (m, n) = L1Problem(data.X, y, data.gram, data.length, reduced), data.X.shape
    thetas, shares = np.zeros((2, len(l1s), n))  # a share is a slope ÷ l1
    if not l2s[0] and (copies := data.copies(problem.quick.moment)):  # they would share a weight at random
        kept = np.delete(np.arange(n), copies)
        thetas[:, kept], hard = _path(Centred(data.X[:, kept]), y, l1s, l2s)
        return thetas, hard

    i, theta, slopes = 0, np.zeros(n), problem.quick.moment
    while i < len(l1s):
        l1, l2 = l1s.item(i), l2s.item(i)
        if m <= n:  # on wide data, come down in stages
            stage = l1s.item(i - 1) if i else abs(slopes).max()
            while (stage := stage / 5) > max(6 * l1, problem.floor):
                slopes = problem.solve(stage, l2 * stage / l1, theta, slopes)
        if i >= 3:  # start from the trend of the last three fits
            theta[theta * TREND.dot(thetas[i - 3 : i]) < 0] = 0
            slopes = 0.999 * l1 * TREND.dot(shares[i - 3 : i])
        slopes = problem.solve(l1, l2, theta, slopes)
        thetas[i], shares[i], i = theta, slopes / l1, i + 1
        if i < len(l1s) and np.count_nonzero(theta) <= FEW:
            i += problem.coast(np.sign(theta), l1s[i:], l2s[i:], thetas[i:], shares[i:])
            theta = thetas[i - 1].copy()
    return thetas, bool(problem.safe)
