"""The evidence behind a verdict, and the rules that weigh it."""

import numpy as np
import pandas as pd

from helpers.inputs import Array

NO_SKILL, OVERFITS, UNDERFITS, ABOUT_RIGHT = "no better than the baseline", "overfits", "underfits", "about right"
SHUFFLES = 499
LUCK = 0.01  # on pure noise, the test rows show skill this often at most
NEIGHBOURS = 5


def chance(predicted: Array, actual: Array, seed: int) -> float:
    """How often shuffled predictions follow the targets as closely as the real ones: a permutation test."""
    rng, predicted, actual = np.random.default_rng(seed), predicted - predicted.mean(), actual - actual.mean()
    real = predicted @ actual - 1e-9 * abs(predicted) @ abs(actual)  # rounding must not break a tie
    return (1 + sum(rng.permutation(predicted) @ actual >= real for _ in range(SHUFFLES))) / (1 + SHUFFLES)


def interval(losses: Array, seed: int) -> tuple[float, float]:
    """A 95% range for the mean of these losses, by the bootstrap."""
    rng = np.random.default_rng(seed)
    low, high = np.quantile([rng.choice(losses, len(losses)).mean() for _ in range(SHUFFLES)], [0.025, 0.975])
    return low, high


def pattern_left(inputs: Array, residuals: Array) -> float:
    """The correlation of each row's residual with those of its nearest rows, or 0 where chance could explain it."""
    some = np.random.default_rng(0).permutation(len(inputs))[:1500]
    inputs, residuals = inputs[some], residuals[some] - residuals[some].mean()
    distances = (inputs**2).sum(axis=1) - 2 * inputs @ inputs.T  # squared, less a constant in each row
    np.fill_diagonal(distances, np.inf)
    nearby = residuals[np.argpartition(distances, NEIGHBOURS)[:, :NEIGHBOURS]].mean(axis=1)
    correlation = residuals @ nearby / (np.linalg.norm(residuals) * np.linalg.norm(nearby) or 1)
    return float(correlation) if correlation > 4 / np.sqrt(len(some)) else 0.0


def judge(losses: pd.DataFrame, std_error: float, luck: float, pattern: float) -> str:
    """The verdict on the chosen model, from mean squared errors or log losses."""
    chosen, baseline = losses.loc["chosen"], losses.loc["baseline"]
    # A handful of test rows can never rule out luck, so a very large gain in cross-validation counts too.
    beyond_luck = luck <= LUCK or chosen["validation"] + 2 * std_error < baseline["validation"] / 2
    if not beyond_luck or chosen["test"] >= baseline["test"]:
        return NO_SKILL
    gap = chosen["validation"] - chosen["train"]
    if gap > max(chosen["train"], 2 * std_error, 0.02 * baseline["validation"]):
        return OVERFITS
    if pattern > 0.3 and chosen["train"] > 0.01 * baseline["train"]:
        return UNDERFITS
    return ABOUT_RIGHT
