"""What lessons 13, 15 and 16 say, measured with the lessons' own code on samples that they do not show."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
import sklearn
from reading import notebook, prose
from sklearn import linear_model
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.neighbors import KNeighborsRegressor

import helpers
from helpers import rmse
from helpers.datasets import course_folder, sine_sample, sine_split
from tests.lesson_explorers import built

VERSION = tuple(int(part) for part in sklearn.__version__.split(".")[:2])
NETWORK = "imports network gradient descend pipeline decay jitter dropout"


def run(lesson, ids, names=None):
    """The names that these cells leave behind."""
    names, cells = names or {}, {cell.id: cell.source for cell in notebook(lesson).cells}
    for cell in ids.split():
        exec(cells[cell], names)
    return names


def samples(m, count):
    return [(sine_split(m, noise=0.3, seed=seed)[0], sine_sample(1000, noise=0.3, seed=1000)) for seed in range(count)]


def error_of(explorer, **settings):
    with explorer.drawn(**settings) as caption:
        return float(re.search(r"test RMSE (\d+\.\d+)", caption)[1])


# Lesson 13


def logistic_regression(C, l1_ratio=0, **settings):
    """The table's call, as the lesson's optional section translates it for the installed version."""
    strength = {"alpha": 1 / C} if VERSION >= (1, 10) else {"C": C}
    penalty = {"l1_ratio": l1_ratio} if VERSION >= (1, 8) else {"penalty": "l1" if l1_ratio else "l2"}
    return linear_model.LogisticRegression(**strength, **penalty, **settings)


@pytest.mark.parametrize(("m", "lam", "rho"), [(30, 0.7, 0.2), (75, 9.0, 0.8)])
@pytest.mark.parametrize("row", range(5))
def test_each_row_of_the_conversion_table(row, m, lam, rho):
    ours, theirs = re.findall(r"^\| `(\w+\(X, y, .*)` \| `(.*)` \|$", prose("13"), flags=re.MULTILINE)[row]
    rng = np.random.default_rng(m)
    X = rng.normal(1, 1, size=(m, 4))
    y = X @ [2, -2, 0.3, 0] + rng.normal(size=m)
    y = y > 0 if ours.startswith("logistic") else y
    names = vars(helpers) | vars(linear_model) | {"X": X, "y": y, "m": m, "lam": lam, "rho": rho}
    names["LogisticRegression"] = logistic_regression
    model = eval(theirs, names).set_params(tol=1e-12, max_iter=10**5, random_state=0).fit(X, y)
    assert eval(ours, names).theta == pytest.approx(np.append(model.intercept_, model.coef_), abs=1e-5)


def test_the_study_needs_no_helpers():
    imported = run("13", "cell-1")
    names = {name: value for name, value in imported.items() if name not in ("helpers", "plots", "load", "sine_split")}
    names["cars"] = pd.read_csv(course_folder("data") / "auto_mpg.csv")
    run("13", "study-split study-columns study-scores study-curve study-tuned study-test", names)
    assert names["winner"] == "lasso"


def test_what_the_defaults_do_to_degree_nine():
    (x, y), _ = sine_split()
    X = helpers.polynomial_features(x, 9)
    exact = rmse(y, linear_model.LinearRegression().fit(X, y).predict(X)) < 1e-4
    assert exact == (VERSION < (1, 9))
    with pytest.warns(sklearn.exceptions.ConvergenceWarning):
        linear_model.Lasso(alpha=5e-7).fit(X, y)


# Lesson 15


@cache
def lesson_15():
    return run("15", "imports neighbours best-cut tree")


def test_our_neighbours_and_trees_are_scikit_learns():
    names = lesson_15()
    for (x, y), test in samples(60, 3):
        pairs = [(names["neighbours"](x, y, k), KNeighborsRegressor(k)) for k in (1, 7)]
        pairs += [(names["tree"](x, y, depth), names["DecisionTreeRegressor"](max_depth=depth)) for depth in (1, 4)]
        for ours, theirs in pairs:
            assert ours(test.x) == pytest.approx(theirs.fit(x[:, None], y).predict(test.x[:, None]))


def test_both_hyperparameters_make_a_u_whose_right_end_is_twice_the_noise():
    names, ends = lesson_15(), []
    for train, test in samples(60, 12):
        by_k = [rmse(test.y, names["neighbours"](*train, k)(test.x)) for k in (40, 5, 1)]
        by_depth = [rmse(test.y, names["tree"](*train, depth)(test.x)) for depth in (1, 3, np.inf)]
        assert by_k[1] < min(by_k[0], by_k[2])
        assert by_depth[2] == pytest.approx(by_k[2])
        ends.append(by_depth)
    stiff, middle, free = np.mean(ends, axis=0)
    assert middle < min(stiff, free)
    assert free == pytest.approx(0.3 * np.sqrt(2), rel=0.05)


def test_what_a_cut_gains_from_noise_alone():
    rss, best_cut, x = lesson_15()["rss"], lesson_15()["best_cut"], np.arange(12)

    def gain(y, cut):
        return rss(y) - rss(y[x <= cut]) - rss(y[x > cut])

    noises = np.random.default_rng(0).normal(size=(1500, 12))
    assert np.mean([gain(y, 3) for y in noises]) == pytest.approx(1, rel=0.1)
    assert 2 < np.mean([gain(y, best_cut(x, y)) for y in noises[:200]]) < 5


def test_too_many_rounds_do_harm():
    assert "Over 12 other samples, 500 rounds are worse than 50 on all of them" in prose("15")
    for (x, y), test in samples(60, 12):
        model = GradientBoostingRegressor(n_estimators=500, max_depth=2).fit(x[:, None], y)
        stages = list(model.staged_predict(test.x[:, None]))
        assert rmse(test.y, stages[499]) > rmse(test.y, stages[49])


def test_the_leaf_table_minimizes_the_cost_beside_it():
    """The table's three weights are those that XGBoost 3.2 gives."""
    rows = re.findall(r"^\| .* \| \$(\d+)\$ \| \$(\d+)\$ \| \$([\d.]+)\$ \|$", prose("15"), flags=re.MULTILINE)
    residuals, w = np.array([[1], [0.5], [1], [0.5]]), np.linspace(-1, 1, 201)
    assert len(rows) == 3
    for l2, l1, weight in np.array(rows, dtype=float):
        cost = np.sum((residuals - w) ** 2, axis=0) / 2 + l2 / 2 * w**2 + l1 * abs(w)
        assert w[cost.argmin()] == pytest.approx(weight)


def test_what_to_try_with_the_trees():
    explorer = built("five_models")

    def curve(model, noise):
        return np.array([error_of(explorer, model=model, dial=dial, noise=noise) for dial in range(1, 9)])

    for model in ("neighbours", "tree", "pruned", "boosting"):
        assert curve(model, 0.3)[-1] > curve(model, 0.3).min() + 0.03
    assert np.ptp(curve("bagging", 0.3)[5:]) < 0.01 < curve("bagging", 0.3)[0] - curve("bagging", 0.3)[-1]
    assert curve("neighbours", 0).argmin() > curve("neighbours", 0.1).argmin() > curve("neighbours", 0.6).argmin()
    for model in explorer.controls["model"].values:
        assert curve(model, 0)[-1] == curve(model, 0).min()


# Lesson 16


@cache
def lesson_16():
    return run("16", NETWORK)


def test_each_remedy_beats_the_plain_network():
    names, wins = lesson_16(), []
    remedies = {"weight_decay": 0.03, "jitter": 0.15, "dropout": 0.1}
    validation = sine_sample(20, noise=0.3, seed=1001)
    for train, test in samples(20, 10):
        plain = names["fit_network"](*train)
        cured = [names["fit_network"](*train, names[cure], strength)[3000] for cure, strength in remedies.items()]
        stopped = min(plain.values(), key=lambda predict: rmse(validation.y, predict(validation.x)))
        wins.append([rmse(test.y, h(test.x)) < rmse(test.y, plain[3000](test.x)) for h in (*cured, stopped)])
    decay, jitter, dropout, stopping = np.sum(wins, axis=0)
    claim = f"of 10 other samples, weight decay beats the plain network on {decay}, jitter on {jitter} and dropout on"
    assert f"{claim} {dropout}." in prose("16")
    assert stopping >= 8


def test_rounding_does_not_grow_as_the_network_trains():
    """Otherwise the stored outputs would differ from one computer to the next."""
    names = lesson_16()
    x, y = names["train"]
    first, second = (names["fit_network"](x, y + nudge * x)[3000](x) for nudge in (0, 1e-13))
    assert first == pytest.approx(second, abs=1e-9)


def test_dropout_is_on_average_a_ridge_penalty_on_the_last_layer():
    names, rng, p = lesson_16(), np.random.default_rng(0), 0.3
    net = names["new_network"](2, 1, rng) | {"theta": rng.normal(size=50)}
    X, y = rng.normal(size=(4, 2)), rng.normal(size=4)
    noisy = names["dropout"](net, np.tile(X, (10_000, 1)), np.tile(y, 10_000), p, rng)["theta"]
    penalty = p / (1 - p) * np.mean(names["hidden"](net, X) ** 2, axis=0) * net["theta"]
    assert noisy - names["gradient"](net, X, y)["theta"] == pytest.approx(penalty, abs=0.05)


def test_what_to_try_with_the_network():
    names = lesson_16()
    explorer = built("three_remedies")

    def curve(dose):
        return np.array([error_of(explorer, dose=dose, steps=steps) for steps in names["STOPS"]])

    assert curve(1)[-1] > curve(1).min() + 0.1
    assert curve(2)[-1] < curve(2).min() + 0.01
    assert min(curve(4)[-1], error_of(explorer, remedy="jitter", dose=4)) > curve(2)[-1] + 0.1
