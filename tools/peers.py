"""scikit-learn's public routes to each fit. A route takes (X, y, λs, tolerance) and returns a row of θ for each λ."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn import linear_model as sk

from helpers.inputs import Array

Route = Callable[..., Array]
RENAMED = "alpha" in sk.LogisticRegression().get_params()
PATIENT = 1_000_000  # iterations, so that only the tolerance stops a solver


def ridge_estimator(X: Array, y: Array, lams: Array, tol: float, solver: str) -> Array:
    """One target for each λ, so that they share the work."""
    targets = np.tile(y[:, None], len(lams)) if len(lams) > 1 else y
    model = sk.Ridge(alpha=lams, solver=solver, tol=tol).fit(X, targets)
    return np.column_stack([np.atleast_1d(model.intercept_), np.atleast_2d(model.coef_)])


def descent_path(X: Array, y: Array, lams: Array, tol: float, share: float, gram: bool) -> Array:
    centred, rest = np.asfortranarray(X - (mean := X.mean(axis=0))), y - y.mean()
    given = {"precompute": centred.T @ centred, "Xy": rest @ centred} if gram else {"precompute": False}
    options = {"l1_ratio": share / (2 - share), "tol": tol, "max_iter": PATIENT, "check_input": False}
    slopes = sk.enet_path(centred, rest, alphas=lams * (2 - share) / (2 * len(y)), **options, **given)[1].T
    return np.column_stack([y.mean() - slopes @ mean, slopes])


def lars_path(X: Array, y: Array, lams: Array, tol: float, gram: bool) -> Array:
    centred, alphas = X - (mean := X.mean(axis=0)), lams / (2 * len(y))
    options = {"method": "lasso", "alpha_min": alphas.min(), "max_iter": 2000, "Gram": gram or None, "copy_X": False}
    knots, _, weights = sk.lars_path(centred, y - y.mean(), **options)
    used, slopes = weights.any(axis=1), np.zeros((len(lams), X.shape[1]))
    slopes[:, used] = np.transpose([np.interp(-alphas, -knots, row) for row in weights[used]])
    return np.column_stack([y.mean() - slopes @ mean, slopes])


def logistic_strength(C: float) -> dict[str, float]:
    """From version 1.10, `LogisticRegression` takes alpha = 1 / C."""
    return {"alpha": 1 / C} if RENAMED else {"C": C}


def logistic_estimator(X: Array, y: Array, lams: Array, tol: float, share: float, solver: str) -> Array:
    """Warm starts along the path. liblinear penalizes the intercept, unless that is scaled up."""
    options = {"tol": tol, "max_iter": 10_000, "intercept_scaling": 1e4, "random_state": 0}
    model, thetas = sk.LogisticRegression(l1_ratio=share, solver=solver, warm_start=True, **options), []
    for lam in lams:
        model.set_params(**logistic_strength((1 + share) / lam)).fit(X, y)
        thetas.append(np.r_[model.intercept_, model.coef_[0]])
    return np.array(thetas)


def _variants(route: Callable[..., Array], label: str, option: str, values: list, **fixed: float) -> dict[str, Route]:
    return {f"{label}, {option}={value}": partial(route, **{option: value}, **fixed) for value in values}


ROUTES = {
    "ridge": _variants(ridge_estimator, "Ridge", "solver", ["cholesky", "svd", "lsqr"]),
    "lasso": _variants(lars_path, "lars_path", "gram", [True, False])
    | _variants(descent_path, "enet_path", "gram", [True, False], share=1),
    "elastic net": _variants(descent_path, "enet_path", "gram", [True, False], share=0.5),
    "logistic L2": _variants(
        logistic_estimator, "LogisticRegression", "solver", ["lbfgs", "newton-cholesky", "newton-cg"], share=0
    ),
    "logistic L1": _variants(logistic_estimator, "LogisticRegression", "solver", ["liblinear", "saga"], share=1),
}


def ridge_leave_one_out(X: Array, y: Array, lams: Array, mode: str) -> Array:
    return sk.RidgeCV(alphas=lams, gcv_mode=mode, store_cv_results=True).fit(X, y).cv_results_.mean(axis=0)
