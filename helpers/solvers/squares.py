"""The least squares inside `active_set`: by the normal equations while they keep enough digits, and then by QR."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from helpers.inputs import Array
from helpers.solvers.active_set import active_set
from helpers.solvers.linalg import EPS, norms

Reduction = Callable[[], tuple[Array, Array]]
FEW = 24  # up to this many columns, a call to NumPy costs more than its arithmetic


class L1Problem:
    """Centred X and y, to solve at any penalty. `reduced` gives the same problem in as few rows as it can."""

    def __init__(self, X: Array, y: Array, gram: Array | None, length: Array, reduced: Reduction) -> None:
        self.quick, self.reduced = _NormalEquations(X, y, gram, length), reduced
        self.safe: _Orthogonal | None = None
        self.margin = 1e6 * EPS * float(length.max(initial=0))  # the penalty must dwarf the slopes' rounding errors
        self.floor = self.margin * float(y.dot(y)) ** 0.5

    def solve(self, l1: float, l2: float, theta: Array, slopes: Array) -> Array:
        """As `active_set`: moves θ to the minimum, and returns the slopes there."""
        if not self.safe and l1 >= self.floor:
            with suppress(np.linalg.LinAlgError):
                slopes, optimal = active_set(self.quick, l1, l2, theta, slopes)
                if optimal and self._trusts(l1, theta):
                    return slopes
        self.safe = self.safe or _Orthogonal(*self.reduced())
        return active_set(self.safe, l1, l2, theta, 0 * slopes)[0]

    def coast(self, signs: Array, l1s: Array, l2s: Array, thetas: Array, shares: Array) -> int:
        """A shortcut down a path with few columns in use: try the same signs on several penalties in one call.

        The first that fails shows which signs to try next. Fills in θ and slopes ÷ l1, and returns how many are right.
        """
        gram, moment, done, misses = self.quick.gram, self.quick.moment, 0, 0
        if gram is None or self.safe:
            return 0
        stop, eye = np.count_nonzero(l1s >= self.floor), np.eye(FEW)
        with suppress(np.linalg.LinAlgError):
            while done < stop and misses < 3 and (k := len(active := signs.nonzero()[0])) <= FEW:
                some, A = slice(done, min(done + 96 // (k + 4), stop)), gram.take(active, axis=0)
                l1, H = l1s[some, None], A.take(active, axis=1) + l2s[some, None, None] * eye[:k, :k]
                weights = np.linalg.solve(H, (moment[active] - l1 * signs[active])[..., None])[..., 0]
                thetas[some], shares[some] = 0, (moment - weights.dot(A)) / l1
                thetas[some, active] = weights
                wanted = np.sign(np.trunc(shares[some] + np.sign(thetas[some]) / 2))  # in use, a share is ±1 or more
                wrong = (wanted != signs).nonzero()[0]
                right, signs = (wrong[0], wanted[wrong[0]]) if len(wrong) else (len(H), signs)
                done, misses = done + right, 0 if right else misses + 1
        return int(np.append(self._trusts(l1s[:done], thetas[:done]), False).argmin())

    def _trusts(self, l1: Any, theta: Array) -> Any:
        return l1 >= self.floor + self.margin * abs(theta).dot(self.quick.length)


class _NormalEquations:
    """Solves XᵀX θ = Xᵀy. Without `gram`, on wide data, it forms only the part of XᵀX that it needs."""

    def __init__(self, X: Array, y: Array, gram: Array | None, length: Array) -> None:
        self.X, self.moment, self.length, self.rank = X, y.dot(X), length, len(X) - 1
        self.gram = None if gram is None else _raised(gram)

    def weights(self, active: Array, pull: Array, l2: Array | float) -> Array:
        self.A = self.X[:, active] if self.gram is None else self.gram.take(active, axis=0)
        H = _raised(self.A.T @ self.A) if self.gram is None else self.A.take(active, axis=1)
        if not isinstance(l2, float) or l2:
            H.ravel()[:: len(H) + 1] += l2
        self.last = np.linalg.solve(H, self.moment[active] - pull)
        return self.last

    def slopes(self) -> Array:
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

    def slopes(self) -> Array:
        """The residual comes by projection, as y − Xθ would cancel. The second pass removes the first's rounding."""
        residual = np.concatenate([self.y, np.zeros(len(self.pull))])
        for _ in range(2):
            residual -= self.Q.dot(residual.dot(self.Q))
        residual = (residual + self.Q.dot(self.pull))[: self.rank]
        slopes, noise = residual.dot(self.X), 8 * EPS * residual.dot(residual) ** 0.5 * self.length
        return slopes - slopes.clip(-noise, noise)
