"""The least squares inside `active_set`: by the normal equations while they keep enough digits, and then by QR."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from helpers.inputs import Array
from helpers.solvers.active_set import active_set
from helpers.solvers.numerics.linalg import EPS, norms

Reduction = Callable[[], tuple[Array, Array]]


class L1Problem:
    """Centred X and y, to solve at any penalty. `reduced` gives the same problem in as few rows as it can."""

    def __init__(self, X: Array, y: Array, gram: Array | None, length: Array, reduced: Reduction) -> None:
        self.quick, self.reduced = _NormalEquations(X, y, gram, length), reduced
        self.safe: _Orthogonal | None = None
        self.margin = 1e6 * EPS * float(length.max(initial=0))
        self.floor = self.margin * float(y.dot(y)) ** 0.5  # `trusts` fails below this

    def solve(self, l1: float, l2: float, theta: Array, correlations: Array) -> Array:
        """As `active_set`: moves θ to the minimum, and returns the correlations there."""
        if not self.safe and ((damped := l2 > self.quick.enough_l2) or l1 >= self.floor):
            with suppress(np.linalg.LinAlgError):
                correlations, optimal = active_set(self.quick, l1, l2, theta, correlations)
                if optimal and (damped or self.trusts(l1, theta)):
                    return correlations
        self.safe = self.safe or _Orthogonal(*self.reduced())
        return active_set(self.safe, l1, l2, theta, 0 * correlations)[0]

    def trusts(self, l1: Any, theta: Array) -> Any:
        """Whether the penalty is a million times the rounding errors that XᵀX leaves in the correlations."""
        return l1 >= self.floor + self.margin * abs(theta).dot(self.quick.length)


class _NormalEquations:
    """Solves XᵀX θ = Xᵀy. Without `gram`, on wide data, it forms only the part of XᵀX that it needs."""

    def __init__(self, X: Array, y: Array, gram: Array | None, length: Array) -> None:
        self.X, self.y, self.moment, self.length, self.rank = X, y, y.dot(X), length, len(X) - 1
        self.gram = None if gram is None else _raised(gram)
        self.enough_l2 = 1e-10 * float(length.dot(length))  # with this, the normal equations get J to ten digits

    def weights(self, active: Array, pull: Array, l2: Array | float) -> Array:
        self.A = self.X[:, active] if self.gram is None else self.gram.take(active, axis=0)
        if len(active) > len(self.X) and np.min(l2) > self.enough_l2:  # fewer unknowns: solve for the residual
            B = self.A / l2
            self.last = np.linalg.solve(B @ self.A.T + np.eye(len(B)), self.y + B @ pull) @ B - pull / l2
            return self.last
        H = _raised(self.A.T @ self.A) if self.gram is None else self.A.take(active, axis=1)
        if not isinstance(l2, float) or l2:
            H.ravel()[:: len(H) + 1] += l2
        self.last = np.linalg.solve(H.T, self.moment[active] - pull)  # H.T is H, laid out as LAPACK reads it
        return self.last

    def correlations(self) -> Array:
        return self.moment - (self.A.dot(self.last).dot(self.X) if self.gram is None else self.last.dot(self.A))


def _raised(gram: Array) -> Array:
    """Raise the diagonal in its last digit, in place, so that dependent columns have an answer too."""
    gram.ravel()[:: len(gram) + 1] *= 1 + 4 * EPS
    return gram


class _Orthogonal:
    """Solves by X = QR, which does not square the condition number."""

    def __init__(self, X: Array, y: Array) -> None:
        self.X, self.y, self.length, self.rank = X, y, norms(X), len(X)

    def weights(self, active: Array, pull: Array, l2: Array | float) -> Array:
        root = np.sqrt(l2) + 1e-40 * self.length[active]  # an L2 penalty is squared error on added rows
        self.Q, R = np.linalg.qr(np.concatenate([self.X[:, active], np.diag(root)]))
        self.pull = np.linalg.solve(R.T[::-1, ::-1], pull[::-1])[::-1]  # reversed, Rᵀ needs no pivoting
        return np.linalg.solve(R, self.y.dot(self.Q[: self.rank]) - self.pull)

    def correlations(self) -> Array:
        """The residual comes by projection, as y − Xθ would cancel. The second pass removes the first's rounding."""
        residual = np.concatenate([self.y, np.zeros(len(self.pull))])
        for _ in range(2):
            residual -= self.Q.dot(residual.dot(self.Q))
        residual = (residual + self.Q.dot(self.pull))[: self.rank]
        correlations, noise = residual.dot(self.X), 8 * EPS * residual.dot(residual) ** 0.5 * self.length
        return correlations - correlations.clip(-noise, noise)
