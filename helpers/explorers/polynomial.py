"""One explorer for curves and boundaries alike. It sweeps the degree or λ, then draws and describes the chosen fit."""

import pickle
from collections.abc import Callable
from functools import lru_cache, partial
from math import comb
from typing import Any

import numpy as np

from helpers import accuracy, plots
from helpers.datasets import SEED
from helpers.explorers.mechanism import Control, Explorer
from helpers.explorers.problems import Problem
from helpers.explorers.touch import Points
from helpers.explorers.yours import controls_for_data, with_data, with_solver

PANELS = {  # a title, and words for a screen reader
    "curve": ("The fit", "A polynomial fitted to training points"),
    "boundary": ("The fit", "A decision boundary between two classes of points"),
    "bars": ("Its errors", "bars for its training and test error"),
    "weights": ("Its weights", "the sign and size of each weight"),
    "errors": ("Its errors", "curves of training and test error"),
}
PHRASES = {"sample": "sample {}", "m": "m = {}", "noise": "σ = {}"}


class Polynomials:
    """A kind of explorer: a problem, its panels with their widths, and its controls. Call it to make one."""

    def __init__(self, problem: Problem, widths: dict[str, float], **controls: Control) -> None:
        self.problem, self.widths, self.controls = problem, widths, controls

    def __call__(self, seed: int = SEED, *, solver: Any = None, x: Any = None, y: Any = None) -> Explorer:
        """`solver(X, y)` returns θ, as does `solver(X, y, lam)` where there is a λ. `x` and `y` are your own data."""
        titles, (first, *others) = zip(*(PANELS[name] for name in self.widths), strict=True)
        figure, axes = plots.panels(len(titles), widths=list(self.widths.values()), height=3.7)
        for ax, title in zip(axes, titles, strict=True):
            ax.set_title(title)
        problem, controls, points = self.problem, dict(self.controls), Points(axes[0])
        if "sample" in controls:
            controls["sample"] = Control("new sample", range(seed, seed + 20), seed)
        if x is not None or y is not None:
            problem = with_data(problem, axes[0], x, y)
            controls = controls_for_data(problem, controls)
        if solver:
            problem, controls = with_solver(problem, controls, solver)
        draw = _drawing(problem, controls, dict(zip(self.widths, axes, strict=True)), points, seed)
        explorer = Explorer(figure, draw, f"{first}, beside {', and '.join(others)}.", **controls)
        explorer.points = points
        return explorer


def _drawing(problem: Problem, controls: dict[str, Control], axes: dict, points: Points, seed: int) -> Callable:
    degrees, samples = controls["degree"].values, partial(problem.samples, sample=seed)
    sweep = lru_cache(lambda key: problem.sweep(*pickle.loads(key)))  # a pickle, since arrays have no hash

    def draw(degree: int, lam: Any = None, penalty: str = "ridge", **data: Any) -> str:
        train, test, truth = samples(**data)
        train = points.edited(train)
        if lam is None or penalty == "none":
            by, at, settings = "degree", degree, degrees if "errors" in axes else [degree]
            fits, curves = sweep(pickle.dumps((train, test, "none", settings, None)))
        else:
            by, at, settings = "λ", lam, controls["lam"].values
            fits, curves = sweep(pickle.dumps((train, test, penalty, degree, settings)))
        i = settings.index(at)
        fit = None if isinstance(fits[i], str) else fits[i].after(problem.rescale)
        errors = {role: curve[i] for role, curve in curves.items()}

        if lam is None:
            setting = ", ".join(PHRASES[name].format(value) for name, value in data.items())
        else:
            setting = f"{penalty}, λ = {plots.short(lam)}" if by == "λ" else "no penalty, so λ does nothing"
        caption = f"Degree {degree}, {setting}. {plots.scores(**errors, measure=problem.measure, power=problem.power)}"
        if "curve" in axes:
            shown = None if truth and "m" in data else test  # a thousand new points would hide the curve
            plots.fit(axes["curve"], fit.predict if fit else None, train, shown, truth=truth)
            if by == "degree" and degree >= len(train.y):
                caption += " With more weights than points, this is one of many exact fits."
        if "boundary" in axes:
            plots.classes(axes["boundary"], train, problem.classes)
            if fit:
                plots.boundary(axes["boundary"], fit.logit, truth=truth)
                caption += f" Test accuracy {accuracy(test.y, fit.predict(test.x)):.3f}."
        if "weights" in axes:
            if "errors" in axes and axes["errors"].get_xlabel() != by:
                axes["weights"].set_xlabel("")  # so that it takes a new scale
            theta, sparse = fit.theta if fit else np.zeros(1), "penalty" in controls
            most = degrees[-1] if "curve" in axes else comb(degrees[-1] + 2, 2) - 1
            floor, reach = np.add((-2, 4) if by == "λ" else (0, 8), problem.power)
            plots.weights(axes["weights"], theta, count=most, floor=floor, reach=reach, zeros=sparse)
            caption += f" Weights in use: {np.count_nonzero(theta[1:])} of {len(theta) - 1}." if sparse else ""
            caption += f" Largest weight size: {plots.short(abs(theta[1:]).max(initial=0))}." if "curve" in axes else ""
        if "bars" in axes:
            plots.bars(axes["bars"], problem.error_limits, **errors)
        if "errors" in axes:
            axes["errors"].set_ylim(problem.error_limits)
            plots.errors(axes["errors"], settings, by=by, at=at, measure=problem.measure, **curves)
        return (caption if fit else fits[i]) + (" Points edited." if points.changed else "")

    return draw
