"""From a table to the numbers that a solver takes. Everything here is learned from training rows alone."""

from collections.abc import Callable
from math import comb
from typing import Any

import numpy as np
import pandas as pd

from helpers.features import polynomial_features
from helpers.inputs import Array, whole_number

NUMBERS: Any = ["number", "bool"]
MAX_LEVELS = 30
MARGIN = 0.1  # how far powers follow an input past its training range, as a share of that range


def learn_preparation(train: pd.DataFrame, degree: int) -> Callable[[pd.DataFrame], pd.DataFrame]:
    """A function that encodes categories, fills gaps, scales and expands to `degree`, as `train` suggests."""
    degree = whole_number(degree, "degree", least=1)
    numeric = train.select_dtypes(NUMBERS).columns
    levels = {name: _common_levels(column) for name, column in train.select_dtypes(exclude=NUMBERS).items()}

    def encode(rows: pd.DataFrame) -> Array:
        indicators = [_indicators(rows[name], common) for name, common in levels.items()]
        return np.hstack([rows[numeric].to_numpy(float, na_value=np.nan), *indicators])

    # A gap, or a category that is rare or new, gets its column's mean, which is 0 once scaled.
    inputs = encode(train)
    known = ~np.isnan(inputs)
    mean = inputs.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
    low, high = np.fmin.reduce(inputs), np.fmax.reduce(inputs)
    spread = np.where(low < high, np.sqrt(np.sum((inputs - mean) ** 2, axis=0, where=known) / len(train)), np.inf)

    # Powers take clipped inputs, so that one outlier to the fifth power cannot swamp the error.
    curved = np.flatnonzero(_curved(inputs) & (degree > 1))
    margin = MARGIN * (high - low)
    limits = [(edge - mean)[curved] / spread[curved] for edge in (low - margin, high + margin)]
    names = [*map(str, numeric), *(f"{name} = {level}" for name, common in levels.items() for level in common[1:])]
    terms = polynomial_features(
        pd.DataFrame(np.ones((1, len(curved))), columns=[f"× {names[j]}" for j in curved]), degree
    )
    columns = pd.Index(
        names + [term.removeprefix("× ") for term in terms.columns.tolist()[len(curved) :]], dtype=object
    )

    def prepare(rows: pd.DataFrame) -> pd.DataFrame:
        scaled = (encode(rows) - mean) / spread
        scaled[np.isnan(scaled)] = 0
        powers = polynomial_features(scaled[:, curved].clip(*limits), degree)[:, len(curved) :]
        return pd.DataFrame(np.hstack([scaled, powers]), rows.index, columns, copy=False)

    return prepare


def widths(train: pd.DataFrame, degrees: range) -> dict[int, int]:
    """How many columns each degree would have. Degrees that would add none are not listed."""
    linear = learn_preparation(train, 1)(train.iloc[:1]).shape[1]
    n = int(_curved(train.select_dtypes(NUMBERS).to_numpy(float)).sum())
    return {degree: linear + comb(n + degree, n) - 1 - n for degree in degrees if n or degree == 1}


def _curved(numbers: Array) -> Array:
    """Which columns have more than two values. Powers of the others would add nothing."""
    low, high = np.fmin.reduce(numbers, axis=0), np.fmax.reduce(numbers, axis=0)
    return ((low < numbers) & (numbers < high)).any(axis=0)


def _labels(column: pd.Series) -> tuple[Array, list[str]]:
    codes, labels = column.factorize()
    return codes % (len(labels) + 1), [*map(str, labels), "(gap)"]


def _common_levels(column: pd.Series) -> list[str]:
    """The levels seen more than once, commonest first. The first gets no column: the others are measured from it."""
    codes, labels = _labels(column)
    counts = np.bincount(codes)
    return [labels[code] for code in np.argsort(-counts, kind="stable")[:MAX_LEVELS] if counts[code] > 1]


def _indicators(column: pd.Series, levels: list[str]) -> Array:
    codes, labels = _labels(column)
    place = np.array([levels.index(label) if label in levels else -1 for label in labels])[codes]
    return np.where(place < 0, np.nan, place == np.arange(1, len(levels))[:, None]).T  # stored by column
