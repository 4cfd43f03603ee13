"""A problem and its controls, changed to take a learner's solver or a teacher's data."""

import reprlib
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from helpers import Fit, plots, split
from helpers.datasets import Sample
from helpers.explorers.mechanism import Control, decades
from helpers.explorers.problems import CLASSES, YOURS, Problem, on_powers
from helpers.inputs import column_names, examples, numbers, two_classes

FEWEST_ROWS, MOST_ROWS = 6, 3000  # every point is drawn at every move


def with_solver(problem: Problem, controls: dict[str, Control], solver: Any) -> tuple[Problem, dict[str, Control]]:
    """Where there is a λ, the solver gets one more button, so that it can be compared with ours."""
    yours = partial(on_powers, partial(_checked, solver, problem.model))
    if "lam" not in controls:
        return problem._replace(unpenalized=yours), controls
    ours = controls["penalty"].values if "penalty" in controls else ["ridge"]
    return problem._replace(yours=yours), controls | {"penalty": Control("penalty", [*ours, YOURS], YOURS)}


def _checked(solver: Any, model: type[Fit], X: np.ndarray, y: np.ndarray, *lam: float) -> Fit:
    try:
        answer = solver(X, y.copy(), *lam)
    except Exception as error:
        raise ValueError(f"Your solver raised {type(error).__name__}: {str(error).rstrip('.')}.") from error
    wanted = f"Your solver should return θ as {X.shape[1] + 1} finite numbers, the intercept first"
    try:
        theta = numbers(getattr(answer, "theta", answer), "θ")
    except (TypeError, ValueError):
        raise ValueError(f"{wanted}, but it returned {reprlib.repr(answer)}.") from None
    if theta.shape != (X.shape[1] + 1,):
        raise ValueError(f"{wanted}, but what it returned has the shape {theta.shape}.")
    return model(theta.copy())


def with_data(problem: Problem, ax: Axes, x: Any, y: Any) -> Problem:
    """The problem on this x and y, with axes that show them. A third of the rows are held out."""
    if x is None or y is None:
        raise ValueError("Give both x and y, or neither.")
    columns = 2 if problem is CLASSES else 1
    classes, targets = two_classes(y) if problem is CLASSES else (None, y)
    inputs, targets = examples(x, targets)
    if inputs.shape[1] != columns:
        raise ValueError(f"x has the shape {inputs.shape}: give {columns} column(s).")
    if not FEWEST_ROWS <= len(inputs) <= MOST_ROWS:
        raise ValueError(f"There are {len(inputs):,} rows, and an explorer takes {FEWEST_ROWS} to {MOST_ROWS:,}.")
    inputs = inputs.squeeze()
    low, width = inputs.min(axis=0), np.ptp(inputs, axis=0)
    width = np.where(width > 0, width, 1)

    def samples(sample: int, m: int | None = None) -> tuple[Sample, Sample, None]:
        train, test = split(len(y), test_share=1 / 3, seed=sample, stratify=None if classes is None else y)
        train = np.random.default_rng(sample).permutation(train)[:m]
        return Sample(inputs[train], targets[train]), Sample(inputs[test], targets[test]), None

    if classes is None:
        (xlabel,), (ylabel,) = column_names(x) or ["x"], column_names(y) or ["y"]
        plots.dress(ax, xlabel=xlabel, ylabel=ylabel, xlim=plots.span(inputs), ylim=plots.span(targets, 0.4))
        spread = targets.std() if np.ptp(targets) else 1
        scale: Any = {"power": round(np.log10(spread)), "error_limits": (spread / 30, spread * 10)}
        return problem._replace(samples=samples, rescale=lambda x: (x - low) / width, **scale)
    xlabel, ylabel = column_names(x) or ["x₁", "x₂"]
    plots.dress(ax, xlabel=xlabel, ylabel=ylabel, xlim=plots.span(inputs[:, 0]), ylim=plots.span(inputs[:, 1]))
    return problem._replace(samples=samples, rescale=lambda x: 2 * (x - low) / width - 1, classes=classes.astype(str))


def controls_for_data(problem: Problem, controls: dict[str, Control]) -> dict[str, Control]:
    """Real data have no noise or truth to choose, and only so many rows. The lasso's λ is in the units of y."""
    gone = ("noise", "truth", "m") if "lam" in controls else ("noise",)
    controls = {name: control for name, control in controls.items() if name not in gone}
    if "m" in controls:
        most = len(problem.samples(0)[0].y)
        sizes = [m for m in controls["m"].values if m < most] + [most]
        controls["m"] = Control("points m", sizes, sizes[0])
    if "lam" in controls and problem.power > 0:
        controls["lam"] = Control("λ", decades(-12, 3 + problem.power), controls["lam"].default)
    return controls
