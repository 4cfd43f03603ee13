"""The numbers in the captions, and what the panels plot, against NumPy and scikit-learn."""

import inspect
import re
from decimal import Decimal

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from numpy.polynomial.legendre import legvander
from sklearn.linear_model import ElasticNet, LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.preprocessing import PolynomialFeatures

from helpers import k_folds
from helpers.datasets import SEED, disc_sample, sine, sine_sample, sine_split
from helpers.explorers import problems
from helpers.plots.style import OFF_SCALE
from tests.lesson_explorers import build, built, plotted

# Before scikit-learn 1.8, l1_ratio counts only if the penalty is named.
NAMES_PENALTY = getattr(inspect.signature(LogisticRegression).parameters.get("penalty"), "default", "") == "l2"
L1 = {"l1_ratio": 1, "solver": "saga"} | ({"penalty": "elasticnet"} if NAMES_PENALTY else {})


def lesson_variables(name, *variables):
    _, namespace = build(name).args
    return [namespace[variable] for variable in variables]


def assert_plots(name, settings, panel, x, **heights):
    """Each of these lines has these heights at x."""
    lines = plotted(built(name), panel, **settings)
    for label, height in heights.items():
        there = np.isin(lines[label][:, 0], x)
        assert lines[label][there, 1] == pytest.approx(height, rel=1e-3, abs=1e-6), label


def assert_plots_weights(name, settings, theta):
    lines = plotted(built(name), 1, **settings)
    dots = np.vstack([lines["o"], lines.get("exactly 0", np.empty((0, 2)))])
    expected = np.column_stack([np.arange(len(theta)) + 1, theta])
    assert dots[dots[:, 0].argsort()] == pytest.approx(expected, rel=1e-3, abs=1e-5)
    assert lines["-"][4::3] == pytest.approx(expected, rel=1e-3, abs=1e-5)  # the tips of the stems


def assert_says(name, settings, *expected):
    """The caption holds each of these numbers, in this order, right to the last digit that it prints."""
    with built(name).drawn(**settings) as caption:
        printed = iter(re.findall(r"-?\d+(?:\.\d+)?(?:e-?\d+)?", re.sub(r"(?<=\d),(?=\d)", "", caption)))
    for value in expected:
        places = (text for text in printed if "." in text or value == int(value) or value > 100)
        close = (abs(float(text) - value) <= 0.51 * 10.0 ** Decimal(text).as_tuple().exponent for text in places)
        assert any(close), (value, caption)


def assert_draws(name, settings, predict):
    curve = plotted(built(name), 0, **settings)["fit"]
    assert curve[:, 1] == pytest.approx(predict(curve[:, 0]), rel=1e-4, abs=1e-4)


def errors(predict, *samples):
    return [np.sqrt(np.mean((predict(x) - y) ** 2)) for x, y in samples]


def powers(x, degree):
    return x[:, None] ** np.arange(1, degree + 1)


@pytest.mark.parametrize(("degree", "sample"), [(0, SEED), (3, SEED + 19), (9, SEED)])
def test_degree_and_weights(degree, sample):
    train, test = sine_split(seed=sample)
    curve, settings = Polynomial.fit(*train, degree), {"degree": degree, "sample": sample}
    assert_says("degree", settings, degree, sample, *errors(curve, train, test))
    assert_says("weights", settings, *errors(curve, train, test), abs(curve.convert().coef[1:]).max(initial=0))
    assert_draws("degree", settings, curve)
    assert_plots_weights("weights", settings, curve.convert().coef[1:])
    points, bars = (plotted(built("degree"), panel, **settings) for panel in (0, 1))
    for role, sample, error in zip(("train", "test"), (train, test), errors(curve, train, test), strict=True):
        assert points[role] == pytest.approx(np.column_stack(sample))
        assert bars[role][1, 1] == pytest.approx(max(error, 0.001), rel=1e-4)


@pytest.mark.parametrize(("degree", "m", "noise"), [(9, 10, 0.1), (15, 200, 0.4), (5, 15, 0)])
def test_train_and_test(degree, m, noise):
    train, test = sine_split(m, noise=noise)[0], sine_sample(1000, noise=noise, seed=SEED + 1)
    curve, settings = Polynomial.fit(*train, degree), {"degree": degree, "m": m, "noise": noise}
    assert_says("train_and_test", settings, degree, m, *errors(curve, train, test))
    assert_draws("train_and_test", settings, curve)
    on_train, on_test = np.transpose([errors(Polynomial.fit(*train, d), train, test) for d in range(10)])
    assert_plots("train_and_test", settings, 1, range(10), train=on_train, test=on_test)
    assert plotted(built("train_and_test"), 1, **settings)[":"][0, 0] == degree


EXACT = {"tol": 1e-12, "max_iter": 10**6}


@pytest.mark.parametrize(
    ("name", "settings", "model"),
    [
        ("ridge", {"degree": 15, "lam": 1e-12}, Ridge(1e-12, solver="svd")),
        ("ridge", {"degree": 1, "lam": 1.0}, Ridge(1.0)),
        ("lasso", {"degree": 9, "lam": 0.01}, ElasticNet(0.01 / 20, l1_ratio=1, **EXACT)),
        ("lasso", {"degree": 15, "lam": 0.1, "penalty": "elastic net"}, ElasticNet(0.15 / 20, l1_ratio=1 / 3, **EXACT)),
        ("playground", {"degree": 5, "penalty": "none", "m": 30, "noise": 0.3}, Ridge(0, solver="svd")),
        ("playground", {"degree": 15, "lam": 1e-6, "m": 5, "sample": SEED + 7}, Ridge(1e-6, solver="svd")),
    ],
)
def test_penalized(name, settings, model):
    degree, noise, seed = settings["degree"], settings.get("noise", 0.1), settings.get("sample", SEED)
    train, test = sine_split(settings.get("m", 10), noise=noise, seed=seed)
    if name == "playground":
        test = sine_sample(1000, noise=noise, seed=seed + 1)
    theta = model.fit(powers(train.x, degree), train.y).coef_
    curve = Polynomial([model.intercept_, *theta])
    in_use = [] if name == "ridge" else [np.count_nonzero(theta), degree]
    assert_says(name, settings, *errors(curve, train, test), *in_use, abs(theta).max())
    assert_draws(name, settings, curve)
    assert_plots_weights(name, settings, theta)
    on_train, on_test = errors(curve, train, test)
    assert_plots(name, settings, 2, settings.get("lam", degree), train=on_train, test=on_test)


@pytest.mark.parametrize("sample", [630, 635])
@pytest.mark.filterwarnings("error")
def test_with_no_penalty_degree_15_meets_16_crowded_points(sample):
    settings = {"penalty": "none", "degree": 15, "m": 16, "noise": 0.4, "sample": sample}
    assert "Training RMSE 0.000" in built("playground").frame(**settings)[1]


@pytest.mark.parametrize(
    ("name", "settings", "options"),
    [
        ("boundary", {"degree": 6, "lam": 1e-4}, {"C": 1e4}),
        ("boundary", {"degree": 4, "lam": 3.0, "penalty": "L1"}, {"C": 2 / 3} | L1),
        ("classification_playground", {"degree": 3, "penalty": "none", "m": 200, "noise": 0.3}, {"C": np.inf}),
        ("classification_playground", {"degree": 2, "lam": 1.0, "truth": "cross", "sample": SEED + 3}, {"C": 1}),
    ],
)
def test_boundaries(name, settings, options):
    data = {"noise": settings.get("noise", 0.1), "truth": problems.BOUNDARIES[settings.get("truth", "disc")]}
    seed, expand = (
        settings.get("sample", SEED),
        PolynomialFeatures(settings["degree"], include_bias=False).fit_transform,
    )
    train, test = disc_sample(settings.get("m", 100), seed=seed, **data), disc_sample(2000, seed=seed + 1, **data)
    model = LogisticRegression(**{"solver": "newton-cholesky", "random_state": 0} | EXACT | options)
    model.fit(expand(train.x), train.y)
    losses = [np.logaddexp(0, (1 - 2 * y) * model.decision_function(expand(x))).mean() for x, y in (train, test)]
    assert_says(name, settings, *losses, model.score(expand(test.x), test.y), np.count_nonzero(model.coef_))

    assert_plots_weights(name, settings, model.coef_[0])
    if name != "boundary":
        at = settings.get("lam", settings["degree"])
        assert_plots(name, settings, 2, at, train=losses[0], test=losses[1])
    lines = plotted(built(name), 0, **settings)
    assert lines["class 1"] == pytest.approx(train.x[train.y == 1])
    outline = lines["fit"]
    on_boundary = model.predict_proba(expand(outline[~np.isnan(outline[:, 0])]))[:, 1]
    assert len(on_boundary) > 50 and np.median(abs(on_boundary - 0.5)) < 0.005


def test_only_separation_is_called_separation(monkeypatch):
    explorer = built("classification_playground")
    assert "separates the classes" in explorer.frame(penalty="none", degree=6)[1]

    def fail(*_, **__):
        raise ValueError("Newton's method did not converge.")

    monkeypatch.setitem(problems.SOLVERS, "L1", fail)
    assert explorer.frame(penalty="L1", m=60, sample=SEED + 11)[1] == "Newton's method did not converge."


@pytest.mark.parametrize(("alpha", "steps"), [(0.001, 1), (0.17, 1000), (0.25, 50), (0.25, 7), (0.2, 1000)])
def test_descent(alpha, steps):
    x, y = (np.asarray(column) for column in lesson_variables("descent", "x", "y"))
    A, theta = np.column_stack([np.ones(len(y)), x]), np.zeros(2)
    for _ in range(steps):
        theta -= alpha * A.T @ (A @ theta - y) / len(y)
    explorer, settings = built("descent"), {"alpha": alpha, "steps": steps}
    if alpha < 0.2:
        assert plotted(explorer, 1, **settings)["o"][0] == pytest.approx(theta)
        assert_plots("descent", settings, 2, steps + 1, o=np.mean((A @ theta - y) ** 2) / 2)
        assert_draws("descent", settings, Polynomial(theta))
        return assert_says("descent", settings, *theta, np.mean((A @ theta - y) ** 2) / 2)
    with explorer.drawn(**settings) as caption:
        sides = {line.get_marker() for line in explorer.figure.axes[0].lines if line.get_label() == OFF_SCALE}
    assert "diverging" in caption
    assert sides == {"^" if theta[1] > 0 else "v"}


@pytest.mark.parametrize(("steps", "threshold"), [(0, 0.5), (100, 0.1), (1000, 0.99)])
def test_threshold(steps, threshold):
    ((X, y),) = lesson_variables("threshold", "train")
    A, theta = np.column_stack([np.ones(len(y)), X]), np.zeros(3)
    for _ in range(steps):
        theta -= A.T @ (1 / (1 + np.exp(-A @ theta)) - y) / len(y)
    h = 1 / (1 + np.exp(-A @ theta))
    mistakes = np.sum(h[y == 1] <= threshold), np.sum(h[y == 0] > threshold)
    settings = {"steps": steps, "threshold": threshold}
    assert_says("threshold", settings, log_loss(y, h), 1 - sum(mistakes) / len(y), *mistakes)
    assert plotted(built("threshold"), 1, **settings)["Chinstrap"][:, 0] == pytest.approx(h[y == 1])


@pytest.mark.parametrize(("degree", "lam"), [(11, 1e-12), (3, 100.0)])
def test_bias_variance(degree, lam):
    x, grid = np.linspace(0, 1, 12), np.linspace(0, 1, 101)
    noise = 0.1 * np.sqrt(12) * np.vstack([np.eye(12), -np.eye(12)])  # mean 0 and covariance σ²I, exactly
    fits = Ridge(lam, solver="svd").fit(powers(x, degree), (sine(x) + noise).T).predict(powers(grid, degree))
    bias, variance = np.mean((fits.mean(axis=1) - sine(grid)) ** 2), fits.var(axis=1).mean()
    settings = {"degree": degree, "lam": lam}
    assert_says("bias_variance", settings, bias, variance, 0.01, bias + variance + 0.01)
    assert_plots("bias_variance", settings, 0, grid, **{"average fit": fits.mean(axis=1)})
    parts = {"bias²": bias, "variance": variance, "expected test error": bias + variance + 0.01}
    assert_plots("bias_variance", settings, 1, lam, **parts)


@pytest.mark.parametrize(("lam", "k"), [(1e-4, 2), (1000.0, 20)])
def test_folds(lam, k):
    pipeline, X, y = lesson_variables("folds", "pipeline", "X", "y")
    by_fold = [np.mean((pipeline(X[a], y[a], lam).predict(X[b]) - y[b]) ** 2) for a, b in k_folds(len(y), k)]
    assert_says("folds", {"lam": lam, "k": k}, k, np.mean(by_fold), np.std(by_fold, ddof=1) / np.sqrt(k))
    assert_plots("folds", {"lam": lam, "k": k}, 0, range(1, k + 1), **{"one fold": by_fold})
    assert_plots("folds", {"lam": lam, "k": k}, 1, lam, **{"cross-validation": np.mean(by_fold)})


@pytest.mark.parametrize(("lam", "steps"), [(1e-8, 1.0), (100.0, 3000.0)])
def test_stopping(lam, steps):
    train, test = sine_split()
    mean = powers(train.x, 9).mean(axis=0)
    X = powers(train.x, 9) - mean
    penalized, stopped = np.linalg.solve(X.T @ X + lam * np.eye(9), X.T), np.zeros((9, 10))  # each maps y to θ
    for _ in range(int(steps)):
        stopped -= 0.9 / np.linalg.norm(X, 2) ** 2 * X.T @ (X @ stopped - np.eye(10))
    expected = []
    for to_theta in penalized, stopped:
        theta = to_theta @ (train.y - train.y.mean())
        expected += [*errors(Polynomial([train.y.mean() - mean @ theta, *theta]), test), 1 + np.trace(X @ to_theta)]
    assert_says("stopping", {"lam": lam, "steps": steps}, *expected)
    factors = {
        marker: np.linalg.eigvalsh(X @ to_theta)[:0:-1] for marker, to_theta in (("o", penalized), ("P", stopped))
    }
    assert_plots("stopping", {"lam": lam, "steps": steps}, 1, range(1, 10), **factors)


@pytest.mark.parametrize(("n", "lam"), [(9, 0.0), (200, 0.0), (12, 1e-4)])
def test_double_descent(n, lam):
    def features(x):
        return legvander(2 * x - 1, n)[:, 1:] / np.arange(1, n + 1)

    train, test = lesson_variables("double_descent", "train", "fresh")
    model = Ridge(lam or 1e-18, solver="svd").fit(features(train.x), train.y)
    on_train, on_test = errors(lambda x: model.predict(features(x)), train, test)
    assert_says("double_descent", {"n": n, "lam": lam}, on_train, on_test)
    assert_plots("double_descent", {"n": n, "lam": lam}, 1, n, train=on_train, test=on_test)
