"""The steps for `newton`: the quadratic model is a ridge regression, or a lasso, on weighted examples."""

import numpy as np

from helpers.inputs import Array
from helpers.solvers.numerics.linalg import blocks, cholesky, norms, triangle
from helpers.solvers.numerics.squares import L1Problem


class RidgeStep:
    """On large data the Hessian is the whole cost, so use it twice, and then for as long as it converges quickly."""

    def __init__(self, A: Array, l2: float, squares: float) -> None:
        self.A, self.l2 = A, l2 * (np.arange(A.shape[1]) > 0)
        self.reuse, self.uses, self.gain = bool(l2) and A.size > 20_000, 0, 0.0
        self.W = self.weight = np.zeros(0)
        self.slight = l2 / squares  # so little curvature, in every example, adds less than the penalty does

    def __call__(self, theta: Array, error: Array, weight: Array) -> Array:
        gradient = error.dot(self.A) - self.l2 * theta
        if not (self.reuse and self.uses and self._serves(gradient, weight)):
            self.W, self.weight, self.uses = self._inverse_root(weight[:, None] ** 0.5), weight, 0
        half = gradient.dot(self.W)
        self.uses, self.gain = self.uses + 1, half.dot(half)
        return self.W.dot(half)

    def _serves(self, gradient: Array, weight: Array) -> bool:
        """No curvature may have changed a hundredfold: a Hessian far too steep takes steps that pass for converged."""
        quick = self.uses == 1 or np.sum(gradient.dot(self.W) ** 2) < self.gain / 3
        ratio = (weight + self.slight) / (self.weight + self.slight)
        return bool(quick and ratio.min() > 0.01 and ratio.max() < 100)

    def _inverse_root(self, root: Array) -> Array:
        """W, such that W Wᵀ is the inverse of the Hessian. A few digits of it are enough."""
        parts = (root[rows] * self.A[rows] for rows in blocks(len(root), 2048))
        if factors := cholesky(sum((B.T @ B for B in parts), np.diag(self.l2)), limit=1e12):
            return factors[1]
        return np.linalg.inv(triangle(np.vstack([triangle(root * self.A), np.diag(self.l2**0.5)])))


class LassoStep:
    """Each step starts from the last one's lasso, which has true zeros even where Newton went only part of the way."""

    def __init__(self, A: Array, l1: float, theta: Array) -> None:
        self.A, self.l1, self.target = A, l1, theta[1:].copy()

    def __call__(self, theta: Array, error: Array, weight: Array) -> Array:
        # Among many columns, one at zero whose correlation is below the penalty can sit this step out.
        correlations, root, level = error.dot(self.A)[1:], weight**0.5, error.sum() / weight.sum()
        used = np.flatnonzero((theta[1:] != 0) | (len(theta) < 40 or abs(correlations) > 0.9 * self.l1))
        X, now, found = self.A.take(1 + used, axis=1), theta[1 + used], self.target[used]
        X -= (mean := weight.dot(X) / weight.sum())
        X *= root[:, None]
        y = error / root - level * root + X.dot(now)

        def reduced() -> tuple[Array, Array]:
            R = triangle(X, y)[: len(used)]
            return R[:, :-1], R[:, -1]

        gram = X.T @ X if len(X) > len(used) else None
        length = norms(X) if gram is None else gram.diagonal() ** 0.5
        L1Problem(X, y, gram, length, reduced).solve(self.l1, 0.0, found, correlations[used])
        self.target[:], self.target[used] = 0, found
        return np.concatenate([[level - mean.dot(found - now)], self.target - theta[1:]])
