"""Explorers for the second half of the course."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.polynomial import Polynomial

from helpers import Fit, cross_validate, descent_after, k_folds, one_standard_error, plots, polynomial_features, ridge
from helpers.datasets import SEED, Sample, sine, sine_split
from helpers.explorers.mechanism import Control, Explorer, decades


def bias_variance(seed: int = SEED) -> Explorer:
    """Lesson 09: twenty samples at the same twelve inputs, and the exact bias and variance of their fits."""
    figure, (curves, parts) = plots.panels(2)
    x, grid = np.linspace(0, 1, 12), np.linspace(0, 1, 101)
    lams = decades(-18, 2, (1,))
    ys = sine(x) + 0.1 * np.random.default_rng(seed).normal(size=(20, 12))

    @cache
    def unit_fits(degree: int) -> np.ndarray:
        """Ridge is linear in y, so the fits to the 12 unit vectors give the fit to any y. Shape (λ, 12, grid)."""
        X, X_grid = polynomial_features(x, degree), polynomial_features(grid, degree)
        return np.stack([ridge(X, unit, lams).predict(X_grid) for unit in np.eye(12)], axis=1)

    def draw(degree: int, lam: float) -> str:
        S, i = unit_fits(degree), lams.index(lam)
        average = sine(x) @ S
        bias = ((average - sine(grid)) ** 2).mean(axis=1)
        variance = 0.01 * (S**2).sum(axis=1).mean(axis=1)
        plots.many_fits(curves, grid, ys @ S[i], average[i])
        plots.decomposition(parts, lams, bias, variance, 0.01, by="λ")
        plots.guide(parts, x=lam)
        total = f"{bias[i]:.4f} + variance {variance[i]:.4f} + noise 0.0100 = {bias[i] + variance[i] + 0.01:.4f}"
        return f"Degree {degree}, λ = {plots.short(lam)}: bias² {total}."

    alt = "Twenty fits to twenty samples and their average, beside squared bias, variance and noise against λ."
    return Explorer(figure, draw, alt, degree=Control("degree", range(12), 11), lam=Control("λ", lams, 1e-16))


def folds(solver: Callable, X: np.ndarray, y: np.ndarray, lams: list[float]) -> Explorer:
    """Lesson 10: the error in each fold at one λ, and the cross-validation curve."""
    figure, (each, curve) = plots.panels(2)
    scale = {"ylabel": "validation MSE", "yscale": "log", "ylim": (0.5, 500)}
    plots.dress(each, xlabel="fold", xlim=(0.3, 20.7), xticks=(1, 5, 10, 15, 20), **scale)
    plots.dress(curve, xlabel="λ", xscale="log", xlim=(min(lams) / 2, max(lams) * 2), **scale | {"ylim": (5, 500)})

    @cache
    def sweep(k: int) -> tuple:
        pairs = k_folds(len(y), k)
        by_fold = [solver(X[a], y[a], lams).error(X[b], y[b]) for a, b in pairs]
        return cross_validate(solver, X, y, lams, folds=pairs), np.array(by_fold)

    def draw(lam: float, k: int) -> str:
        table, by_fold = sweep(k)
        error, margin = table.to_numpy()[lams.index(lam)]
        plots.draw(each, "validation", np.arange(k) + 1, by_fold[:, lams.index(lam)], label="one fold")
        plots.guide(each, y=error, label="their mean")
        plots.validation(curve, table)
        plots.guide(curve, x=lam)
        best, safe = (plots.short(pick) for pick in (lams[table["error"].argmin()], one_standard_error(table)))
        picks = f"The lowest error is at λ = {best}; the one-standard-error rule picks {safe}."
        return f"λ = {plots.short(lam)}, {k} folds: MSE {error:.2f} ± {margin:.2f}. {picks}"

    alt = "The validation error of each fold at one λ, beside the cross-validation curve with its standard error."
    counts = Control("folds K", (2, 3, 4, 5, 6, 10, 15, 20), 10)
    return Explorer(figure, draw, alt, lam=Control("λ", lams, 1.0), k=counts)


def stopping(seed: int = SEED) -> Explorer:
    """Lesson 11: ridge beside gradient descent that was stopped early."""
    figure, (curve, shares) = plots.panels(2)
    plots.dress(shares, xlabel="direction i", ylabel="shrinkage factor", xticks=range(1, 10), ylim=(-0.05, 1.05))
    shares.set_xlim(0.5, 9.5)
    train, test = sine_split(seed=seed)
    X, X_test = polynomial_features(train.x, 9), polynomial_features(test.x, 9)
    s = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    alpha = 0.9 * 10 / s[0] ** 2

    def draw_method(fit: Fit, factors: np.ndarray, role: str, marker: str, label: str) -> str:
        plots.draw(curve, role, *Polynomial(fit.theta, [0, 1], [0, 1]).linspace(1000), label=label)
        plots.draw(shares, role, range(1, 10), factors, marker=marker, label="")
        return f"test RMSE {fit.error(X_test, test.y) ** 0.5:.3f}, {1 + factors.sum():.2f} degrees of freedom."

    def draw(lam: float, steps: float) -> str:
        plots.fit(curve, None, train, test)
        penalized = draw_method(ridge(X, train.y, lam), s**2 / (s**2 + lam), "fit", "o", "ridge")
        factors = -np.expm1(steps * np.log1p(-alpha * s**2 / 10))  # 1 − (1 − αs²/m)^steps, with its digits
        fit = descent_after(X, train.y, alpha=alpha, steps=steps)
        stopped = draw_method(fit, factors, "rival", "P", "stopped early")
        return f"Ridge, λ = {plots.short(lam)}: {penalized} Descent, step {plots.short(steps)}: {stopped}"

    alt = "A ridge fit and an early-stopped fit to the same points, beside their shrinkage factor in each direction."
    lams = Control("λ", decades(-18, 2, (1, 3)), 1e-4)
    return Explorer(figure, draw, alt, lam=lams, steps=Control("steps", decades(0, 18, (1, 3)), 100.0))


def double_descent(features: Callable[[np.ndarray, int], np.ndarray], train: Sample, test: Sample) -> Explorer:
    """Lesson 12: from 1 feature to 200, through the peak where the fit first interpolates."""
    figure, (curve, errors) = plots.panels(2)
    counts = [*range(1, 15), 16, 18, 20, 25, 30, 40, 50, 70, 100, 140, 200]
    lams = [0.0, *decades(-8, 1, (1, 3))]
    X, X_test = features(train.x, 200), features(test.x, 200)
    paths = {n: ridge(X[:, :n], train.y, lams) for n in counts}
    on_train = np.sqrt([path.error(X[:, :n], train.y) for n, path in paths.items()])
    on_test = np.sqrt([path.error(X_test[:, :n], test.y) for n, path in paths.items()])

    def draw(n: int, lam: float) -> str:
        row, i = counts.index(n), lams.index(lam)
        plots.fit(curve, lambda x: paths[n][i].predict(features(x, n)), train)
        plots.errors(errors, counts, by="features n", at=n, top=1e4, train=on_train[:, i], test=on_test[:, i])
        return f"n = {n}, λ = {plots.short(lam)}. {plots.scores(on_train[row, i], on_test[row, i])}"

    alt = "A fit to ten points with up to 200 features, beside its training and test error against their number."
    return Explorer(figure, draw, alt, n=Control("features n", counts, 200), lam=Control("λ", lams, 0.0))
