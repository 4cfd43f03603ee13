"""How wrong a prediction is. Each measure reduces the last axis, so a path gets one value for each λ."""

from typing import Any

import numpy as np

from helpers.inputs import Array, Data, numbers, vector


def sigmoid(z: Data) -> Any:
    """1 / (1 + exp(−z)), with no overflow for any z."""
    return np.exp(-np.logaddexp(0, np.negative(z, dtype=float)))


def mean_squared_error(y: Data, predicted: Data) -> Any:
    y, predicted = _paired(y, predicted)
    return _mean((numbers(predicted, "predicted") - numbers(y, "y")) ** 2)


def rmse(y: Data, predicted: Data) -> Any:
    """The root of the mean squared error, in the units of y."""
    return mean_squared_error(y, predicted) ** 0.5


def log_loss(y01: Data, logits: Data) -> Any:
    """The mean of −log P(the right label), from logits: probabilities would round to 0 or 1."""
    y, logits = _paired(y01, logits)
    if not ((y == 0) | (y == 1)).all():
        raise ValueError("log_loss needs labels 0 and 1: pass y == fit.classes[1], or call fit.error(X, y).")
    return _mean(np.logaddexp(0, np.where(y == 1, -1, 1) * numbers(logits, "logits")))


def accuracy(y: Data, predicted: Data) -> Any:
    """The share of labels that are predicted correctly."""
    y, predicted = _paired(y, predicted)
    return _mean(y == predicted)


def _paired(y: Data, predicted: Data) -> tuple[Array, Array]:
    """y as a vector, and predictions of shape (m,) or (k, m). One number stands for a constant prediction."""
    y, predicted = vector(y), np.asarray(predicted)
    if predicted.shape == (len(y), 1) and len(y) > 1:
        predicted = predicted[:, 0]
    if predicted.ndim and predicted.shape[-1] != len(y):
        raise ValueError(
            f"The lengths differ: {len(y)} values of y, {predicted.shape[-1]} predictions. Use the same rows."
        )
    return y, predicted


def _mean(values: Array) -> Any:
    mean = values.mean(axis=-1)
    return mean if mean.ndim else float(mean)
