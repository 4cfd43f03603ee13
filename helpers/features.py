"""Powers and products of the inputs, as features for a linear model."""

from collections import Counter
from itertools import accumulate, combinations_with_replacement
from math import comb
from typing import Any

import numpy as np
import pandas as pd

from helpers.inputs import Data, column_names, matrix, whole_number

MAX_DEGREE = 1_000
MAX_COLUMNS = 100_000
MAX_VALUES = 100_000_000  # 800 MB


def polynomial_features(x: Data, degree: int) -> Any:
    """x, x², … up to `degree`, with no column of ones. Several inputs give every cross term.

    A Series or DataFrame gives a DataFrame, with names such as "a^2" and "a b". Anything else gives an array.
    """
    inputs, degree = matrix(x), whole_number(degree, "degree")
    m, n = inputs.shape
    count = comb(n + min(degree, MAX_DEGREE), n) - 1
    if degree > MAX_DEGREE or count > MAX_COLUMNS or m * count > MAX_VALUES:
        raise ValueError(
            f"Degree {degree} on {m:,} × {n:,} inputs passes the limit of degree {MAX_DEGREE:,}, "
            f"{MAX_COLUMNS:,} columns or {MAX_VALUES:,} values: lower the degree, or use fewer inputs."
        )
    terms = [Counter(term) for d in range(1, degree + 1) for term in combinations_with_replacement(range(n), d)]
    features = np.ones((m, count), order="F")
    with np.errstate(over="ignore", invalid="ignore"):
        powers = list(accumulate([inputs] * degree, np.multiply))  # unlike **, this rounds alike on every machine
        for column, term in zip(features.T, terms, strict=True):
            for j, power in term.items():
                column *= powers[power - 1][:, j]
    if not np.isfinite(features).all():
        raise ValueError(f"Powers of degree {degree} overflow: rescale x, or lower the degree.")
    if not isinstance(x, pd.Series | pd.DataFrame):
        return features
    names = column_names(x) or ["x"]
    labels = [" ".join(f"{names[j]}^{p}" if p > 1 else f"{names[j]}" for j, p in term.items()) for term in terms]
    return pd.DataFrame(features, index=x.index, columns=labels, copy=False)
