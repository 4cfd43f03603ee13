"""Leave-one-out without refitting. Leaving row i out divides its residual by 1 − Hᵢᵢ, where Hy is the fit."""

from typing import Any

import numpy as np

from helpers.inputs import Array, Data, examples, non_negative
from helpers.solvers.numerics.centred import Centred
from helpers.solvers.numerics.linalg import EPS, blocks, centre, norms
from helpers.solvers.numerics.precise import affordable, precise_leave_one_out


def ridge_leave_one_out(X: Data, y: Data, lams: Data) -> Any:
    """The leave-one-out MSE of ridge regression, for each λ."""
    shaped = non_negative(lams)
    X, y = examples(X, y)
    (m, n), lams = X.shape, shaped.reshape(-1, 1)
    if m < 2:
        raise ValueError("Leave-one-out needs at least two rows: give more data.")
    data, (rest, _) = Centred(X, least_l2=lams.min() if m <= n else 0), centre(y)  # a tall U needs every digit
    if not lams.all():
        data.warn_if_dependent()
    U, weight = data.svd.U, 1 / (data.svd.s**2 + lams)
    doubt = _doubt(data, weight)

    # The residuals and 1 − Hᵢᵢ at λ = 0. Near Hᵢᵢ = 1 they cancel, so get those rows by projection.
    residual, slack = rest - U @ (rest @ U), 1 - 1 / m - norms(U.T) ** 2
    high = np.flatnonzero(slack < 1e-3)
    outside = (np.arange(m)[:, None] == high).astype(float)
    for _ in range(2):
        outside -= outside.mean(axis=0) + U @ (U.T @ outside)
    outside[:, norms(outside) < 1e-12 + 4 * doubt.min()] = 0
    residual[high], slack[high] = residual @ outside, norms(outside) ** 2

    # A penalty adds λ times a sum over the directions to each. On a row that is interpolated, that λ cancels.
    errors, pull = np.zeros(len(lams)), weight * (rest @ U)
    for rows in blocks(m):
        share = np.where(slack[rows] > 0, lams, 1)
        top, bottom = residual[rows] + share * (pull @ U[rows].T), slack[rows] + share * (weight @ U[rows].T ** 2)
        errors += norms((top / bottom).T) ** 2 / m

    # Redo in decimals what is in doubt. That grows where the errors are small beside y, or a row has little slack.
    least = (slack[high] + lams * (weight @ U[high].T ** 2)).min(axis=1, initial=1) if U.shape[1] < m - 1 else 1
    doubtful = doubt * (rest.std() + least * errors**0.5) > 1e-7 * least * errors**0.5
    if again := [i for i in np.flatnonzero(doubtful) if affordable(data, lams.item(i))]:
        errors[again] = precise_leave_one_out(data, y, lams[again, 0])
    return errors.reshape(shaped.shape)[()]


def _doubt(data: Centred, weight: Array) -> Array:
    """The rounding error in H, for each λ. Large data that is fitted exactly has no use for it, and Vᵀ is costly."""
    if len(data.svd.s) == len(data.X) - 1 and not affordable(data, 1):
        return np.zeros(len(weight))
    return EPS * np.sqrt(weight @ data.svd.Vt**2 @ data.reach**2)
