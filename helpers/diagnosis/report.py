"""What `diagnose` found: the numbers, the model, and the findings in plain words."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display
from pandas.api.types import is_list_like

from helpers.diagnosis import page, verdict
from helpers.diagnosis.columns import conform
from helpers.diagnosis.examples import Examples
from helpers.diagnosis.models import probabilities
from helpers.tables import read_table

FORMULA = r"^(\s*[=+@-])"  # a spreadsheet would run such text, unless an apostrophe leads it
MEANINGS = {
    "likely leak": 'The features give the answer away. Drop any that you will not know in time. Leak aside: "{}".',
    "borderline": 'The evidence lies near the line: another split could say "{}".',
    verdict.NO_SKILL: "The held-out rows do not show that it beats a guess that ignores every feature.",
    verdict.OVERFITS: "It does much better on its training rows than on others.",
    verdict.UNDERFITS: "There is signal that it misses: boosted trees do clearly better on the same rows.",
    verdict.ABOUT_RIGHT: "It beats the baseline, shows no wide gap, and is not clearly beaten by boosted trees.",
}


class Report:
    """The verdict is on `fit`, the chosen model: your own, or the polynomial of this `degree`, `penalty` and `lam`."""

    scores: Any  # `cross_validate` by degree, penalty and λ
    learning_curve: pd.DataFrame
    skipped: dict[int, int]  # degrees that were too large, with their numbers of columns

    def __init__(self, data: Examples, fit: Any, rows: pd.DataFrame, measure: str, setting: Any) -> None:
        """`rows` has each model's signed loss on each row."""
        self.data, self.left_out, self.fit, self.measure = data, data.left_out, fit, measure
        self.degree, self.penalty, self.lam = setting
        self.weights = fit.weights if self.degree else None
        losses: Any = rows.abs().groupby(level=0, sort=False).mean().T
        self.errors = self.as_error(losses)
        shown = self.errors.mask(losses < 1e-14 * losses["test"]["baseline"], 0)  # less is rounding noise
        self.table = shown.map(page.digits).replace("nan", "no fit").rename_axis(columns=measure)
        self.test_error, self.baseline_error = self.errors["test"][["chosen", "baseline"]]
        self.likely_range = tuple(map(self.as_error, verdict.likely_range(rows["chosen"].abs(), data.clusters)))
        (train, validation, _), baseline = losses.loc["chosen"], losses["validation"]["baseline"]
        self.more_data_helps = bool(validation - train > max(0.2 * validation, 0.002 * baseline))
        self.notes = [f'"{name}" alone gives the answer away: it is a likely leak.' for name in verdict.leaks(data)]
        self.verdicts = verdict.possible(rows.abs(), data.clusters, own=not self.degree)
        self.verdict = self.verdicts[0] if len(self.verdicts) == 1 else "borderline"
        if self.notes or validation < 1e-4 * baseline:
            self.verdict = "likely leak"
        self.notes += verdict.doubts(data, rows["chosen"].drop("train", level=0).droplevel(0))
        self.notes += [data.split.why, *(f"Left out: {what} ({why})." for what, why in self.left_out.items())]

    def as_error(self, loss: Any) -> Any:
        return loss**0.5 if self.measure == "RMSE" else loss

    def predict(self, table: pd.DataFrame) -> np.ndarray:
        """The value or label for each row of a new table."""
        return self.fit.predict(self._features(table))

    def probability(self, table: pd.DataFrame) -> np.ndarray:
        """Each row's probability of the second of two classes, in sorted order. More classes get a column each."""
        if self.measure != "log loss":
            raise ValueError("This model gives no probabilities: use predict.")
        chances = probabilities(self.fit, self._features(table))
        return chances[:, 1] if chances.shape[1] == 2 else chances

    def predict_file(self, source: str | Path, destination: str | Path, *, text: Any = (), **options: Any) -> None:
        """Read a file with `read_table` and these options, and write it to a new CSV file with its predictions."""
        if Path(destination).exists() or Path(destination).suffix != ".csv":
            raise ValueError(f'Cannot write "{destination}": choose a name that is not in use, and ends in .csv.')
        categories = self.data.X.select_dtypes(exclude=["number", "bool"]).columns
        table = read_table(source, text=[*categories, *(text if is_list_like(text) else [text])], **options)
        table.insert(len(table.columns), f"predicted {self.data.y.name}", self.predict(table))
        header = table.columns.str.replace(FORMULA, r"'\1", regex=True).tolist()
        table.replace(FORMULA, r"'\1", regex=True).to_csv(destination, header=header, index=False, encoding="utf-8-sig")

    def _features(self, table: pd.DataFrame) -> pd.DataFrame:
        table, X = pd.DataFrame(table).reset_index(drop=True), self.data.X
        if absent := [name for name in X if name not in table]:
            raise ValueError(f'The new table has no column "{absent[0]}", which the model uses: add it.')
        return pd.DataFrame({name: conform(table[name], X[name], self.data.day_first.get(name)) for name in X})

    def findings(self) -> list[str]:
        """The verdict, its meaning and its evidence, a paragraph each."""
        model = f"degree {self.degree}, {self.penalty}, λ = {self.lam:g}" if self.degree else "your model"
        meaning = MEANINGS[self.verdict].format('" or "'.join(self.verdicts))
        test, baseline, low, high = map(page.digits, (self.test_error, self.baseline_error, *self.likely_range))
        more_rows = "still apart, so more rows may help" if self.more_data_helps else "close, so more rows add little"
        return [
            f'Verdict for "{self.data.y.name}" ({model}): {self.verdict}',
            f"{meaning} Its training and validation errors are {more_rows}.",
            f"On {len(self.data.y_test):,} test rows its {self.measure} is {test}, against {baseline} for the "
            f"baseline. On new rows like these it is likely to lie between {low} and {high}.",
        ]

    def __repr__(self) -> str:
        return "\n\n".join([*self.findings(), self.table.to_string(), *self.notes])

    def _ipython_display_(self) -> None:
        for data, metadata in page.outputs(self):
            display(data, metadata=metadata, raw=True)
