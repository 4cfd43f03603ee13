"""Least squares for a polynomial in one input, whatever that input's offset and unit."""

import numpy as np

from helpers.features import polynomial_features
from helpers.inputs import Array, Data, column_names, examples, matrix
from helpers.solvers.fit import Fit
from helpers.solvers.ridge import least_squares


class Curve(Fit):
    """A polynomial. `theta` is in powers of x as given; predictions use the mapped x, which keeps their digits."""

    def __init__(self, theta: Array, names: list[str], mapped: Fit) -> None:
        super().__init__(theta, names=names)
        self._mapped = mapped

    def predict(self, X: Data) -> Array:
        return self._mapped.predict(self._prepare(X))


def fit_polynomial(x: Data, y: Data, degree: int) -> Curve:
    """Fit powers of x mapped to [−1, 1]. Raw powers of, say, calendar years round the answer away."""
    name = (column_names(x) or ["x"])[0]
    x, y = examples(x, y)
    middle, half = (x.max() + x.min()) / 2, np.ptp(x) / 2 or 1.0

    def powers(x: Data) -> Array:
        x = matrix(x)
        if x.shape[1] != 1:
            raise ValueError(f"x has {x.shape[1]} columns: give one, or use least_squares on polynomial_features.")
        return polynomial_features((x - middle) / half, degree)

    mapped = least_squares(powers(x), y)
    theta = mapped.theta[-1:]
    for weight in mapped.theta[-2::-1]:  # Horner's rule, on polynomials in x
        theta = np.convolve(theta, [-middle / half, 1 / half])
        theta[0] += weight
    return Curve(theta, [f"{name}^{p}" if p > 1 else f"{name}" for p in range(1, len(theta))], mapped.after(powers))
