"""Panels that several lessons share. Each takes an `Axes` and numbers, and serves still and live figures alike."""

from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from helpers.datasets import Sample, sine
from helpers.plots.style import GREY, ORANGE, PALE, PURPLE, SKY, draw, dress, guide, mark_exits, span

GRID = np.linspace(0, 1, 401)
SINE_IF_IT_FITS = partial(sine)


def fit(ax: Axes, predict: Any, train: Sample, test: Sample | None = None, *, truth: Any = SINE_IF_IT_FITS) -> None:
    """A fitted curve over its data, with the range of the training inputs shaded. `predict` or `truth` may be None.

    Data about a known truth on [0, 1] get the course's axes. Other data get axes of their own.
    """
    inputs, targets = np.hstack([train, train if test is None else test])
    if truth is SINE_IF_IT_FITS and np.mean((targets - sine(inputs)) ** 2) > targets.var():
        truth = None
    if truth is not None and abs(inputs - 0.5).max() < 0.53 and abs(targets).mean() < 2:
        dress(ax, xlabel="x", ylabel="y", xlim=(-0.02, 1.02), ylim=(-2, 2), yticks=range(-2, 3), xticks=(0, 0.5, 1))
    dress(ax, xlabel="x", ylabel="y", xlim=span(inputs), ylim=span(targets, 0.4))
    crowd = {"markersize": 4.5, "zorder": 1.5}  # at full size, many points would bury the curve
    for role, points in (("train", train), ("test", test)):
        if points is not None:
            draw(ax, role, *points, **crowd if len(points.x) > 40 else {})
    x = np.union1d(np.interp(GRID, (-0.02, 1.02), ax.get_xlim()), train.x)  # a steep curve must still meet its points
    if truth is not None:
        draw(ax, "truth", x, truth(x))
    if predict is not None:
        draw(ax, "fit", x, predict(x))
        shade = Rectangle((train.x.min(), 0), np.ptp(train.x), 1, color=PALE, zorder=0, label="training range")
        ax.add_artist(shade).set_transform(ax.get_xaxis_transform())


def errors(
    ax: Axes, settings: Any, *, by: str, at: float | None = None, top: float = 0, measure: str = "RMSE", **curves: Any
) -> None:
    """Errors (`train=`, `test=`, `validation=`) against a setting, on a log axis. `at` marks the current setting.

    The axis runs from 0.01 to `top`, or to 100. Errors of another size get four powers of ten around them.
    """
    if ax.get_xlabel() != by:  # a playground changes what is on this axis
        ticks = np.unique(settings)
        if by == "degree":
            limits = ticks[0] - 0.5, ticks[-1] + 0.5
            scale = {"xscale": "linear", "xlim": limits, "xticks": ticks[:: 3 if ticks[-1] > 11 else 1]}
        else:
            scale = {"xscale": "log", "xlim": np.exp(span(np.log(ticks[ticks > 0])))}
        if ax.get_autoscaley_on():
            typical = max(np.nanmedian(curve) for curve in curves.values()) or 1
            unit = 1 if 0.02 < typical < (top or 30) else 10 ** np.round(np.log10(typical))
            ax.set_ylim(0.01 * unit, max(top, unit) if top else 100 * unit)
        ax.set_xlabel("")
        dress(ax, xlabel=by, ylabel=measure, yscale="log", **scale)
    look = {"linestyle": "-", "linewidth": 1.6, "markersize": 5.5, "markevery": 1 + np.size(settings) // 18}
    for role, curve in curves.items():
        draw(ax, role, np.asarray(settings)[: np.size(curve)], curve, **look)  # a curve may stop early
    guide(ax, x=at)


def bars(ax: Axes, limits: tuple[float, float], **errors: float) -> None:
    """A bar for each RMSE, on a log axis."""
    dress(ax, xlabel="data", ylabel="RMSE", yscale="log", xlim=(-0.7, 1.7), ylim=limits)
    ax.set_xticks(range(len(errors)), errors)
    for place, (role, error) in enumerate(errors.items()):
        ends = [limits[0], max(error, limits[0] / 10)]
        draw(ax, role, place, ends, marker="", linestyle="-", linewidth=26, solid_capstyle="butt")


def validation(ax: Axes, table: pd.DataFrame) -> None:
    """A table from `cross_validate`, as a curve in a band of one standard error."""
    dress(ax, xlabel="λ", ylabel="validation MSE", xscale="log")
    lams, error, margin = table.index.to_numpy(), table["error"].to_numpy(), table["std_error"].to_numpy()
    draw(ax, "validation", lams, error, linestyle="-", markersize=4.5, label="cross-validation")
    band = error - margin, error + margin
    ax.fill_between(lams, *band, color=PURPLE, alpha=0.2, linewidth=0, label="± 1 standard error")
    for edge in band:
        mark_exits(ax, lams, edge, PURPLE)


def weights(ax: Axes, theta: Any, *, count: int = 9, reach: int = 8, floor: int = 0, zeros: bool = False) -> None:
    """θ₁, θ₂, … as stems, on an axis that is logarithmic both ways from 10^floor to 10^reach. Exact 0s are hollow."""
    xlim, ylim = (0.3, count + 0.7), (-(10.0**reach), 10.0**reach)
    if not ax.get_xlabel():
        ax.set_yscale("symlog", linthresh=10.0**floor)
        sizes = 10.0 ** np.arange(reach, floor, -2)
        js = range(1, count + 1, 1 + count // 6 if count > 9 else 1)
        dress(ax, xlabel="feature j", ylabel="weight θⱼ", xlim=xlim, ylim=ylim, xticks=js, yticks=[*-sizes, 0, *sizes])
    j, values = np.arange(1, len(theta)), theta[1:]
    stems = np.column_stack([0 * values, values, np.nan * values])
    ax.plot([*xlim, np.nan, *j.repeat(3)], [0, 0, np.nan, *stems.ravel()], color=GREY, linewidth=1.2)
    dots = {"marker": "o", "linestyle": "", "markersize": 5.5 if count < 20 else 4}
    draw(ax, "fit", j[values != 0], values[values != 0], label="", **dots)
    if zeros or not values.all():
        draw(ax, "fit", j[values == 0], 0, label="exactly 0", markerfacecolor="white", markeredgewidth=1, **dots)


def paths(ax: Axes, table: pd.DataFrame) -> None:
    """Each weight against λ, from the `.weights` of a path."""
    dress(ax, xlabel="λ", ylabel="weight θⱼ", xscale="log", xlim=(table.index.min(), table.index.max()))
    for name, dashes in zip(table.columns[1:], cycle(("-", "--", "-."))):
        ax.plot(table.index, table[name], dashes, label=name)
    guide(ax, y=0)


def many_fits(ax: Axes, x: np.ndarray, fits: np.ndarray, average: np.ndarray | None = None) -> None:
    """The first 20 of many fitted curves, the average of them all (or the exact `average`), and the truth."""
    dress(ax, xlabel="x", ylabel="y", xlim=(0, 1), ylim=(-1.6, 1.6), xticks=(0, 0.5, 1), yticks=(-1, 0, 1))
    shown = np.column_stack([fits[:20], np.full(20, np.nan)]).ravel()
    draw(ax, "fit", np.tile([*x, np.nan], 20), shown, color=SKY, linewidth=0.7, label="20 fits")
    draw(ax, "fit", x, fits.mean(axis=0) if average is None else average, label="average fit")
    draw(ax, "truth", x, sine(x))


def decomposition(ax: Axes, settings: Any, bias: ArrayLike, variance: ArrayLike, noise: float, *, by: str) -> None:
    """Squared bias, variance, noise and their sum against a setting."""
    scale: Any = {} if by == "degree" else {"xscale": "log", "xlim": (np.min(settings) / 3, np.max(settings) * 3)}
    dress(ax, xlabel=by, ylabel="mean squared error", yscale="log", ylim=(1e-4, 1), **scale)
    draw(ax, "fit", settings, bias, color=PURPLE, linestyle="-.", label="bias²")
    draw(ax, "fit", settings, variance, color=SKY, label="variance")
    guide(ax, y=noise, label="irreducible error")
    draw(ax, "fit", settings, np.add(bias, variance) + noise, color=ORANGE, linewidth=2.6, label="expected test error")
