"""Forward stepwise selection: the other cure for overfitting, which drops features instead of shrinking them."""

from typing import Any

import numpy as np

from helpers.inputs import Data, column_names, examples, whole_number
from helpers.solvers.numerics.linalg import EPS, centre, norms


def forward_stepwise(X: Data, y: Data, *, count: int | None = None) -> list[Any]:
    """`count` columns (or all), in order of entry: each lowers the squared error most, given those before it."""
    names = column_names(X)
    X, y = examples(X, y)
    n = X.shape[1]
    count = n if count is None else whole_number(count, "count")
    if count > n:
        raise ValueError(f"count is {count}, but X has {n} columns: ask for at most {n}.")
    (rest, _), (y, _) = centre(X), centre(y)
    noise = 16 * EPS * norms(rest)
    order: list[int] = []
    while len(order) < min(count, len(y) - 1):
        length = norms(rest)  # of the part of each column that the chosen ones cannot explain
        useful = np.flatnonzero(length > noise)
        if not useful.size:
            break
        gain = abs(y @ rest)[useful] / length[useful]
        j = useful[np.argmax(gain >= gain.max() * (1 - 1e-9))]  # of equals, the first
        q = rest[:, j] / length[j]
        rest -= np.outer(q, q @ rest)
        rest[:, j], y = 0, y - q * (q @ y)
        order.append(int(j))
    order += np.delete(np.arange(n), order).tolist()  # these add nothing
    return [names[j] if names else j for j in order[:count]]
