"""Judge a model on rows that it has not seen: splits, cross-validation and learning curves."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from helpers.inputs import Array, Data, non_negative, vector, whole_number
from helpers.metrics import mean_squared_error

Solver = Callable[[Any, Any, Any], Any]  # (X, y, λ) -> a fit
Folds = int | Iterable[tuple[Data, Data]]


def split(m: int, *, test_share: float = 0.25, seed: int = 0, stratify: Data = None) -> tuple[Array, Array]:
    """Row numbers for training and for testing, drawn at random. `stratify` takes labels to spread evenly."""
    m = whole_number(m, "m")
    tests = round(m * test_share) if 0 < test_share < 1 else 0
    if not 0 < tests < m:
        raise ValueError(f"test_share={test_share} of {m} rows leaves one side empty: use a share nearer 0.5.")
    rows = _shuffled(m, seed, stratify)
    test = np.sort(rows[(2 * np.arange(tests) + 1) * m // (2 * tests)])
    return np.delete(np.arange(m), test), test


def k_folds(m: int, folds: int, *, seed: int = 0, stratify: Data = None) -> list[tuple[Array, Array]]:
    """(train, test) row numbers for each fold. The rows are shuffled, then dealt out like cards."""
    m, folds = whole_number(m, "m"), whole_number(folds, "folds", least=2)
    if folds > m:
        raise ValueError(f"There are more folds ({folds}) than rows ({m}): use at most {m} folds.")
    rows = _shuffled(m, seed, stratify)
    dealt = np.empty(m, dtype=int)
    dealt[rows] = np.arange(m) % folds
    return [((dealt != fold).nonzero()[0], (dealt == fold).nonzero()[0]) for fold in range(folds)]


def cross_validate(solver: Solver, X: Data, y: Data, lams: Data, *, folds: Folds = 10, seed: int = 0) -> pd.DataFrame:
    """For each λ, the held-out "error" (MSE or log loss, pooled over all rows) and its "std_error".

    `solver(X, y, lams)` sees only the training rows of a fold, so any preparation inside it cannot leak.
    """
    lams = np.atleast_1d(non_negative(lams))
    pairs = _pairs(X, y, folds, seed)
    errors = np.empty((len(pairs), len(lams)))
    for fold, (train, test) in enumerate(pairs):
        try:
            fit = solver(_rows(X, train), _rows(y, train), lams)
        except ValueError as error:
            error.add_note(f"This was on the {len(train)} training rows of fold {fold + 1} of {len(pairs)}.")
            raise
        errors[fold] = _error(fit, _rows(X, test), _rows(y, test))
    pooled = np.average(errors, axis=0, weights=[len(test) for _, test in pairs])
    return pd.DataFrame({"error": pooled, "std_error": _std_error(errors)}, index=pd.Index(lams, name="λ"))


def one_standard_error(table: pd.DataFrame) -> float:
    """The largest λ whose error is within one standard error of the best, in a table from `cross_validate`."""
    best = table.iloc[int(table["error"].argmin())]
    return float(table.index[table["error"] <= best["error"] + best["std_error"]].max())


def learning_curve(
    solver: Solver, X: Data, y: Data, lam: float, sizes: Data, *, folds: Folds = 5, seed: int = 0
) -> pd.DataFrame:
    """For each number of training rows, the "train" and "validation" error, and the latter's "std_error"."""
    pairs = _pairs(X, y, folds, seed)
    sizes = [whole_number(size, "size", least=1) for size in vector(sizes, name="sizes")]
    if max(sizes) > (most := min(len(train) for train, _ in pairs)):
        raise ValueError(f"A fold has only {most} training rows: use sizes up to {most}, or more folds.")
    errors = np.empty((2, len(pairs), len(sizes)))
    for fold, (train, test) in enumerate(pairs):
        train = train[_mixed(len(train), seed, _classes(_rows(y, train)))]
        for i, size in enumerate(sizes):
            seen = _rows(X, train[:size]), _rows(y, train[:size])
            fit = solver(*seen, lam)
            errors[:, fold, i] = _error(fit, *seen), _error(fit, _rows(X, test), _rows(y, test))
    pooled = np.average(errors[1], axis=0, weights=[len(test) for _, test in pairs])
    columns = {"train": errors[0].mean(axis=0), "validation": pooled, "std_error": _std_error(errors[1])}
    return pd.DataFrame(columns, index=pd.Index(sizes, name="size"))


def _shuffled(m: int, seed: int, labels: Data) -> Array:
    """Row numbers in random order, class after class if there are labels."""
    rows = np.random.default_rng(seed).permutation(m)
    if labels is None:
        return rows
    return rows[np.argsort(pd.factorize(vector(labels, m, "stratify"))[0][rows], kind="stable")]


def _mixed(m: int, seed: int, labels: Data) -> Array:
    """Row numbers in random order, such that the first few, however many, hold the classes in proportion."""
    rows = _shuffled(m, seed, None)
    if labels is None:
        return rows
    groups = pd.Series(rows).groupby(labels[rows])
    return rows[np.argsort((groups.cumcount() / groups.transform("size")).to_numpy(), kind="stable")]


def _classes(y: Data) -> Array | None:
    labels = vector(y)
    return labels if len(pd.unique(labels)) == 2 else None


def _pairs(X: Data, y: Data, folds: Folds, seed: int) -> list[tuple[Array, Array]]:
    rows = np.arange(len(vector(y, len(X))))
    if not isinstance(folds, Iterable):
        return k_folds(len(rows), folds, seed=seed, stratify=_classes(y))
    try:
        pairs = [(rows[np.asarray(train)], rows[np.asarray(test)]) for train, test in folds]
    except (IndexError, TypeError):
        raise ValueError(f"folds must be (train, test) pairs of row numbers below {len(rows)}: see k_folds.") from None
    if len(pairs) < 2 or any(np.isin(test, train).any() for train, test in pairs):
        raise ValueError("folds needs at least two (train, test) pairs, each with no row on both sides: see k_folds.")
    return pairs


def _rows(data: Data, rows: Array) -> Data:
    return data.iloc[rows] if isinstance(data, pd.DataFrame | pd.Series) else np.asanyarray(data)[rows]


def _error(fit: Any, X: Data, y: Data) -> Any:
    """A fit's own measure of error, or else one made from its probabilities or predictions."""
    if hasattr(fit, "error"):
        return fit.error(X, y)
    if not hasattr(fit, "probability"):
        return mean_squared_error(y, fit.predict(X))
    p = np.asarray(fit.probability(X))
    right = np.where(vector(y, p.shape[-1]) == fit.classes[1], p, 1 - p)
    if not (right > 0).all():
        raise ValueError("The fit gives a true label no chance, so its log loss is infinite: regularize it more.")
    return -np.log(right).mean(axis=-1)


def _std_error(errors: Array) -> Array:
    return errors.std(axis=0, ddof=1) / np.sqrt(len(errors))
