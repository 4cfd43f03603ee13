"""Small pieces of linear algebra that the solvers share."""

import numpy as np

from helpers.inputs import Array

EPS = float(np.finfo(float).eps)
GRAM_LIMIT = 1e6  # XᵀX squares the condition number of X. Up to this limit, ten digits are left.


def norms(X: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->j", X, X))


def with_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def centre(X: Array) -> tuple[Array, Array]:
    """X less its mean, and the mean. Subtracting a row first makes a constant column exactly zero."""
    centred = X - X[0]
    shift = np.ones(len(X)).dot(centred) / len(X)
    centred -= shift
    return centred, X[0] + shift


def blocks(m: int, size: int = 1024) -> list[slice]:
    """Rows in blocks. Working on one at a time is quicker, and saves memory."""
    return [slice(start, start + size) for start in range(0, m, size)]


def triangle(*parts: Array) -> Array:
    """R of X = QR, where X is these parts side by side."""
    X = parts[0]
    if len(X) > (size := max(2048, 4 * X.shape[1])):
        return triangle(np.vstack([triangle(*(part[rows] for part in parts)) for rows in blocks(len(X), size)]))
    return np.asarray(np.linalg.qr(np.column_stack(parts), mode="r"))


def cholesky(gram: Array, limit: float = GRAM_LIMIT) -> tuple[Array, Array] | None:
    """R with RᵀR = XᵀX, and its inverse. None if the columns of X are too nearly dependent for that to be safe."""
    try:
        R = np.linalg.cholesky(gram).T
    except np.linalg.LinAlgError:
        return None
    W = inverse(R)
    return (R, W) if (gram.diagonal() @ W**2).sum() < limit else None


def inverse(R: Array) -> Array:
    """The inverse of an upper triangle, by halves. NumPy's own takes no advantage of the zeros."""
    if (half := len(R) // 2) < 20:
        return np.linalg.inv(R)
    W = np.zeros(R.shape)
    W[:half, :half], W[half:, half:] = inverse(R[:half, :half]), inverse(R[half:, half:])
    W[:half, half:] = -W[:half, :half] @ R[:half, half:] @ W[half:, half:]
    return W
