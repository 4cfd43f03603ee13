"""The last digits. Where huge weights cancel, as on raw powers of years, float64 has too few to find them."""

import numpy as np

from helpers.inputs import Array, warn
from helpers.solvers.numerics.centred import Centred
from helpers.solvers.numerics.linalg import EPS, with_ones
from helpers.solvers.numerics.newton import check_converged
from helpers.solvers.numerics.precise import affordable, precise_fits, spoilt


def polish(thetas: Array, data: Centred, y: Array, l1: Array, l2: Array, *, zeros: bool = False) -> Array:
    """Solve again in decimals each row of `thetas` whose rounding errors could show in J, or in its `zeros`."""
    lams = l1 + l2
    if l2[least := lams.argmin()] > 1e-20 * data.reach.dot(data.reach):  # such a penalty allows no huge weights
        return thetas
    if not lams[least] and data.X.size < 100_000:
        thetas[lams == 0] = _refined(thetas[least], data, y)
    sizes = abs(thetas[:, 1:]) * data.scale
    blur = (EPS * sizes.dot(data.reach)) ** 2  # what rounding can add to the squared error
    penalty = ((l1 + l2 * sizes.T) * sizes.T).sum(axis=0)

    def loss(i: int | np.intp) -> float:  # at λ = 0 a perfect fit costs nothing, so there nine digits of y will do
        return np.sum((thetas[i, 0] + data.raw @ thetas[i, 1:] - y) ** 2) + (not lams[i]) * 1e-7 * y @ y

    rows = [i for i in (blur > 1e-11 * penalty).nonzero()[0] if blur[i] > 1e-11 * loss(i)]
    if zeros:  # a correlation that beats the penalty can hide in its own rounding error
        noise = 100 * EPS * (data.length * (sizes == 0)).max(axis=1, initial=0)
        rows += [i for i in np.flatnonzero(l1) if i not in rows and l1[i] < noise[i] * loss(i) ** 0.5]
    return _solve_again(rows, thetas, data, y, l1, l2, logistic=False) if rows else thetas


def polish_logistic(thetas: Array, data: Centred, y: Array, l1: Array, l2: Array, left: Array) -> Array:
    """The same for the log loss, and also where Newton's method `left` something to gain."""
    rows = np.flatnonzero((EPS * abs(thetas[:, 1:]).dot(data.reach * data.scale) > 3e-5) | (left > 0)).tolist()
    for i in rows:
        if not affordable(data, l1[i] + l2[i]):
            check_converged(left[i])
    return _solve_again(rows, thetas, data, y, l1, l2, logistic=True)


def _solve_again(rows: list, thetas: Array, data: Centred, y: Array, l1: Array, l2: Array, *, logistic: bool) -> Array:
    again = sorted((i for i in rows if affordable(data, l1[i] + l2[i])), key=lambda i: -l1[i] - l2[i])
    lost = [spoilt(thetas[i], data.raw, 1 if logistic else y.std()) for i in rows if i not in again]
    if again:
        thetas[again], flags = zip(*precise_fits(data, y, thetas[again], l1[again], l2[again], logistic), strict=True)
        lost += flags
    if any(lost):
        warn(
            "The best weights cancel in more digits than float64 has, so this fit may fall short of the best. Use a "
            "larger λ or standardize=True, or centre and scale x before taking its powers."
        )
    return thetas


def _refined(theta: Array, data: Centred, y: Array) -> Array:
    """Least squares once more, on the residual. Numbers cut to 21 bits multiply and add without rounding."""

    def product(A: Array, x: Array, less: Array | int) -> Array:
        big = 2.0 ** (32 + np.frexp(abs(x).max())[1])
        A_head, x_head = A + 2**32 - 2**32, x + big - big
        return (A_head @ x_head - less) + (A_head @ (x - x_head) + (A - A_head) @ x)

    A = with_ones(data.raw)
    A /= (unit := 2.0 ** np.frexp(abs(A).max(axis=0))[1])
    gradient = product(A.T, product(A, theta * unit, y), 0) * unit
    slopes = data.svd.Vt @ ((gradient[1:] - gradient[0] * data.mean) / data.scale) / data.svd.s**2
    return theta - data.theta(gradient[0] / len(y), data.svd.expand(slopes)[None])[0]
