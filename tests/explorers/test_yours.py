"""A learner's own points, solver and data."""

import re

import numpy as np
import pytest
from numpy.polynomial import Polynomial

import helpers
from helpers import explorers
from helpers.datasets import course_folder, load, sine_split
from tests.lesson_explorers import plotted, points_of

CARS = load("auto_mpg")
PLAIN = ["degree", "weights", "train_and_test"]
PENALIZED = ["ridge", "lasso", "playground"]
BOUNDARIES = ["boundary", "classification_playground"]
FAULTS = {
    "Your solver raised ZeroDivisionError: division by zero.": lambda X, y, lam=0: 1 / 0,
    "but what it returned has the shape": lambda X, y, lam=0: np.zeros(X.shape[1]),
    "but it returned Ellipsis.": lambda X, y, lam=0: ...,
    "but it returned None.": lambda X, y, lam=0: None,
    "finite numbers": lambda X, y, lam=0: np.full(X.shape[1] + 1, np.nan),
    "the intercept first": lambda X, y, lam=0: (0.0, np.zeros(X.shape[1])),
}


def test_the_fit_weights_and_errors_follow_the_points():
    explorer, (train, _) = explorers.weights(), sine_split()
    before = explorer.frame()
    explorer.points.move(2, (0.4, 1.9))
    explorer.points.add((0.7, 0.5))
    explorer.points.remove(0)
    x, y = np.append(train.x, 0.7), np.append(train.y, 0.5)
    x[2], y[2] = 0.4, 1.9
    curve = Polynomial.fit(x[1:], y[1:], 4)
    drawn = plotted(explorer, 0, degree=4)["fit"]
    assert drawn[:, 1] == pytest.approx(curve(drawn[:, 0]))
    assert plotted(explorer, 1, degree=4)["o"][:, 1] == pytest.approx(curve.convert().coef[1:])
    assert f"Training RMSE {helpers.rmse(y[1:], curve(x[1:])):.3f}" in explorer.frame(degree=4)[1]
    assert "edited" not in explorer.frame(sample=619)[1] and "edited" in explorer.frame()[1]
    explorer.points.reset()
    assert explorer.frame() == before


def test_a_flipped_label_is_fitted():
    explorer = explorers.boundary()
    table = points_of(explorer)
    explorer.points.flip(5)
    table[5, 2] = 1 - table[5, 2]
    theta = helpers.logistic(helpers.polynomial_features(table[:, :2], 6), table[:, 2], 0.1).theta
    assert plotted(explorer, 1)["o"][:, 1] == pytest.approx(theta[1:], abs=1e-6)


def test_points_of_one_class_get_a_sentence():
    explorer = explorers.boundary()
    for index in np.flatnonzero(points_of(explorer)[:, 2]):
        explorer.points.flip(index)
    assert explorer.frame()[1].startswith("The training points are all of one class")


@pytest.mark.parametrize("name", ["degree", "playground", "classification_playground"])
@pytest.mark.filterwarnings("error")
def test_two_points_stay_and_can_be_drawn_on_top_of_each_other(name):
    explorer = getattr(explorers, name)()
    for _ in range(120):
        explorer.points.remove(0)
    assert len(points_of(explorer)) == 2
    for index in 0, 1:
        explorer.points.move(index, (0.5, 0.5))
        for penalty in explorer.controls["penalty"].values if "penalty" in explorer.controls else [None]:
            with explorer.drawn(**{"penalty": penalty} if penalty else {}) as caption:
                assert "nan" not in caption


@pytest.mark.parametrize("name", PLAIN + PENALIZED + BOUNDARIES)
def test_a_solver_of_your_own_is_the_one_that_is_drawn(name):
    theirs = helpers.least_squares if name in PLAIN else helpers.ridge if name in PENALIZED else helpers.logistic
    penalty = {"penalty": "ridge"} if name in PENALIZED else {}
    explorer = getattr(explorers, name)(solver=lambda X, y, *lam: theirs(X, 1 - y, *lam).theta)
    usual = getattr(explorers, name)()
    panel, line = (1, "o") if name in BOUNDARIES else (0, "fit")
    mirrored = (0 if name in BOUNDARIES else 1) - plotted(usual, panel, degree=3, **penalty)[line][:, 1]
    assert plotted(explorer, panel, degree=3)[line][:, 1] == pytest.approx(mirrored, abs=1e-5)


@pytest.mark.parametrize("name", ["degree", "train_and_test", "ridge", "boundary"])
@pytest.mark.filterwarnings("error")
def test_a_faulty_solver_gets_a_sentence_over_the_data(name):
    solvers = list(FAULTS.values())
    explorer = getattr(explorers, name)(solver=lambda *arguments: solvers[0](*arguments))
    for index, sentence in enumerate(FAULTS):
        solvers[0] = FAULTS[sentence]
        explorer.points.move(index, (0.5, 0.5))  # so that the solver is asked again
        with explorer.drawn() as caption:
            assert sentence in caption
        assert "fit" not in plotted(explorer, 0) and plotted(explorer, 0)


def test_a_solver_that_fails_at_one_lambda_or_spoils_its_input_is_drawn_at_the_others():
    def solver(X, y, lam):
        assert lam > 1e-12, "too small"
        fit = helpers.ridge(X, y, lam)
        X[:], y[:] = 0, 0
        return fit

    explorer = explorers.ridge(solver=solver)
    assert "AssertionError: too small" in explorer.frame(lam=1e-12)[1]
    assert explorer.frame()[1].replace("your solver", "ridge") == explorer.frame(penalty="ridge")[1]


@pytest.mark.parametrize(("name", "unit"), list(zip(PLAIN + PENALIZED, [1e4, 1e-6] * 3, strict=True)))
def test_your_own_curve_is_in_view_on_every_panel(name, unit):
    explorer = getattr(explorers, name)(x=CARS.weight, y=CARS.mpg * unit)
    assert (explorer.figure.axes[0].get_xlabel(), explorer.figure.axes[0].get_ylabel()) == ("weight", "mpg")
    settings = {"degree": 2} | {"train_and_test": {"m": 261}, "lasso": {"lam": 1e-12}}.get(name, {})
    panels = [plotted(explorer, panel, **settings) for panel in range(len(explorer.figure.axes))]
    assert not any("off the scale" in lines or "truth" in lines for lines in panels)
    (x, y), (grid, fitted) = panels[0]["train"].T, panels[0]["fit"].T
    assert len(x) == 261 and fitted == pytest.approx(Polynomial.fit(x, y, 2)(grid), rel=1e-3)


def test_your_own_data_open_on_few_points_and_show_their_test_points_however_many():
    x = np.linspace(0, 1, 3000)
    lines = plotted(explorers.train_and_test(x=x, y=x**2), 0)
    assert (len(lines["train"]), len(lines["test"])) == (10, 1000)


def test_a_constant_target_gets_the_usual_decimals():
    assert "Training RMSE 0.000," in explorers.degree(x=range(30), y=[0.1] * 30).frame()[1]


@pytest.mark.parametrize("name", BOUNDARIES)
def test_your_own_classes_are_in_view_under_their_names(name):
    origin = np.where(CARS.cylinders > 4, "big", "small")
    explorer = getattr(explorers, name)(x=CARS[["weight", "horsepower"]], y=origin)
    lines = plotted(explorer, 0, degree=1)
    assert set(lines) == {"big", "small", "fit"} and lines["big"][:, 0].mean() > lines["small"][:, 0].mean()
    assert "Test accuracy 0.9" in explorer.frame(degree=1)[1]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("degree", {"x": range(9)}, "both x and y"),
        ("degree", {"x": range(9), "y": range(8)}, "lengths differ"),
        ("degree", {"x": range(3), "y": range(3)}, "takes 6 to 3,000"),
        ("ridge", {"x": range(10**5), "y": range(10**5)}, "takes 6 to 3,000"),
        ("ridge", {"x": [*range(8), np.nan], "y": range(9)}, "missing|NaN"),
        ("boundary", {"x": range(9), "y": np.arange(9) % 2}, "2 column"),
        ("boundary", {"x": np.ones((9, 2)), "y": range(9)}, "two"),
    ],
)
def test_data_that_cannot_be_shown_are_refused(name, data, message):
    with pytest.raises(ValueError, match=message):
        getattr(explorers, name)(**data)


def test_the_manuals_recipes_show_their_data():
    recipes = re.findall(r"```python\n(.*?)```", (course_folder("docs") / "explorers.md").read_text("utf-8"), re.DOTALL)
    assert len(recipes) == 2
    for recipe in recipes:
        code, _, last_line = recipe.strip().rpartition("\n")
        namespace = {}
        exec(code, namespace)
        explorer = eval(last_line, namespace)
        lines = plotted(explorer, 0)
        assert "fit" in lines and "truth" not in lines
        assert all(explorer.figure.axes[0].viewLim.contains(*point) for point in lines["train"])
