"""Run the lessons on other seeds, with no kernel and no drawing, and see whether their text still holds.

`python tests/lessons/seeds.py 200 [01 05 …]` lists, of the first 200 seeds, those that raise or contradict a passage.
"""

import ast
import io
import sys
import warnings
from collections import defaultdict
from contextlib import nullcontext, redirect_stdout
from types import SimpleNamespace
from unittest.mock import Mock, patch

import numpy as np
from reading import notebook, printed

import helpers
from helpers import explorers, plots  # noqa: F401  (patch needs them loaded)


def lowest_is_inside(errors):
    return 0 < np.argmin(errors) < len(errors) - 1


def rises(values):
    return np.all(np.diff(values) > -1e-9)


def beats(v, one, other):
    return helpers.rmse(v.test.y, one(v.test.x)) < helpers.rmse(v.test.y, other(v.test.x))


# For each lesson: words from its text, the cell that they describe, and whether they hold for the variables after it.
PASSAGES = {
    "01": [
        ("Degree 1 underfits", "cell-14", lambda v: v.errors["degree 1"][0] > v.errors["degree 3"][0]),
        ("Degree 9 overfits", "cell-14", lambda v: v.errors["degree 9"][1] > v.errors["degree 3"][1]),
        (
            "still loses to",
            "cell-18",
            lambda v: v.error > v.rmse(v.fresh.y[v.inside], v.fits[3].predict(v.fresh.x[v.inside])),
        ),
        ("no noise to learn", "cell-20", lambda v: v.clean.error(v.x_new, np.sin(2 * np.pi * v.x_new)) < 0.1**2),
    ],
    "03": [
        ("at least 100 times", "cell-9", lambda v: abs(v.fits[9].theta).max() > 100 * abs(v.fits[3].theta).max()),
        ("almost cancel", "cell-13", lambda v: abs(v.up + v.down) < v.up / 10),
        ("It amplifies the noise", "cell-17", lambda v: abs(v.shift).max() > 0.1),
        ("It comes nowhere near", "cell-24", lambda v: v.run.fit.error(v.X, v.train.y) > 0.01**2),
        ("the curve is lovely", "cell-24", lambda v: v.run.fit.error(v.X_test, v.test.y) < v.fits[9].error(*v.test)),
    ],
    "04": [
        ("The training error only falls", "cell-3", lambda v: rises(-v.errors["train"])),
        ("The test error makes a **U**", "cell-3", lambda v: lowest_is_inside(v.errors["test"])),
        ("Much calmer", "cell-11", lambda v: v.with_more["degree 9"][1] < v.errors["test"][9]),
        ("a wide gap closes", "cell-15", lambda v: v.curves[9][-1, 1] < 0.12),
    ],
    "05": [
        ("the signs cancel", "cell-8", lambda v: abs(v.slopes.sum()) < abs(v.slopes).max() / 2),
        ("the same weights", "cell-16", lambda v: np.allclose(v.walked, v.answers["helpers"], atol=1e-4)),
        ("The training errors rise", "cell-21", lambda v: rises(v.errors["training RMSE"][::-1])),
        ("the U of lesson 04 in a mirror", "cell-25", lambda v: lowest_is_inside(v.on_test)),
    ],
    "06": [
        ("they are exactly zero", "cell-6", lambda v: np.sum(v.path[3].theta == 0) >= 4),
        ("ours is stuck", "cell-16", lambda v: v.cost(v.ours.theta, v.X, v.train.y, 1e-5) > v.J),
    ],
    "08": [
        ("far worse than a coin's", "cell-9", lambda v: v.by_degree["degree 6"].error(*v.test) > np.log(2)),
        ("The accuracy is a respectable", "cell-15", lambda v: v.sweep["test accuracy"].iloc[0] > 0.7),
        ("we need a penalty", "cell-26", lambda v: lowest_is_inside(v.on_validation)),
    ],
    "09": [
        ("sit on the line", "cell-13", lambda v: np.allclose(v.by_degree["sum"], v.by_degree["test MSE"], rtol=0.05)),
        ("here degree **5**", "cell-13", lambda v: v.by_degree["sum"].argmin() == 5),
        (
            "The last figure is the one for degrees",
            "cell-18",
            lambda v: np.allclose(v.by_lam["sum"], v.by_lam["test MSE"], rtol=0.05),
        ),
    ],
    "10": [
        ("We have our U", "cell-12", lambda v: lowest_is_inside(v.error)),
        ("This is **leakage**", "cell-29", lambda v: np.mean(v.before) > max(0.75, np.mean(v.inside))),
        (
            "learned to recognize each patient",
            "grouped",
            lambda v: v.by_row.min() < v.by_patient[v.by_row.idxmin()] / 2,
        ),
        ("it knows nothing", "grouped", lambda v: v.by_patient[v.by_row.idxmin()] > 0.8 * v.target.var()),
    ],
    "11": [
        ("It makes a U", "cell-17", lambda v: lowest_is_inside(v.stopped)),
    ],
    "12": [
        (
            "They get calmer",
            "cell-7",
            lambda v: v.fit_with(200, v.train).error(*v.fresh) < v.fit_with(9, v.train).error(*v.fresh),
        ),
        ("A penalty removes the peak", "cell-14", lambda v: v.penalized[9] < v.plain[9] / 100),
    ],
    "13": [
        ("Up, from", "study-scores", lambda v: v.errors["least squares"] > v.errors["six features"]),
        ("lies inside your range", "study-curve", lambda v: lowest_is_inside(-v.on_validation.mean(axis=1))),
        (
            "Both penalties do",
            "study-tuned",
            lambda v: all(v.errors[p] < v.errors["least squares"] for p in v.penalized),
        ),
    ],
    "15": [
        ("That is overfitting", "neighbours-fits", lambda v: beats(v, v.by_k["k = 5"], v.by_k["k = 1"])),
        (
            "the same model",
            "tree-fits",
            lambda v: np.allclose(v.by_depth["no limit"](v.test.x), v.by_k["k = 1"](v.test.x)),
        ),
        ("reach our lowest cost", "pruning-check", lambda v: np.isclose(v.cost, v.lowest_cost(*v.train, v.lam))),
        ("The bag improves", "ensembles", lambda v: beats(v, v.bagged(500), v.by_depth["no limit"])),
        ("Only boosting's", "ensembles", lambda v: beats(v, v.boosted(50), v.boosted(500))),
        ("The forest, with", "cars-scores", lambda v: v.rows["random forest"][1] < v.rows["pruned tree"][1]),
    ],
    "16": [
        ("It rises", "overfit", lambda v: beats(v, v.plain[100], v.plain[3000])),
        ("The swings are gone", "cures", lambda v: all(beats(v, h, v.plain[3000]) for h in v.cured.values())),
        ("It does, up to", "noise-is-ridge", lambda v: np.allclose(v.slopes[1:3], v.slopes[3:], atol=0.1)),
        (
            "Every remedy helps",
            "cars-scores",
            lambda v: max(v.errors["test"], key=v.errors["test"].get) == "plain network",
        ),
    ],
}

# Slow cells that bring their own seeds or data, and that no later cell needs.
SAME_FOR_EVERY_SEED = {"01": ["cell-26"], "06": ["cell-23"], "09": ["cell-22"], "10": ["cell-20", "lucky", "cell-26"]}
OWN_EXPLORERS = ("five_models()", "three_remedies()")  # like those of `explorers`, they are not drawn


def blank_figure(alt, columns=1, rows=1, **shape):
    return nullcontext([Mock()] * (columns * rows) if columns * rows > 1 else Mock())


def run_cell(source, variables):
    """What the cell prints, followed by the value of its last line."""
    statements = ast.parse(source).body
    last = statements.pop().value if isinstance(statements[-1], ast.Expr) else ast.parse("None", mode="eval").body
    with redirect_stdout(io.StringIO()) as output:
        exec(compile(ast.Module(statements, []), "cell", "exec"), variables)
        print(eval(compile(ast.Expression(last), "cell", "eval"), variables))
    return output.getvalue()


def contradictions(lesson, seed):
    """The passages that fail with this seed, and the cells whose True or False differs from the stored one."""
    variables, found = {}, []
    silent = {"plots": Mock(figure=blank_figure, short=plots.short), "explorers": Mock()}
    with patch.multiple(helpers, **silent), warnings.catch_warnings(action="error"):
        for cell in notebook(lesson).cells:
            if (
                cell.cell_type != "code"
                or cell.source in OWN_EXPLORERS
                or cell.id in SAME_FOR_EVERY_SEED.get(lesson, [])
            ):
                continue
            output = run_cell(cell.source.replace("SEED = 618", f"SEED = {seed}"), variables)
            if output.count("False") != printed(cell).count("False"):
                found.append(f"the check in {cell.id}")
            state = SimpleNamespace(**variables)
            found += [
                words for words, where, holds in PASSAGES.get(lesson, []) if where == cell.id and not holds(state)
            ]
    return found


if __name__ == "__main__":
    for lesson in sys.argv[2:] or PASSAGES:
        faults = defaultdict(list)
        for seed in range(int(sys.argv[1])):
            try:
                found = contradictions(lesson, seed)
            except Exception as error:
                found = [repr(error)]
            for fault in found:
                faults[fault].append(seed)
        print(lesson, dict(faults), flush=True)
