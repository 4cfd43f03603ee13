"""One look for every figure: a colour and a marker for each role, and what happens at the edge of the frame."""

from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#56B4E9", "#E69F00"
BLACK, GREY, PALE, SHADE = "#222222", "#777777", "#F0F0F0", "#DCEBF5"
OFF_SCALE = "off the scale"

STYLE: Any = matplotlib.rc_params_from_file(Path(__file__).with_name("course.mplstyle"), use_default_template=False)
styled = partial(matplotlib.rc_context, STYLE)  # for the length of a `with` block: your own figures keep their style

LINE = {name: STYLE[f"lines.{name}"] for name in ("linewidth", "markersize", "markeredgewidth")}
DOTS = LINE | {"linestyle": "", "markeredgecolor": "white", "zorder": 3}
ROLES: dict[str, dict[str, Any]] = {
    "train": DOTS | {"color": BLUE, "marker": "o", "zorder": 4},
    "test": DOTS | {"color": ORANGE, "marker": "s"},
    "validation": DOTS | {"color": PURPLE, "marker": "D"},
    "truth": LINE | {"color": GREEN, "linestyle": "--", "linewidth": 1.6},
    "fit": LINE | {"color": BLACK},
    "rival": LINE | {"color": YELLOW, "linestyle": "-."},  # a second fit, to compare with the first
    "guide": LINE | {"color": GREY, "linestyle": ":", "linewidth": 1.4},
}


def short(number: float) -> str:
    """Write a number as a person would type it: 0.01, 20, 1e-5."""
    digits, _, exponent = f"{number:.2e}".partition("e")
    return f"{number:z,.4g}" if -3 <= int(exponent) <= 3 else f"{float(digits):g}e{int(exponent)}"


def scores(train: float, test: float, measure: str = "RMSE", power: int = 0) -> str:
    """Two errors as a sentence. `power` is the order of magnitude of y: small targets need more decimals."""
    decimals = 3 - min(0, power)
    train_text, test_text = (f"{error:.{decimals}f}" if error < 100 else f"{error:,.0f}" for error in (train, test))
    return f"Training {measure} {train_text}, test {measure} {test_text}."


def span(values: ArrayLike, margin: float = 0.04) -> tuple[float, float]:
    """Limits for an axis that shows all the values, with a share of their range to spare at each end."""
    low, high = np.min(values), np.max(values)
    spare = margin * (high - low) or 1
    return low - spare, high + spare


def dress(ax: Axes, **properties: Any) -> None:
    """Give fresh axes their labels, scales and limits. Axes that have an x label already are left as they are."""
    if ax.get_xlabel():
        return
    with styled():
        ax.set(**properties)
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_scale() == "log":
            axis.set_major_locator(_Decades("auto", integer=True, min_n_ticks=1, steps=(1, 2, 4, 5, 10)))
        if axis.get_scale() != "linear":
            axis.set_minor_locator(NullLocator())
            axis.set_major_formatter(lambda value, _: short(value).replace("-", "−"))


class _Decades(MaxNLocator):
    """Powers of ten, with round exponents. A short axis gets twos and fives as well."""

    def tick_values(self, vmin: float, vmax: float) -> Any:
        if abs(np.log10(vmax / vmin)) < 1.8:
            return LogLocator(subs=(1, 2, 5)).tick_values(vmin, vmax)
        return np.power(10.0, super().tick_values(np.log10(vmin), np.log10(vmax)))


def draw(ax: Axes, role: str, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """Plot points or a curve in the look of its role, with a triangle wherever it leaves a fixed frame."""
    style = ROLES[role] | {"label": role} | style
    x, y = np.broadcast_arrays(np.atleast_1d(x), y)
    ax.plot(x, y, **style)
    mark_exits(ax, x, y, style["color"], curve=not style.get("marker") or style.get("markevery", 1) > 1)


def mark_exits(ax: Axes, x: np.ndarray, y: np.ndarray, color: str, *, curve: bool = True) -> None:
    """Put a triangle on the frame for each point beyond a fixed limit, or for a curve wherever it crosses one."""
    left, right = (-np.inf, np.inf) if ax.get_autoscalex_on() else sorted(ax.get_xlim())
    low, high = (-np.inf, np.inf) if ax.get_autoscaley_on() else sorted(ax.get_ylim())
    in_height = (low <= y) & (y <= high)
    exits = {"^": y > high, "v": y < low, "<": in_height & (x < left), ">": in_height & (x > right)}
    for marker, out in exits.items():
        if curve and out.any():
            before, after = out[[0, -1]] & ~out.all()  # a curve that never enters is marked at its ends
            out &= np.diff(out, prepend=before) | np.diff(out, append=after)
        if out.any():
            look: Any = {"color": color, "clip_on": False, "zorder": 5, "markersize": 7, "label": OFF_SCALE}
            ax.plot(x[out].clip(left, right), y[out].clip(low, high), marker, **look)


def guide(ax: Axes, *, x: float | None = None, y: float | None = None, label: str = "") -> None:
    """A dotted line across the panel, at an x, at a y or at both."""
    if x is not None:
        ax.axvline(x, label=label, **ROLES["guide"])
    if y is not None:
        ax.axhline(y, label=label, **ROLES["guide"])
