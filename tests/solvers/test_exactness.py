"""A sample of the sweep in tools/accuracy_of_solvers.py: hard designs, judged by mpmath."""

import decimal

import numpy as np
import pytest

import helpers as h
from helpers.solvers.numerics.precise import MAX_VALUES
from tools.accuracy_of_solvers import trials
from tools.exact import LAMS, Design, Judge, designs
from tools.solver_page import SOLVERS

pytestmark = pytest.mark.filterwarnings("error", "ignore:The best weights")  # such fits are judged like any other
SMALL, LARGE = list(designs(0, sizes=(10,))), list(designs(0, sizes=(40,)))


def label(design):
    return f"{design.family} {design.X.shape}"


def sine(seed, m, noise=0.1):
    rng = np.random.default_rng(seed)
    x = rng.random(m)
    return x, np.sin(2 * np.pi * x) + noise * rng.normal(size=m)


@pytest.mark.parametrize("design", SMALL, ids=label)
def test_every_solver_on_ten_rows(design):
    assert not [trial for trial in trials(design, turn=0) if trial[2]]


@pytest.mark.parametrize("seed", [100, 103, 105])
def test_as_many_rows_as_weights_at_degree_fifteen(seed):
    """The smallest direction of these columns is below their rounding error, and it still counts."""
    x, y = sine(seed, 16)
    assert not [
        trial for trial in trials(Design("", h.polynomial_features(100 * x, 15), y, 1 * (y > 0)), 0) if trial[2]
    ]


@pytest.mark.parametrize("name", ["logistic L2", "logistic L1"])
@pytest.mark.parametrize("tied", [False, True])
def test_logistic_on_huge_powers_that_nearly_separate(name, tied):
    """Without ties, plain Newton steps jam. With them, J is flat far beyond the optimum."""
    x, y = sine(3, 12 if tied else 40)
    X, labels, solver = h.polynomial_features(10 * np.round(4 * x) if tied else 100 * x, 15), 1 * (y > 0), SOLVERS[name]
    theta = solver.fit(X, labels, 1e-9).theta
    assert Judge(X, labels, logistic=True).verdict(theta, 1e-9, solver.l1_share).meets(solver.target)


@pytest.mark.parametrize("name", ["ridge", "lasso", "elastic net"])
@pytest.mark.parametrize("seed", range(3))
def test_large_duplicate_columns_that_interpolate(name, seed):
    rng, solver = np.random.default_rng(seed), SOLVERS[name]
    X, y = 1e6 * np.sign(rng.normal(size=(8, 14)))[:, rng.integers(14, size=14)], rng.normal(size=8)
    assert Judge(X, y).verdict(solver.fit(X, y, 2e-12).theta, 2e-12, solver.l1_share).meets(solver.target)


@pytest.mark.parametrize("name", ["ridge", "lasso", "elastic net"])
def test_calendar_years_with_too_many_rows_for_decimals(name):
    x, y = sine(0, 2500)
    X, solver = h.polynomial_features(1900 + np.round(120 * x), 5), SOLVERS[name]
    assert X.size > MAX_VALUES
    assert Judge(X, y).verdict(solver.fit(X, y, 1e-12).theta, 1e-12, solver.l1_share).meets(solver.target)


def test_the_lasso_finds_a_column_whose_slope_is_below_its_rounding_error():
    """Only the two rows near zero need it, and the large rows of x¹² drown them."""
    X, y = h.polynomial_features([0.01, 3, 55, 69, 89], 15), np.array([1.0, 2, 0, -7, -7])
    assert Judge(X, y).verdict(h.lasso(X, y, 5).theta, 5, 1).same_support


def test_standardizing_is_exact_too():
    """Scaling by powers of two loses nothing, so it may not change a standardized fit by one digit."""
    x, y = sine(1, 12)
    X, units = h.polynomial_features(2000 + np.round(20 * x), 5), 2.0 ** np.arange(-20, 30, 10)
    theta = h.ridge(X, y, 1e-30, standardize=True).theta
    assert (h.ridge(X * units, y, 1e-30, standardize=True).theta[1:] * units == theta[1:]).all()
    assert Judge(X, y).verdict(theta, 0, 0).meets(1e-4)


@pytest.mark.parametrize("name", SOLVERS)
def test_weights_that_float64_cannot_hold_give_way_to_ones_that_predict(name):
    x, y = sine(0, 20)
    X, solver = h.polynomial_features(1900 + np.round(120 * x), 12), SOLVERS[name]
    y = np.sin(9 * x) + np.resize([-1, 1], 20) > 0 if solver.logistic else y
    with pytest.warns(UserWarning, match="fall short.*centre and scale") as caught:
        fit = solver.fit(X, y, 1e-9)
    assert fit.error(X, y) < solver.fit(X[:, :5], y, 1e-9).error(X[:, :5], y)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize("seed", range(4))
def test_logistic_refuses_where_float64_fails_and_decimals_cost_too_much(penalty, seed):
    x, y = sine(seed, 700)
    X = h.polynomial_features(100 * x, 20)
    with pytest.raises(ValueError, match="did not converge.*standardize=True"):
        h.logistic(X, y > 0, 1e-12, penalty=penalty)
    assert h.accuracy(y > 0, h.logistic(X, y > 0, 1e-3, penalty=penalty, standardize=True).predict(X)) > 0.9


def test_decimals_ignore_the_callers_settings():
    x, y = sine(0, 16)
    X = h.polynomial_features(100 * x, 13)
    with decimal.localcontext(decimal.Context(prec=3, traps=[decimal.FloatOperation, decimal.Inexact])):
        theta = h.ridge(X, y, 1e-12).theta
    assert (theta == h.ridge(X, y, 1e-12).theta).all()


@pytest.mark.parametrize("design", LARGE, ids=label)
def test_linear_paths_on_forty_rows(design):
    judge = Judge(design.X, design.y)
    for name in "ridge", "lasso", "elastic net":
        solver = SOLVERS[name]
        for lam, fit in zip(LAMS, solver.fit(design.X, design.y, LAMS), strict=True):
            assert judge.verdict(fit.theta, lam, solver.l1_share).meets(solver.target), (name, lam)


@pytest.mark.parametrize("name", SOLVERS)
def test_the_judge_fails_a_slightly_wrong_answer(name):
    solver, design = SOLVERS[name], SMALL[0]
    y = design.labels if solver.logistic else design.y
    theta = solver.fit(design.X, y, 1.05e-3).theta
    assert not Judge(design.X, y, logistic=solver.logistic).verdict(theta, 1e-3, solver.l1_share).meets(solver.target)


@pytest.mark.parametrize("seed", range(4))
def test_slider_ranges_give_a_monotone_training_error(seed):
    """Training error can only rise with λ, so one wrong fit on a path shows."""
    rng = np.random.default_rng(seed)
    for m in 5, 10, 16, 100:
        x = rng.random(m)
        X, y = h.polynomial_features(x, 15), np.sin(2 * np.pi * x) + 0.1 * rng.normal(size=m)
        for solver in h.ridge, h.lasso, h.elastic_net:
            assert (np.diff(solver(X, y, np.logspace(-12, 3, 46)).error(X, y)) > -1e-9).all()
    for m in 20, 200:
        x = rng.uniform(-1, 1, (m, 2))
        X, y = h.polynomial_features(x, 8), rng.random(m) < h.sigmoid(10 * (0.6 - (x**2).sum(axis=1)))
        for penalty in "l1", "l2":
            assert (np.diff(h.logistic(X, y, np.logspace(-6, 2, 17), penalty=penalty).error(X, y)) > -1e-9).all()
