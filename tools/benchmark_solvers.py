"""Time the solvers beside scikit-learn's fastest public route at equal accuracy, and update docs/solvers.md.

    python -m tools.benchmark_solvers [--search] [--only REGEX]

--search first finds each row's fastest route and loosest sufficient tolerance, and stores them in peers.json.
--only prints the matching rows and leaves the page alone. Needs Linux, for the memory figures.
"""

import argparse
import ctypes
import json
import multiprocessing
import re
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes, load_digits, load_wine
from threadpoolctl import threadpool_limits

import helpers
from helpers.datasets import load
from helpers.inputs import Array
from tools import peers
from tools.solver_page import SOLVERS, machine, table, write_section

CHOICES = Path(__file__).with_name("peers.json")
TOLERANCES = [1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-10, 1e-12]


class Data(NamedTuple):
    name: str
    X: Array
    y: Array
    labels: Array
    decades: float  # how far the path runs below the λ at which the lasso is all zeros
    lesson_size: bool


class Row(NamedTuple):
    data: Data
    solver: str
    job: str
    ours: float
    theirs: float  # where no route reached the accuracy, the time after which the search gave up
    memory: str
    route: str


def correlated(m: int, n: int, seed: int = 0) -> tuple[Array, Array]:
    """Neighbouring columns correlate at 0.5, and twenty of them carry the signal."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, n + 1))
    X = (X[:, 1:] + X[:, :-1]) / 2**0.5
    return X, X[:, rng.choice(n, 20, replace=False)] @ rng.normal(size=20) / 3 + rng.normal(size=m)


def data_sets() -> Iterator[Data]:
    """A star marks the sets that had no part in tuning for speed."""
    rng = np.random.default_rng(0)

    def data(name: str, X: Any, y: Any, decades: float, standardize: bool = False) -> Data:
        X, y = np.array(X, dtype=float, order="C"), np.asarray(y, dtype=float)
        X = (X - X.mean(axis=0)) / X.std(axis=0) if standardize else X
        return Data(f"{name} {len(X):,} × {X.shape[1]:,}", X, y, 1.0 * (y > y.mean()), decades, X.size < 100_000)

    x = rng.random(100)
    yield data("powers", helpers.polynomial_features(x, 9), np.sin(2 * np.pi * x) + 0.3 * rng.normal(size=100), 6)
    X, y = load_diabetes(return_X_y=True)
    yield data("diabetes", np.delete(helpers.polynomial_features(X, 2), 20, axis=1), y, 3, standardize=True)
    cars = load("auto_mpg")
    X = helpers.polynomial_features(cars[["weight", "horsepower", "year"]], 3)
    yield data("Auto MPG", X, cars["mpg"], 4, standardize=True)
    cancer = load("breast_cancer").sample(100, random_state=0)
    X, y = cancer.select_dtypes("number"), cancer.select_dtypes(exclude="number").iloc[:, 0].factorize()[0]
    yield data("cancer", helpers.polynomial_features(X, 2), y, 3, standardize=True)
    birds = load("penguins").dropna()
    X = pd.get_dummies(birds.drop(columns=["body_mass_g", "year"]), drop_first=True, dtype=float)
    X = X.join(helpers.polynomial_features(X.iloc[:, :3], 2).iloc[:, 3:])
    yield data("penguins", X, birds["body_mass_g"], 4, standardize=True)
    x = np.random.default_rng(1).uniform(-1, 1, (118, 3))
    yield data("disc", helpers.polynomial_features(x[:, :2], 6), x[:, 0] ** 2 + x[:, 1] ** 2 + x[:, 2] / 3, 4)
    X, _ = load_wine(return_X_y=True)
    yield data("wine*", X[:, 1:], X[:, 0], 3, standardize=True)
    X, y = load_digits(return_X_y=True)
    yield data("digits", X[:300], y[:300], 3)
    yield data("random", *correlated(2_000, 300, seed=1), 2.5)
    x = rng.random(20_000)
    yield data("powers", helpers.polynomial_features(x, 12), np.sin(2 * np.pi * x) + 0.3 * rng.normal(size=len(x)), 7)
    yield data("random", *correlated(10_000, 100), 3)
    yield data("random", *correlated(100_000, 100), 3)
    yield data("random", *correlated(200, 5_000), 1.5)
    X, y = correlated(30_000, 40, seed=2)
    yield data("mixed units*", (X + 3) * np.logspace(-1, 3, 40), y, 6)
    factors = np.random.default_rng(3).normal(size=(2_500, 10))
    X, y = correlated(500, 2_000, seed=3)
    yield data("factors*", X + factors[:500] @ factors[500:].T / 3, y + factors[:500, 0], 2)


def gap(solver: str, X: Array, y: Array, lams: Array, thetas: Array, reference: Array) -> float:
    """The worst relative excess of J over the reference's."""
    share, costs = SOLVERS[solver].l1_share, []
    for theta in thetas, reference:
        z, slopes = theta[:, :1] + theta[:, 1:] @ X.T, abs(theta[:, 1:])
        loss = np.logaddexp(0, z - 2 * y * z) if SOLVERS[solver].logistic else (z - y) ** 2 / 2
        costs.append(loss.sum(axis=1) + lams / 2 * (share * slopes + (1 - share) * slopes**2).sum(axis=1))
    return (costs[0] / costs[1]).max() - 1


def memory(field: str) -> int:
    return int(Path("/proc/self/status").read_text().split(field)[1].split()[1]) * 1024


def race(*calls: Callable[[], Any], seconds: float = 0.3) -> list[tuple[float, int, Any]]:
    """Run the calls in turn, again and again. Gives each one's best CPU time, peak extra memory and result."""
    times = [np.inf] * len(calls)
    peaks: dict[int, int] = {}
    results: dict[int, Any] = {}
    stop = time.process_time() + seconds
    while not results or time.process_time() < stop:
        for i, call in enumerate(calls):
            if i not in peaks:
                ctypes.CDLL(None).malloc_trim(0)
                Path("/proc/self/clear_refs").write_text("5")  # resets this process's peak
                before = memory("VmRSS")
            start = time.process_time()
            results[i] = call()
            times[i] = min(times[i], time.process_time() - start)
            if i not in peaks:
                peaks[i] = memory("VmHWM") - before
    return [(times[i], peaks[i], results[i]) for i in range(len(calls))]


def search(solver: str, X: Array, y: Array, lams: Array) -> dict[str, Any]:
    """The quickest route and tolerance that come within the target of our J, given 20 times our time at most."""
    [(ours, _, fit)] = race(partial(SOLVERS[solver].fit, X, y, lams))
    best: dict[str, Any] = {"route": None, "patience": 20 if ours < 0.5 else 5}
    least = best["patience"] * ours
    for name, route in peers.ROUTES[solver].items():
        for tol in TOLERANCES:
            with multiprocessing.get_context("fork").Pool(1) as pool:  # a process, so that it can be stopped
                try:
                    job = pool.apply_async(race, [partial(route, X, y, lams, tol)], {"seconds": min(4 * least, 0.3)})
                    [(seconds, _, thetas)] = job.get(timeout=0.7 + 2 * least)
                except multiprocessing.TimeoutError:
                    break
            if seconds > least and (best["route"] or ours > 0.01):
                break
            if gap(solver, X, y, lams, thetas, fit.theta) <= SOLVERS[solver].target:
                best, least = {"route": name, "tolerance": tol}, seconds
                break
    return best


def peer_cross_validation(route: Callable[..., Array], X: Array, y: Array, folds: list, logistic: bool) -> Array:
    total = np.zeros(1)
    for train, test in folds:
        theta = route(X[train], y[train])
        z = theta[:, :1] + theta[:, 1:] @ X[test].T
        total = total + (np.logaddexp(0, z - 2 * y[test] * z) if logistic else (z - y[test]) ** 2).sum(axis=1)
    return total / len(y)


def measure(data: Data, name: str, job: str, choices: dict[str, Any], searching: bool) -> Row:
    solver, X = SOLVERS[name], data.X
    y = data.labels if solver.logistic else data.y
    count = 50 if not solver.logistic else 20 if data.lesson_size else 8
    lams = 2 * abs((y - y.mean()) @ X).max() * np.logspace(-0.01, -data.decades, count)
    lams = lams[[2 * count // 3]] if job == "single" else lams
    ours: Callable[[], Any] = partial(solver.fit, X, y, lams)
    choice: dict[str, Any]
    if job == "leave-one-out":
        modes = {mode: partial(peers.ridge_leave_one_out, X, y, lams, mode) for mode in ("auto", "svd")}
        ours = partial(helpers.ridge_leave_one_out, X, y, lams)
        mode = next(mode for mode, call in modes.items() if np.allclose(call(), ours(), rtol=1e-6, atol=0))
        choice, theirs = {"route": f"RidgeCV, gcv_mode={mode}"}, modes[mode]
    else:
        key = f"{data.name} | {name} | {'single' if job == 'single' else 'path'}"
        if searching and job != "5-fold":
            choices[key] = search(name, X, y, lams)
        if (choice := choices[key])["route"]:
            route = partial(peers.ROUTES[name][choice["route"]], lams=lams, tol=choice["tolerance"])
            theirs = partial(route, X, y)
    if job == "5-fold":
        folds = helpers.k_folds(len(y), 5)
        ours = partial(helpers.cross_validate, solver.fit, X, y, lams, folds=5)
        if choice["route"]:
            theirs = partial(peer_cross_validation, route, X, y, folds, solver.logistic)
    runs = race(ours, theirs) if choice["route"] else race(ours)
    if job in ("single", "path") and choice["route"]:
        pair = runs[0][2].theta, runs[1][2]
        if max(gap(name, X, y, lams, *pair), gap(name, X, y, lams, *pair[::-1])) > 2 * solver.target:
            raise ArithmeticError(f"The answers differ on {key}: run with --search.")
    peaks = "" if data.lesson_size else " / ".join(f"{peak / X.nbytes:.1f}" for _, peak, _ in runs)
    seconds = runs[1][0] if choice["route"] else choice["patience"] * runs[0][0]
    return Row(data, name, job, runs[0][0], seconds, peaks, choice["route"] or "")


def ratio(row: Row) -> str:
    return f"{'' if row.route else '> '}{row.theirs / row.ours:.{1 + (row.theirs < 2 * row.ours)}f}"


def line(row: Row) -> list[str]:
    theirs = f"{row.theirs * 1e3:,.2f}" if row.route else "gave up"
    return [row.data.name, row.solver, row.job, f"{row.ours * 1e3:,.2f}", theirs, ratio(row), row.memory, row.route]


def growth(rows: list[Row]) -> str:
    """Ten times the rows: across the size of the processor's cache, from the rows above, and then beyond it."""
    small, large = ([r.ours for r in rows if r.data.X.shape == (m, 100)] for m in (10**4, 10**5))
    factors, (X, y), cells = np.divide(large, small), correlated(10**6, 50), []
    for name, solver in SOLVERS.items():
        target, lams = 1.0 * (y > 0) if solver.logistic else y, np.logspace(-0.5, -3, 8)
        calls = [partial(solver.fit, X[:m], target[:m], m * lams) for m in (10**5, 10**6)]
        few, many = race(*calls, seconds=15 if solver.logistic else 2)  # long enough to run each twice
        cells.append([name, f"{many[0] / few[0]:.1f}", f"{many[1] / few[1]:.1f}"])
    head = ["A path, from 100,000 to 1,000,000 rows of 50", "Time grows by", "Memory grows by"]
    return (
        f"{table(head, cells)}\n\nFrom 10,000 to 100,000 rows of 100, where X outgrows the cache, our time grows "
        f"{factors.min():.0f}- to {factors.max():.0f}-fold, with a median of {np.median(factors):.0f}."
    )


def means(label: str, rows: list[Row], jobs: list[str]) -> list[str]:
    logs = [[np.log(r.theirs / r.ours) for r in rows if r.job == job] for job in jobs]
    return [label, *(f"{np.exp(np.mean(values)):.1f}" for values in logs)]


def report(rows: list[Row]) -> str:
    """The geometric means, a grid of ratios, the rows that we lose, and every row."""
    jobs = list(dict.fromkeys(row.job for row in rows))
    groups = {
        "Every row": rows,
        "Rows where the peer reaches the accuracy": [row for row in rows if row.route],
        "Starred data": [row for row in rows if "*" in row.data.name],
    }
    grid = [
        [name, *(" · ".join(ratio(r) for r in rows if (r.data.name, r.solver) == (name, s)) for s in SOLVERS)]
        for name in dict.fromkeys(row.data.name for row in rows)
    ]
    head = ["Data", "Solver", "Job", "Ours, ms", "Peer, ms", "Peer ÷ ours", "Peak ÷ X, ours / peer", "Peer's route"]
    parts = [
        machine(),
        table(["Peer ÷ ours, geometric mean", *jobs], [means(label, some, jobs) for label, some in groups.items()]),
        f"Each cell lists: {' · '.join(jobs)} (ridge only).",
        table(["Peer ÷ ours", *SOLVERS], grid),
        growth(rows),
        "### Where we lose",
        table(head, [line(row) for row in rows if row.theirs < row.ours]),
        "<details><summary>Every row</summary>",
        table(head, [line(row) for row in rows]),
        "</details>",
    ]
    return "\n\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--search", action="store_true")
    parser.add_argument("--only", default="", metavar="REGEX", help='matched against "data | solver | job"')
    options, rows = parser.parse_args(), []
    choices = json.loads(CHOICES.read_text(encoding="utf-8"))
    warnings.filterwarnings("ignore", module="sklearn|scipy")  # the gap judges the peers
    for data in data_sets():
        for name in SOLVERS:
            for job in ["single", "path", "5-fold", "leave-one-out"][: 3 + (name == "ridge")]:
                if re.search(options.only, f"{data.name} | {name} | {job}"):
                    rows.append(measure(data, name, job, choices, options.search))
                    print(*line(rows[-1]), sep=" | ", flush=True)
                    if options.search:
                        CHOICES.write_text(json.dumps(choices, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    if not options.only:
        write_section("speed", report(rows))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
