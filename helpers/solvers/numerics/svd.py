"""The singular value decomposition, right in its smallest directions too. This file is arithmetic, not statistics."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from helpers.inputs import Array
from helpers.solvers.numerics.linalg import GRAM_LIMIT, centre, cholesky, inverse, norms, triangle


class Svd(NamedTuple):
    """U diag(s) Vᵀ, with no zero in s. U and Vᵀ can be as large as the data, so each is kept as a list of factors."""

    left: list[Array]
    s: Array
    right: list[Array]

    @property
    def U(self) -> Array:
        return reduce(np.matmul, self.left)

    @property
    def Vt(self) -> Array:
        return reduce(np.matmul, self.right)

    def project(self, y: Array) -> Array:
        """Uᵀy: how much of y lies along each direction."""
        return reduce(np.matmul, self.left, y)

    def expand(self, weights: Array) -> Array:
        """From a weight for each direction to a weight for each column."""
        return reduce(np.matmul, self.right, weights)


def svd(X: Array, gram: Array | None, length: Array, noise: Array, l2: float) -> Svd:
    """The SVD of centred X, by the quickest way that is safe, given each column's length and rounding error.

    `l2` is the least penalty that will be added to s². A large one hides the errors in the small values.
    """
    m, n = X.shape
    rank = min(m - 1, int(np.count_nonzero(length)))  # centring takes one direction away
    if not rank:
        return Svd([np.zeros((m, 0))], np.zeros(0), [np.zeros((0, n))])

    # The eigenvalues of XᵀX or XXᵀ are s², if each is large or truly zero. The shift sets the mean's direction apart.
    if gram is None:
        gram = X.T @ X if m > n else X @ X.T - length @ length / m
    squares, vectors = np.linalg.eigh(gram)
    large = squares + l2 * (squares > 1e-13 * squares[-1]) > squares[-1] / GRAM_LIMIT
    s, kept = np.sqrt(squares[large]), vectors[:, large]
    if m <= n and len(s) == rank:
        return Svd([kept], s, [(kept / s).T, X])
    if m > n and (len(s) == rank or (norms(X @ vectors[:, ~large]) < 1e-13 * length[length > 0].min()).all()):
        return Svd([X, kept / s], s, [kept.T * (length > 0)])

    factors = cholesky(gram) if m > n else None
    R = factors[0] if factors else triangle(X) if m > n else X
    U, s, Vt = np.linalg.svd(R, full_matrices=False)
    s, Vt = s[:rank], Vt[:rank] * (length > 0)
    uneven = length.max() > 1e3 * length[length > 0].min() and l2 < 1e-18 * s[0] ** 2
    if uneven or s[-1] * 1e8 <= s[0]:  # that SVD is accurate only relative to the largest value
        s, Vt = _graded_svd(R, noise, rank)
    elif factors:
        return Svd([X, factors[1] @ U], s, [Vt])
    U = centre(X @ (Vt.T / s))[0]  # nearly orthonormal; the second factor makes it so
    return Svd([U, inverse(np.linalg.cholesky(U.T @ U).T)], s, [Vt])


def _graded_svd(X: Array, noise: Array, rank: int) -> tuple[Array, Array]:
    """s and Vᵀ, whatever the sizes of the columns. Sorting them from large to small keeps every digit."""
    R, order = _pivoted_triangle(X, noise, rank)
    Z, T = np.linalg.qr(R[:, order].T)
    V, s, _ = np.linalg.svd(T)
    if len(s) > 25 and s[-1] * 1e6 < s[0]:  # above 25 rows, LAPACK switches to a method that blurs the small values
        V, s = _jacobi(T)
    return s, (Z @ V)[np.argsort(order)].T


def _pivoted_triangle(X: Array, noise: Array, most: int) -> tuple[Array, Array]:
    """R of X = QR by Gram-Schmidt, longest column first, and that order. A remainder that is only noise is dropped."""
    m, n = X.shape
    rest = np.vstack([X, np.zeros((most, n))])  # the extra rows follow the noise that each subtraction brings in
    R, priority = np.zeros((most, n)), norms(X)
    for k in range(most):
        length = norms(rest[:m])
        spent = length <= np.hypot(noise, norms(rest[m:]))
        rest[:, spent] = length[spent] = 0
        if not length[j := length.argmax()]:
            R = R[:k]
            break
        rest[m + k, j], priority[j] = noise[j], 1e150 * (most - k)
        q = rest[:, j] / length[j]
        R[k] = q[:m] @ rest[:m]
        rest -= q[:, None] * R[k]
        rest[:, j] = 0
    return R, np.argsort(-priority)


def _jacobi(T: Array) -> tuple[Array, Array]:
    """U and s of a square matrix, by rotating neighbouring rows, and swapping them, until all are orthogonal."""
    n = len(T)
    rows, cosine = np.hstack([T, np.eye(n)]), 1.0
    while cosine > 1e-9:  # each sweep squares it
        cosine = 0.0
        for turn in range(n):
            a, b = rows[turn % 2 : -1 : 2], rows[turn % 2 + 1 :: 2]
            aa, bb, ab = (np.einsum("ij,ij->i", u[:, :n], v[:, :n]) for u, v in ((a, a), (b, b), (a, b)))
            cosine = max(cosine, (abs(ab) / np.sqrt(aa) / np.sqrt(bb)).max())
            angle = np.arctan2(np.where(aa > bb, 2, -2) * ab, abs(aa - bb))[:, None] / 2
            a[:], b[:] = np.cos(angle) * b - np.sin(angle) * a, np.cos(angle) * a + np.sin(angle) * b
    s = norms(rows[:, :n].T)
    return rows[np.argsort(-s), n:].T, -np.sort(-s)
