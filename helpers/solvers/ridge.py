"""Ridge regression and least squares. With X = U S Vᵀ, the slopes are V · s / (s² + λ) · Uᵀy for every λ."""

from typing import Any

import numpy as np

from helpers.inputs import Array, Data, column_names, examples, non_negative
from helpers.solvers.centred import Centred
from helpers.solvers.fit import Fit
from helpers.solvers.linalg import EPS, blocks, centre, cholesky, norms
from helpers.solvers.polish import polish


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
    """A row of slopes for each λ. At a tiny λ rounding errors would show in J, so a second pass fits them away."""
    X, (m, n), lam = data.X, data.X.shape, lams[:, None]
    tiny = np.flatnonzero(lams < 1e-10 * data.length.dot(data.length))
    if len(lams) == 1 and lams[0] and (m > n or not len(tiny)):  # the normal equations are quickest, where safe
        gram = X @ X.T + data.length.mean() ** 2 / m if data.gram is None else data.gram
        if factors := cholesky(gram + lam * np.eye(len(gram))):
            W = factors[1]
            slopes = (y @ X @ W @ W.T if m > n else y @ W @ W.T @ X)[None]
            return slopes + ((y - slopes @ X.T) @ X - lam * slopes) @ W @ W.T if len(tiny) else slopes
    if not lams.all():
        data.warn_if_dependent()
    svd, s = data.svd, data.svd.s
    weights = s / (s**2 + lam) * svd.project(y)
    slopes = svd.expand(weights)
    for i in (tiny[some] for some in blocks(len(tiny), max(1, n, 16_000 // m))):
        slopes[i] += svd.expand((s * svd.project(y - slopes[i] @ X.T) - lam[i] * weights[i]) / (s**2 + lam[i]))
    return slopes


def _partly_penalized(X: Array, y: Array, lams: Array, chosen: Array) -> Array:
    """Ridge on what the free columns cannot explain, then least squares on the free columns."""
    free, penalized = Centred(X[:, ~chosen]).svd, X[:, chosen]
    U = free.U
    rest = penalized - U @ (U.T @ penalized)
    rest[:, norms(rest) <= 16 * EPS * norms(penalized)] = 0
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
