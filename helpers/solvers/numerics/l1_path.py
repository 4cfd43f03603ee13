"""Run `active_set` down a path of penalties, with a good first guess at each."""

from contextlib import suppress

import numpy as np

from helpers.inputs import Array
from helpers.solvers.numerics.centred import Centred
from helpers.solvers.numerics.squares import L1Problem

TREND = np.array([1.0, -3, 3])  # the next point on a parabola through three
FEW = 24  # up to this many columns, a call to NumPy costs more than its arithmetic


def l1_path(data: Centred, y: Array, l1s: Array, l2s: Array) -> tuple[Array, bool]:
    """The weights for each of the falling penalties, and whether any was too hard for the normal equations."""

    def reduced() -> tuple[Array, Array]:  # the same problem, with only as many rows as X has directions
        U = Centred(data.raw, standardize=True).svd.U
        return U.T @ data.X, y @ U

    problem, (m, n) = L1Problem(data.X, y, data.gram, data.length, reduced), data.X.shape
    thetas, ratios = np.zeros((2, len(l1s), n))  # a ratio is a correlation ÷ l1
    if not l2s[0] and (copies := data.copies(problem.quick.moment)):  # they would share a weight at random
        kept = np.delete(np.arange(n), copies)
        thetas[:, kept], hard = l1_path(Centred(data.X[:, kept]), y, l1s, l2s)
        return thetas, hard

    i, theta, correlations = 0, np.zeros(n), problem.quick.moment
    while i < len(l1s):
        l1, l2 = l1s.item(i), l2s.item(i)
        if m <= n:  # on wide data, come down in stages
            stage = l1s.item(i - 1) if i else abs(correlations).max()
            while (stage := stage / 5) > max(6 * l1, problem.floor):
                correlations = problem.solve(stage, l2 * stage / l1, theta, correlations)
        if i >= 3:  # follow the trend of the last three fits
            theta[theta * TREND.dot(thetas[i - 3 : i]) < 0] = 0
            correlations = 0.999 * l1 * TREND.dot(ratios[i - 3 : i])
        correlations = problem.solve(l1, l2, theta, correlations)
        thetas[i], ratios[i], i = theta, correlations / l1, i + 1
        if i < len(l1s) and np.count_nonzero(theta) <= FEW:
            i += _coast(problem, np.sign(theta), l1s[i:], l2s[i:], thetas[i:], ratios[i:])
            theta = thetas[i - 1].copy()
    return thetas, bool(problem.safe)


def _coast(problem: L1Problem, signs: Array, l1s: Array, l2s: Array, thetas: Array, ratios: Array) -> int:
    """A shortcut while few columns are in use: try the same signs on several penalties in one call.

    The first that fails shows which signs to try next. Fills in `thetas` and `ratios`, and returns how many are right.
    """
    gram, moment, done, misses = problem.quick.gram, problem.quick.moment, 0, 0
    if gram is None or problem.safe:
        return 0
    stop, eye = np.count_nonzero(l1s >= problem.floor), np.eye(FEW)
    with suppress(np.linalg.LinAlgError):
        while done < stop and misses < 3 and (k := len(active := signs.nonzero()[0])) <= FEW:
            some, A = slice(done, min(done + 96 // (k + 4), stop)), gram.take(active, axis=0)
            l1, H = l1s[some, None], A.take(active, axis=1) + l2s[some, None, None] * eye[:k, :k]
            weights = np.linalg.solve(H, (moment[active] - l1 * signs[active])[..., None])[..., 0]
            thetas[some], ratios[some] = 0, (moment - weights.dot(A)) / l1
            thetas[some, active] = weights
            # A column belongs in use if its ratio reaches ±1. One that is in use sits there, so its weight decides.
            wanted = np.sign(np.trunc(ratios[some] + np.sign(thetas[some]) / 2))
            wrong = (wanted != signs).nonzero()[0]
            right, signs = (wrong[0], wanted[wrong[0]]) if len(wrong) else (len(H), signs)
            done, misses = done + right, 0 if right else misses + 1
    return int(np.append(problem.trusts(l1s[:done], thetas[:done]), False).argmin())
