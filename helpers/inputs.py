"""Turn what a user passes into float arrays, or say what is wrong with it."""

import inspect
import warnings
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]
Data = Any  # a number, list, array, Series or DataFrame


def warn(message: str) -> None:
    """A warning that points at the user's own line."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("helpers."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def numbers(values: Data, name: str) -> Array:
    """The values as finite floats. This may be the caller's own array, so never write to it."""
    if isinstance(values, pd.DataFrame):
        for column, dtype in values.dtypes.items():
            if dtype.kind not in "biuf":
                numbers(values[column].to_numpy(), f"The column {column!r}")
        values = values.to_numpy(dtype=float, na_value=np.nan)
    array = _array(values)
    if array.dtype.kind not in "biuf":
        if array.dtype != object or not all(isinstance(v, Real | Decimal | np.bool_) for v in array[~pd.isna(array)]):
            raise ValueError(f"{name} holds text or other non-numbers: leave it out, or encode it (pd.get_dummies).")
        array = np.where(pd.isna(array), np.nan, array)
    array = array.astype(float, copy=False)
    flat = array.ravel(order="K")
    if np.vdot(flat, flat) < 1e240:  # the quickest test that all is well
        return array
    if not np.isfinite(flat).all():
        mend = "use finite numbers" if name in ("λ", "steps") else "drop those rows (dropna) or fill them in"
        raise ValueError(f"{name} has missing or infinite values: {mend}.")
    if name in ("X", "y"):
        raise ValueError(f"{name} has values around 1e120 or more, whose products would overflow: rescale it.")
    return array


def _array(values: Data) -> Array:
    """np.asarray, except that a missing value stays missing: under a mask, or in a list of text."""
    if isinstance(values, np.ma.MaskedArray):
        return np.ma.filled(values.astype(float), np.nan)
    array = values.to_numpy() if isinstance(values, pd.Series) else np.asarray(values)
    return np.array(values, dtype=object) if array.dtype.kind == "U" and (array == "nan").any() else array


def column_names(X: Data) -> list[Any] | None:
    if isinstance(X, pd.DataFrame):
        return X.columns.tolist()
    return [X.name] if isinstance(X, pd.Series) and X.name is not None else None


def matrix(X: Data) -> Array:
    """X with a row for each example. One-dimensional input is a single feature."""
    array = numbers(X, "X")
    if array.ndim > 2:
        raise ValueError(f"X has {array.ndim} dimensions: give a row for each example and a column for each feature.")
    return array if array.ndim == 2 else array.reshape(-1, 1)


def matching(X: Data, names: list[Any] | None, n: int) -> Array:
    """X as a matrix, if it has the n columns that a fit was made on."""
    given, features = column_names(X), matrix(X)
    if names and given and given != names:
        raise ValueError(f"The fit has the columns {names}, but X has {given}: pass the same, in order.")
    if features.shape[1] != n:
        raise ValueError(f"The fit has {n} columns, but X has {features.shape[1]}: build X as you did to fit, by rows.")
    return features


def chosen_columns(X: Data, columns: Data, name: str) -> Array:
    """True for each column of X that `columns` lists, by name or by position."""
    names, chosen = column_names(X) or [], np.zeros(matrix(X).shape[1], dtype=bool)
    for column in columns if np.ndim(columns) else [columns]:
        position = names.index(column) if isinstance(column, str) and column in names else column
        if not (np.issubdtype(type(position), np.integer) and 0 <= position < len(chosen)):
            raise ValueError(f"{name} has {column!r}: use column names of X, or positions from 0 to {len(chosen) - 1}.")
        chosen[position] = True
    return chosen


def vector(y: Data, m: int | None = None, name: str = "y") -> Array:
    """One value or label for each of m examples."""
    array = _array(y)
    if array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} has shape {array.shape}: give a single column.")
    if m is not None and array.size != m:
        raise ValueError(f"The lengths differ: {name} has {array.size} values for {m} rows. Give one for each row.")
    if array.size == 0:
        raise ValueError("The data is empty: give at least one row.")
    if np.count_nonzero(~np.isfinite(array) if array.dtype.kind == "f" else pd.isna(array)):
        raise ValueError(f"{name} has missing or infinite values: drop those rows (dropna) or fill them in.")
    return array.ravel()


def examples(X: Data, y: Data) -> tuple[Array, Array]:
    features = matrix(X)
    return features, numbers(vector(y, len(features)), "y")


def has_two_classes(y: Data) -> bool:
    """Whether y is a target to classify: it holds exactly two values, of any type."""
    return len(pd.unique(vector(y))) == 2


def two_classes(y: Data) -> tuple[Array, Array]:
    """The two labels, sorted, and y as 0 for the first and 1 for the second."""
    labels = vector(y)
    try:
        classes = np.unique(labels)
    except TypeError:
        raise ValueError("y mixes text and numbers: use one kind of label.") from None
    if len(classes) != 2:
        raise ValueError(f"y must hold exactly two classes, not {len(classes)}: keep the rows of two, or merge some.")
    return classes, (labels == classes[1]).astype(float)


def non_negative(values: Data, name: str = "λ") -> Array:
    """One number or a sequence of them, none below zero."""
    array = numbers(values, name)
    if array.ndim > 1 or array.size == 0:
        raise ValueError(f"{name} has shape {array.shape}: give one number, or a flat sequence of at least one.")
    if np.count_nonzero(array < 0):
        raise ValueError(f"{name} is negative ({array.min():g}): use 0 or more.")
    return array


def whole_number(value: Any, name: str, least: int = 0) -> int:
    if not isinstance(value, Real) or value < least or not float(value).is_integer():
        raise ValueError(f"{name} is {value!r}: use a whole number, {least} or more.")
    return int(float(value))
