"""Does my model overfit, and which λ should I use? The course, applied to a table of your own."""

import warnings
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

import pandas as pd
from sklearn.base import is_classifier

from helpers.diagnosis import models, search
from helpers.diagnosis.examples import Examples
from helpers.diagnosis.preparation import Preparation as learn_preparation
from helpers.diagnosis.report import Report


def diagnose(
    table: pd.DataFrame,
    target: Hashable,
    *,
    model: Any = None,
    features: Sequence[Hashable] | None = None,
    groups: Hashable = None,
    time: Hashable = None,
    seed: int = 0,
) -> Report:
    """Judge a model against a baseline and boosted trees, by cross-validation and on held-out test rows.

    `model` is any scikit-learn estimator, and is left unchanged. Without one, the best polynomial is searched for.
    `groups` names a column whose equal values stay together, and `time` one that puts held-out rows after training
    rows. Both are looked for, unless they are False.
    """
    own, features = model is not None, [features] if isinstance(features, str) else features
    if not isinstance(table, pd.DataFrame) or isinstance(model, type) or (own and not hasattr(model, "get_params")):
        raise ValueError("diagnose takes a DataFrame, such as read_table(path), and a model such as Ridge().")
    classes, as_given = (is_classifier(model), models.takes_tables(model)) if own else (None, False)
    data = Examples(table, target, features, groups, time, seed, classes, as_given)
    by_label = classes and not hasattr(model, "predict_proba")
    measure = "RMSE" if data.y.dtype == float else "error rate" if by_label else "log loss"
    degrees, skipped = search.degrees(data.X)

    rivals = {"baseline": models.baseline, "boosted trees": models.boosted_trees}
    losses = {name: models.try_out(rival, data, measure)[1] for name, rival in rivals.items()}
    if own:
        learn, scores, setting = partial(models.fit_copy, model), pd.DataFrame(), tuple[Any, ...]([None] * 3)
    else:
        paths = {key: search.score(data, *key) for key in product(degrees, ("lasso", "ridge"))}
        scores = pd.concat(paths, names=["degree", "penalty"])
        setting = degree, penalty, lam = search.choose(scores)
        learn, unpenalized = (partial(search.fit_pipeline, degree, penalty, lams=lams) for lams in (lam, 0))
        losses["no penalty"] = losses["baseline"] * float("nan")  # separable classes have no finite fit
        with warnings.catch_warnings(action="ignore"), suppress(ValueError):
            losses["no penalty"] = models.try_out(unpenalized, data, measure)[1]
    fit, losses["chosen"] = models.try_out(learn, data, measure)
    report = Report(data, fit, pd.DataFrame(losses), measure, setting)
    report.scores, report.learning_curve = scores, models.curve(learn, data, measure)
    report.skipped = {} if own else skipped
    report.notes += [f"Skipped degree {d} and up: {n:,} columns are too many." for d, n in report.skipped.items()][:1]
    report.notes += table.attrs.get("notes", [])
    return report
