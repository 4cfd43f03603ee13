"""The panels on data that are not the course's, and the style's bounds."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from helpers import fit_polynomial, plots
from helpers.datasets import Sample, sine_split
from helpers.plots.style import OFF_SCALE
from tests.lesson_explorers import lines_of

OWN_FIGURE = """
import matplotlib
before = dict(matplotlib.rcParams.copy())
from helpers import explorers, plots
with plots.figure("Axes.") as ax:
    ax.set_title("$x_1$")
    assert not ax.title.get_parse_math()
explorers.degree().frame()
assert [name for name in before if name != "backend" and matplotlib.rcParams[name] != before[name]] == []
"""
RNG = np.random.default_rng(0)


def share_of_axis(values, limits):
    assert limits[0] <= min(values) and max(values) <= limits[1]
    return np.ptp(values) / np.ptp(limits)


def test_the_course_leaves_a_learners_own_figures_alone():
    subprocess.run([sys.executable, "-c", OWN_FIGURE], check=True, capture_output=True)


@pytest.mark.parametrize(("x", "y"), [((1900, 2000), (70, 280)), ((0, 1), (0, 1)), ((0, 1e-3), (-1e-5, 1e-5))])
def test_other_data_fill_their_axes_and_get_no_sine(x, y):
    train = Sample(RNG.uniform(*x, 20), RNG.uniform(*y, 20))
    _, ax = plots.panels()
    plots.fit(ax, fit_polynomial(*train, 1).predict, train)
    assert set(lines_of(ax)) == {"train", "fit"}
    assert share_of_axis(train.x, ax.get_xlim()) > 0.9 and share_of_axis(train.y, ax.get_ylim()) > 0.5


@pytest.mark.parametrize("noise", [0, 0.1, 0.3])
def test_the_courses_data_keep_their_frame_and_their_sine(noise):
    for seed in range(10):
        _, ax = plots.panels()
        plots.fit(ax, None, *sine_split(noise=noise, seed=seed))
        assert "truth" in lines_of(ax) and ax.get_ylim() == (-2, 2)


@pytest.mark.parametrize("unit", [1e-6, 1e-2, 1, 1e3, 1e7])
def test_errors_of_any_size_are_on_their_axis(unit):
    _, ax = plots.panels()
    train, test = unit * np.array([[0.7, 0.3, 0.1, 0.08], [0.8, 0.4, 0.2, 3]])
    plots.errors(ax, range(4), by="degree", train=train, test=test)
    assert OFF_SCALE not in lines_of(ax) and lines_of(ax)["test"][:, 1] == pytest.approx(test)


@pytest.mark.parametrize("limits", [(1.2, 90), (90, 1.2), (1e-18, 100), (2.5, 4.5), (0.3, 7), (3e-7, 2e-5)])
def test_a_log_axis_has_round_ticks(limits):
    _, ax = plots.panels()
    plots.dress(ax, xlabel="λ", xscale="log", xlim=limits)
    ticks = [tick for tick in ax.get_xticks() if min(limits) <= tick <= max(limits)]
    assert ticks and ticks == pytest.approx([float(f"{tick:.2e}") for tick in ticks], rel=1e-9, abs=0)


def test_classes_anywhere_fill_their_axes():
    x = RNG.normal((40, 4000), (5, 500), (30, 2))
    _, ax = plots.panels()
    plots.classes(ax, Sample(x, np.arange(30) % 2))
    assert share_of_axis(x[:, 0], ax.get_xlim()) > 0.9 and share_of_axis(x[:, 1], ax.get_ylim()) > 0.9


def test_a_weight_that_shrinks_from_1_to_a_tenth_moves_visibly():
    _, ax = plots.panels()
    plots.weights(ax, np.zeros(3), reach=4, floor=-2)
    (_, one), (_, tenth) = ax.transData.transform([(1, 1), (1, 0.1)])
    assert one - tenth > 0.05 * ax.bbox.height


def test_paths_plots_each_weight_but_the_intercept():
    _, ax = plots.panels()
    plots.paths(ax, pd.DataFrame({"intercept": [9, 9], "a": [2, 1], "b": [-3, 0]}, index=[0.1, 10]))
    lines = lines_of(ax)
    assert "intercept" not in lines and lines["a"].tolist() == [[0.1, 2], [10, 1]] and lines["b"][0, 1] == -3


@pytest.mark.parametrize("power", [1, 2])
def test_the_budget_passes_through_the_fit(power):
    _, ax = plots.panels()
    theta = np.array([1.0, 0.5])
    plots.budget(ax, lambda thetas: ((thetas - (2, 1)) ** 2).sum(axis=-1), theta, power, free=(2, 1))
    assert (abs(ax.patches[0].get_xy()) ** power).sum(axis=1) == pytest.approx((theta**power).sum())
    assert lines_of(ax)["penalized fit"].tolist() == [[1, 0.5]]
