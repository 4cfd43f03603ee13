"""The intercept is never penalized, so every solver centres the data, finds the slopes, and then restores θ₀."""

from functools import cached_property

import numpy as np

from helpers.inputs import Array, warn
from helpers.solvers.numerics.linalg import EPS, centre, norms
from helpers.solvers.numerics.svd import Svd, svd


class Centred:
    """Centred features, standardized on request, and the way back to θ in the units of X."""

    def __init__(self, X: Array, standardize: bool = False, least_l2: float = 0.0, *, gram: bool = True) -> None:
        """On tall data, `gram` asks for XᵀX. `least_l2` is the least L2 penalty that the SVD will serve."""
        (m, n), self.raw, self.least_l2 = X.shape, X, least_l2
        self.X, self.mean = centre(X)
        self.gram = self.X.T @ self.X if gram and m > n else None
        self.length, self.scale = norms(self.X) if self.gram is None else np.sqrt(self.gram.diagonal()), np.ones(n)
        if np.count_nonzero(flat := self.length < 1e-120) and self.X[:, flat].any():
            raise ValueError("A column of X varies by less than 1e-120, too little to square: rescale it.")
        if standardize:
            self.scale = np.where(self.length > 0, self.length / m**0.5, 1)
            self.X /= self.scale
            self.length /= self.scale
            self.gram = None if self.gram is None else self.gram / self.scale / self.scale[:, None]
        self.reach = self.length + m**0.5 * abs(self.mean) / self.scale  # about each length, if X were not centred

    @cached_property
    def svd(self) -> Svd:
        m = len(self.X)
        noise = EPS * ((3.5 + m**0.5) * self.length + self.reach / 2)  # centring X; storing it
        return svd(self.X, self.gram, self.length, noise, self.least_l2)

    def theta(self, level: Array, slopes: Array, origin: Array | None = None) -> Array:
        """A row of θ for each row of slopes, given the linear function's value at `origin` (X's mean by default)."""
        slopes = slopes / self.scale
        return np.concatenate([(level - slopes.dot(self.mean if origin is None else origin))[:, None], slopes], axis=1)

    def copies(self, moment: Array) -> list[int]:
        """The columns that repeat another, or its negative. `moment` is Xᵀy, in which such columns tie."""
        size = abs(moment)[order := abs(moment).argsort(kind="stable")]
        tied = [order[k : k + 2] for k in (size[:-1] > size[1:] * (1 - 1e-11)).nonzero()[0]]
        apart = [abs(self.X[:, pair] @ (np.sign(moment[pair]) * [1, -1])).max() for pair in tied]
        return [max(pair) for pair, gap in zip(tied, apart, strict=True) if gap <= 4 * EPS * self.length[pair[0]]]

    def warn_if_dependent(self) -> None:
        """For λ = 0: say so if a direction is lost, and constant or repeated rows and columns do not explain it."""
        rank, X = len(self.svd.s), self.X
        if rank < min(len(X) - 1, X.shape[1]):
            rows, columns = {row.tobytes() for row in X}, {column.tobytes() for column in X.T if column.any()}
            if rank < min(len(rows) - 2, len(columns)):
                warn(
                    f"To within rounding, the {X.shape[1]} columns of X hold only {rank} independent directions, and "
                    "the fit uses those. Drop the redundant columns, use λ > 0, or for powers of x use fit_polynomial."
                )
