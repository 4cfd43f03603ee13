"""Gradient descent, step by step."""

from functools import cache

import numpy as np

from helpers import Fit, LogisticFit, accuracy, gradient_descent, least_squares, plots
from helpers.datasets import Sample
from helpers.explorers.mechanism import Control, Explorer, decades

STEPS = [0, 1, 2, 3, 4, *(round(k) for k in decades(0, 3, (1, 1.5, 2, 3, 5, 7)) if k >= 5)]


def descent(x: np.ndarray, y: np.ndarray) -> Explorer:
    """Lesson 02: a line through the cars, its path over the cost, and the cost at each step."""
    figure, (data, plane, history) = plots.panels(3)
    plots.dress(data, xlabel="weight (1,000 lb)", ylabel="mpg", xlim=(1.4, 5.3), ylim=(-2, 50))
    plots.draw(data, "train", x, y, markersize=3.5, markeredgewidth=0, zorder=1.9, label="cars")
    plots.dress(plane, xlabel="θ₀", ylabel="θ₁", xlim=(-5, 55), ylim=(-14, 18))
    plots.cost_contours(plane, lambda thetas: Fit(thetas).error(x, y) / 2, levels=(10, 14, 25, 60, 150, 400, 1000))
    plots.draw(plane, "truth", *least_squares(x, y).theta, marker="*", markersize=14, linestyle="", label="minimum")
    plots.dress(history, xlabel="steps + 1", ylabel="cost J", xscale="log", yscale="log")
    history.set(xlim=(0.8, 1500), ylim=(5, 2e4), xticks=(1, 10, 100, 1000))

    run = cache(lambda alpha: gradient_descent(x, y, alpha=alpha, steps=STEPS[-1]))

    def draw(alpha: float, steps: int) -> str:
        end = len(run(alpha).costs) - 1  # a run that diverges is cut short, and changes side at each step
        last = min(steps, end - (end - steps) % 2)
        thetas, costs = run(alpha).thetas[: last + 1], run(alpha).costs[: last + 1]
        ends = np.linspace(1.4, 5.3, 40)
        plots.draw(data, "fit", ends, Fit(thetas[-1]).predict(ends))
        plots.draw(plane, "fit", *thetas.T, linewidth=1, label="")
        plots.draw(plane, "fit", *thetas[-1], marker="o", label="")
        plots.draw(history, "fit", np.arange(len(costs)) + 1, costs, label="")
        plots.draw(history, "fit", steps + 1, costs[-1], marker="o", label="")
        if costs[-1] > costs[0]:
            return f"α = {alpha}, step {steps:,}. The run is diverging: each step overshoots further than the last."
        return f"α = {alpha}, step {steps:,}. θ₀ = {thetas[-1, 0]:.2f}, θ₁ = {thetas[-1, 1]:.2f}, J = {costs[-1]:.2f}."

    alt = "A line through the cars, the path of its two weights over the contours of the cost, and the cost by step."
    rates = Control("rate α", (0.001, 0.003, 0.01, 0.03, 0.05, 0.1, 0.13, 0.15, 0.17, 0.18, 0.19, 0.2, 0.25), 0.17)
    return Explorer(figure, draw, alt, alpha=rates, steps=Control("steps", STEPS, 50))


def threshold(X: np.ndarray, y: np.ndarray) -> Explorer:
    """Lesson 07: a boundary between two species as it is learned, and the threshold that places it."""
    figure, (plane, strip) = plots.panels(2)
    names = ("Adelie", "Chinstrap")
    labels = {"xlabel": "bill length (standardized)", "ylabel": "bill depth (standardized)"}
    plots.dress(plane, **labels, xlim=(-3, 3.5), ylim=(-3, 3.5))
    plots.dress(strip, xlabel="h, the probability of Chinstrap", xlim=(-0.03, 1.03), ylim=(-0.6, 1.6))
    strip.set_yticks((0, 1), names, rotation=90, va="center")
    run = gradient_descent(X, y, alpha=1, steps=STEPS[-1], model="logistic")
    spread = y + np.random.default_rng(0).uniform(-0.3, 0.3, len(y))

    def draw(steps: int, threshold: float) -> str:
        fit = LogisticFit(run.thetas[steps])
        h = fit.probability(X)
        plots.classes(plane, Sample(X, y), names)
        plots.boundary(plane, lambda grid: fit.logit(grid) - np.log(threshold / (1 - threshold)))
        plots.classes(strip, Sample(np.column_stack([h, spread]), y), names)
        plots.guide(strip, x=threshold, label="threshold")
        called = h > threshold
        caption = f"Step {steps:,}, threshold {threshold}. Log loss {run.costs[steps]:.3f}, "
        caption += f"accuracy {accuracy(y, called):.3f}. Chinstraps missed: {np.sum(y > called)}. "
        return caption + f"Adelies called Chinstrap: {np.sum(y < called)}."

    alt = "Two species of penguin with a straight boundary between them, beside each bird's predicted probability."
    thresholds = Control("threshold", (0.01, 0.05, *(k / 10 for k in range(1, 10)), 0.95, 0.99), 0.5)
    return Explorer(figure, draw, alt, steps=Control("steps", STEPS, 10), threshold=thresholds)
