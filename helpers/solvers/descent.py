"""Gradient descent, as the lessons derive it."""

from dataclasses import dataclass

import numpy as np

from helpers.inputs import Array, Data, column_names, examples, matrix, non_negative, two_classes, whole_number
from helpers.metrics import sigmoid
from helpers.solvers.fit import Fit, LogisticFit
from helpers.solvers.numerics.centred import Centred
from helpers.solvers.numerics.linalg import centre, norms, with_ones


@dataclass(frozen=True, repr=False)
class Descent:
    """A run of gradient descent: θ and J at the start and after each step, and how it ended."""

    thetas: Array
    costs: Array
    status: str  # "converged", "still descending" or "diverged"
    _path: Fit

    @property
    def fit(self) -> Fit:
        if self.status == "diverged":
            raise ValueError(repr(self))
        return self._path[-1]

    def __repr__(self) -> str:
        if self.status == "diverged":
            return "Gradient descent diverged: J grew instead of falling. Lower alpha, or standardize the features."
        steps, first, last = len(self.costs) - 1, self.costs[0], self.costs[-1]
        verb = "converged within" if self.status == "converged" else "is still descending after"
        return f"Gradient descent {verb} {steps:,} step{'s' * (steps != 1)}: J went from {first:.4g} to {last:.4g}."


def gradient_descent(
    X: Data,
    y: Data,
    *,
    alpha: float,
    steps: int,
    lam: float = 0.0,
    model: str = "linear",
    per_example: bool = False,
    seed: int = 0,
) -> Descent:
    """From θ = 0, repeat θ ← θ − α ∇J, with the penalty Σ θⱼ². With `per_example`, a step is one shuffled pass."""
    if model not in ("linear", "logistic"):
        raise ValueError(f'model is {model!r}: use "linear" or "logistic".')
    _check_rate(alpha)
    names, X, steps, linear = column_names(X), matrix(X), whole_number(steps, "steps"), model == "linear"
    classes, y = (None, examples(X, y)[1]) if linear else two_classes(y, len(X))
    if np.ndim(lam):
        raise ValueError("Gradient descent takes one λ: run it once for each.")
    if steps * (X.shape[1] + 1) > 1e8:
        raise ValueError("Gradient descent records at most 1e8 weights: use fewer steps, or descent_after.")
    X, m, rng = with_ones(X), len(y), np.random.default_rng(seed)
    shrink = non_negative(lam) / m * (np.arange(X.shape[1]) > 0)  # θ₀ is not penalized

    def cost(theta: Array) -> float:
        z = X @ theta
        loss = (z - y) ** 2 / 2 if linear else np.logaddexp(0, (1 - 2 * y) * z)
        return loss.sum() / m + shrink @ theta**2 / 2

    def gradient(theta: Array, X: Array, y: Array) -> Array:
        h = X @ theta if linear else sigmoid(X @ theta)
        return (h - y) @ X / len(y) + shrink * theta

    theta = np.zeros(X.shape[1])
    thetas, costs = [theta], [cost(theta)]
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(steps):
            for rows in rng.permutation(m)[:, None] if per_example else [slice(None)]:
                theta = theta - alpha * gradient(theta, X[rows], y[rows])
            if not (J := cost(theta)) <= 1e12 * costs[0]:
                break
            thetas.append(theta)
            costs.append(J)

    # On squared error a good batch step never raises J. Log loss may stumble and recover, and single examples jitter.
    best, slack = int(np.argmin(costs)), 1e-9 * costs[0]
    rising = max(costs[max(best, steps - 1) :], default=0) > costs[best] + slack and (linear or best < steps / 2)
    if len(costs) <= steps or costs[-1] > costs[0] + slack or (rising and not per_example):
        status = "diverged"
    else:
        curvature = np.ones(m) if linear else sigmoid(X @ theta) * sigmoid(-X @ theta)
        left = _left_to_gain(X, curvature / m, shrink, gradient(theta, X, y))
        status = "converged" if left <= 1e-6 * costs[-1] + 1e-16 * costs[0] else "still descending"
    path = Fit(thetas, names=names) if linear else LogisticFit(thetas, classes, names=names)
    return Descent(path.theta, np.array(costs), status, path)


def descent_after(X: Data, y: Data, *, alpha: float, steps: Data) -> Fit:
    """Where batch descent on least squares stands after `steps`, in closed form, with θ₀ solved exactly.

    Along a singular direction of centred X, each step closes the share α s² / m of the distance that is left.
    """
    _check_rate(alpha)
    names, steps = column_names(X), non_negative(steps, "steps")
    X, y = examples(X, y)
    data, (y, level) = Centred(X, standardize=False), centre(y)
    s = data.svd.s
    rate, k = alpha * s**2 / len(y), np.rint(steps).reshape(-1, 1)
    if (rate >= 2).any():
        raise ValueError(f"Gradient descent diverges at alpha = {alpha:g}: keep it below {2 * alpha / rate.max():.4g}.")
    small = rate < 0.5  # here 1 − rate would round away the digits of rate
    covered = np.where(small, -np.expm1(k * np.log1p(-rate * small)), 1 - (1 - rate) ** k)
    slopes = data.svd.expand(covered / s * data.svd.project(y))
    return Fit(data.theta(level, slopes).reshape(*steps.shape, -1), names=names, index=("steps", steps))


def _left_to_gain(X: Array, curvature: Array, shrink: Array, gradient: Array) -> float:
    """How far a Newton step would lower J. Small steps of descent prove nothing: the valley may just be flat."""
    B = np.vstack([np.sqrt(curvature)[:, None] * X, np.diag(np.sqrt(shrink))])  # the Hessian is BᵀB
    scale = norms(B) + 1e-300
    return np.sum(np.linalg.lstsq((B / scale).T, gradient / scale, rcond=None)[0] ** 2) / 2


def _check_rate(alpha: float) -> None:
    if not 0 < alpha < np.inf:
        raise ValueError(f"alpha is {alpha}: use a learning rate above 0, such as 0.1.")
