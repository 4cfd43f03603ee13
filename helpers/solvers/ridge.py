"""Ridge regression and least squares. With X = U S Vᵀ, the slopes are V · s / (s² + λ) · Uᵀy for every λ."""

from typing import Any

import numpy as np

from helpers.inputs import Array, Data, column_names, examples, non_negative
from helpers.solvers.fit import Fit
from helpers.solvers.numerics.centred import Centred
from helpers.solvers.numerics.linalg import EPS, blocks, centre, cholesky, norms
from helpers.solvers.numerics.polish import polish


def least_squares(X: Data, y: Data, *, standardize: bool = False) -> Fit:
    """The smallest squared error. Where many θ reach it, the one with the smallest slopes."""
    return ridge(X, y, 0.0, standardize=standardize)


def ridge(X: Data, y: Data, lam: Data, *, standardize: bool = False, penalize: Data = None) -> Fit:
    """Least squares with the penalty Σ θⱼ², on every column or on those that `penalize` names or numbers."""
    names, lam = column_names(X), non_negative(lam)
    X, y = examples(X, y)
    data, (rest, level), lams = Centred(X, standardize, lam.min()), centre(y), lam.ravel()
    if penalize is None:
        thetas = polish(data.theta(level, ridge_slopes(data, rest, lams)), data, y, 0 * lams, lams)
    else:
        thetas = data.theta(level, _partly_penalized(data.X, rest, lams, _chosen(penalize, names, X.shape[1])))
    return Fit(thetas.reshape(*lam.shape, -1), names=names, index=("λ", lam))


def ridge_slopes(data: Centred, y: Array, lams: Array) -> Array:
    """A row of slopes for each λ, for centred X and y."""
    tiny = np.flatnonzero(lams < 1e-10 * data.length.dot(data.length))  # where rounding errors would show in J
    if len(lams) == 1 and lams[0] and (slopes := _normal_equations(data, y, lams[0], len(tiny) > 0)) is not None:
        return slopes[None]
    if not lams.all():
        data.warn_if_dependent()
    X, svd, s, lam = data.X, data.svd, data.svd.s, lams[:, None]
    weights = s / (s**2 + lam) * svd.project(y)
    slopes = svd.expand(weights)
    for some in blocks(len(tiny), max(1, X.shape[1], 16_000 // len(X))):  # there, fit what those errors left over
        i = tiny[some]
        slopes[i] += svd.expand((s * svd.project(y - slopes[i] @ X.T) - lam[i] * weights[i]) / (s**2 + lam[i]))
    return slopes


def _normal_equations(data: Centred, y: Array, lam: float, tiny: bool) -> Array | None:
    """A shortcut for one λ: (XᵀX + λI)⁻¹ Xᵀy, or on wide data Xᵀ (XXᵀ + λI)⁻¹ y. None where that is not safe."""
    X, tall = data.X, data.gram is not None
    if tiny and not tall:
        return None
    gram = X @ X.T + data.length.mean() ** 2 / len(X) if data.gram is None else data.gram  # undo centring's lost rank
    if not (factors := cholesky(gram + lam * np.eye(len(gram)))):
        return None
    W = factors[1]
    slopes = y @ X @ W @ W.T if tall else y @ W @ W.T @ X
    return slopes + ((y - X @ slopes) @ X - lam * slopes) @ W @ W.T if tiny else slopes


def _partly_penalized(X: Array, y: Array, lams: Array, chosen: Array) -> Array:
    """Ridge on what the free columns cannot explain, then least squares on the free columns."""
    free, penalized = Centred(X[:, ~chosen]).svd, X[:, chosen]
    U = free.U
    rest = penalized - U @ (U.T @ penalized)
    rest = centre(rest - U @ (U.T @ rest))[0]  # a second pass removes the first's rounding
    carried = abs(free.expand(penalized.T @ U / free.s)) @ norms(X[:, ~chosen])  # the free columns round too
    rest[:, norms(rest) <= 16 * EPS * (norms(penalized) + carried)] = 0
    slopes = np.empty((len(lams), X.shape[1]))
    slopes[:, chosen] = ridge_slopes(Centred(rest), y - U @ (y @ U), lams)
    slopes[:, ~chosen] = free.expand((y - slopes[:, chosen] @ penalized.T) @ U / free.s)
    return slopes


def _chosen(columns: Data, names: list[Any] | None, n: int) -> Array:
    chosen = np.zeros(n, dtype=bool)
    for column in columns if np.ndim(columns) else [columns]:
        if isinstance(column, str) and names and column in names:
            chosen[names.index(column)] = True
        elif np.issubdtype(type(column), np.integer) and 0 <= column < n:
            chosen[column] = True
        else:
            raise ValueError(f"penalize has {column!r}: use column names of X, or positions from 0 to {n - 1}.")
    return chosen
