"""Panels that look down on a plane: of two features, or of two weights."""

from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from helpers.datasets import Function, Sample
from helpers.plots.style import BLUE, ROLES, SHADE, YELLOW, draw, dress, guide, span

NOTE: Any = {"backgroundcolor": "white", "zorder": 6}
TICKS = (-1, 0, 1)


def classes(ax: Axes, sample: Sample, names: tuple[str, str] = ("class 0", "class 1")) -> None:
    """Points of two classes in the plane."""
    x, y = np.asarray(sample.x), np.asarray(sample.y)
    if abs(x).max() <= 1 and np.ptp(x, axis=0).min() > 1:  # the course's square
        dress(ax, xlabel="x₁", ylabel="x₂", xlim=(-1.03, 1.03), ylim=(-1.03, 1.03), xticks=TICKS, yticks=TICKS)
    dress(ax, xlabel="x₁", ylabel="x₂", xlim=span(x[:, 0]), ylim=span(x[:, 1]))
    draw(ax, "train", *x[y == 0].T, marker="D", color=YELLOW, label=names[0], markersize=4.5)
    draw(ax, "train", *x[y == 1].T, marker="o", color=BLUE, label=names[1], markersize=5.5)


def boundary(ax: Axes, score: Function, *, truth: Function | None = None) -> None:
    """Shade where `score` is positive, and outline it. Draw the classes first: their frame sets the grid."""
    x1, x2 = np.meshgrid(np.linspace(*ax.get_xlim(), 90), np.linspace(*ax.get_ylim(), 90))
    grid = np.column_stack([x1.ravel(), x2.ravel()])
    for function, role in ((score, "fit"), (truth, "truth")):
        if function is not None:
            tracer: Any = contour_generator(x1, x2, function(grid).reshape(x1.shape), fill_type="ChunkCombinedCode")
            outline = [np.vstack([piece, [np.nan, np.nan]]) for piece in tracer.lines(0)]
            ax.plot(*np.vstack([np.empty((0, 2)), *outline]).T, label=role, **ROLES[role])
            (corners,), (codes,) = tracer.filled(0, np.inf)
            if not outline:
                ax.text(0.5, 0.93, "no boundary in view", transform=ax.transAxes, ha="center", **NOTE)
            if role == "fit" and corners is not None:
                ax.add_artist(PathPatch(Path(corners, codes), facecolor=SHADE, linewidth=0, zorder=0))


def cost_contours(ax: Axes, cost: Function, *, levels: ArrayLike) -> None:
    """Lines of equal cost in the plane of two weights. `cost` takes a row of weights for each point."""
    first, second = np.meshgrid(np.linspace(*ax.get_xlim(), 201), np.linspace(*ax.get_ylim(), 201))
    heights = [cost(row) for row in np.dstack([first, second])]  # all rows at once would take hundreds of MB
    ax.contour(first, second, heights, levels=levels, colors="#AAAAAA", linewidths=1)


def budget(ax: Axes, error: Function, theta: np.ndarray, power: int, *, free: tuple[float, float]) -> None:
    """The pairs of weights whose penalty Σ|θ|^power is within that of `theta`, under the contours of the error."""
    dress(ax, xlabel="θ₁", ylabel="θ₂", xlim=(-1.4, 3.4), ylim=(-1.3, 1.7), aspect="equal")
    angles = np.linspace(0, 2 * np.pi, 401)
    circle = np.array([np.cos(angles), np.sin(angles)])
    rim = circle / np.linalg.norm(circle, power, axis=0) * np.linalg.norm(theta, power)
    ax.fill(*rim, facecolor=SHADE, edgecolor=BLUE, label="within the budget")
    cost_contours(ax, error, levels=error(theta[None]) * [1 / 3, 2 / 3, 1])
    guide(ax, x=0, y=0)
    draw(ax, "truth", *free, marker="*", markersize=13, linestyle="", label="no penalty")
    draw(ax, "fit", *theta, marker="o", linestyle="", label="penalized fit")
