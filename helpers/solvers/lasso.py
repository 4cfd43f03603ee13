"""The lasso and the elastic net, by the method of active_set.py: exact, where coordinate descent stalls."""

import numpy as np

from helpers.inputs import Data, column_names, examples, non_negative
from helpers.solvers.fit import Fit
from helpers.solvers.numerics.centred import Centred
from helpers.solvers.numerics.l1_path import l1_path
from helpers.solvers.numerics.linalg import centre
from helpers.solvers.numerics.polish import polish
from helpers.solvers.ridge import ridge_slopes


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
    l1, l2 = lam.ravel() * (l1_share / 2), lam.ravel() * (1 - l1_share)  # m J = ½|y − Xθ|² + l1 Σ|θⱼ| + ½ l2 Σθⱼ²
    slopes, hard = np.zeros((lam.size, X.shape[1])), False
    if len(order := (-l1).argsort()[: np.count_nonzero(l1)]):  # from sparse to dense, each fit starting at the last
        slopes[order], hard = l1_path(data, rest, l1[order], l2[order])
    if len(order) < lam.size:
        slopes[l1 == 0] = ridge_slopes(data, rest, l2[l1 == 0])
    thetas = polish(data.theta(level, slopes), data, y, l1, l2, zeros=hard)
    return Fit(thetas.reshape(*lam.shape, -1), names=names, index=("λ", lam))
