"""Lesson 14: a form for a table of your own, and sliders on its report."""

import ast
from functools import cache, partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from helpers import cross_validate, diagnose, plots, read_table
from helpers.datasets import SEED, course_folder
from helpers.diagnosis import Report, page, search
from helpers.explorers.mechanism import Control, Explorer
from helpers.saving import WIDGET_VIEW

MEMORY = Path(".own_data.txt")  # the last choices, beside the notebook
CARS = ["", 'text=["origin"]', "mpg", []]  # file, options, target and features
SPLIT_OPTIONS = ("groups", "time", "seed")  # these go to `diagnose`, and the others to `read_table`


def explore_report(report: Report) -> Explorer:
    """Degree and λ on the training rows of a polynomial's report. It never shows a test error."""
    if not (report and report.degree):
        raise ValueError("There is no polynomial to explore: press Diagnose, or call diagnose without a model.")
    X, y, lams = report.data.X, report.data.y, report.scores.loc[report.degree, report.penalty].index.tolist()
    actual = (y if y.dtype == float else y.cat.codes).sample(min(300, len(y)), random_state=0)
    figure, (points, curves) = plots.panels(2)
    plots.dress(points, xlabel="predicted", ylabel="actual", xlim=plots.span(actual), ylim=plots.span(actual))
    points.axline((actual.min(), actual.min()), slope=1, **plots.style.ROLES["guide"])
    plots.dress(curves, xlabel="λ", xscale="log", xlim=(lams[0] / 2, lams[-1] * 2), **page.error_axis(report))

    @cache
    def path(degree: int) -> tuple[Any, Any, Any]:
        solver = partial(search.fit_pipeline, degree, report.penalty)
        fits, scores = solver(X, y, lams), cross_validate(solver, X, y, lams, folds=report.data.folds)
        return (fits.predict if y.dtype == float else fits.probability)(X.loc[actual.index]), fits.error(X, y), scores

    def draw(degree: int, lam: float) -> str:
        (predicted, train, scores), i = path(degree), lams.index(lam)
        plots.draw(points, "train", predicted[i], actual, markersize=4.5)
        page.validation_curve(curves, report, scores, chosen=lam)
        plots.draw(curves, "train", lams, report.as_error(train), linestyle="-", markersize=4.5)
        seen, unseen = (page.digits(report.as_error(loss)) for loss in (train[i], scores["error"][lam]))
        return f"Degree {degree}, λ = {lam:g}. Training {report.measure} {seen}, cross-validation {unseen}."

    alt = "Targets against predictions for the training rows, beside training and cross-validation error against λ."
    degrees = Control("degree", report.scores.index.unique("degree").tolist(), report.degree)
    return Explorer(figure, draw, alt, degree=degrees, lam=Control("λ", lams, report.lam))


class own_data:
    """A form that remembers a file and a target. Its `report` is `diagnose(table, **settings)`."""

    def __init__(self, path: str | Path | None = None, seed: int = SEED, **options: Any) -> None:
        last = ast.literal_eval(MEMORY.read_text()) if MEMORY.exists() else CARS
        given: Any = [str(path or ""), ", ".join(f"{name}={value!r}" for name, value in options.items()), None, []]
        file, typed, target, features = given if path or options else last
        self.seed, self.slots, self.status = seed, list[Any](), widgets.HTML()
        self.path = widgets.Text(file, description="file", placeholder="the cars", continuous_update=False)
        self.options = widgets.Text(typed, description="options", placeholder='sheet="Data"', continuous_update=False)
        self.target = widgets.Dropdown(description="target", options=[target])
        self.features = widgets.SelectMultiple(description="features", options=features, value=features)
        self.newest, self.run = widgets.Button(description="Newest upload"), widgets.Button(description="Diagnose")
        self._attempt(self._diagnose if target else self._read)
        self.path.observe(lambda _: setattr(self.options, "value", "" if self.path.value else CARS[1]), "value")
        for box in (self.path, self.options):
            box.on_msg(lambda *_: self._attempt(self._read))  # Enter, though the text may be the same
            box.observe(lambda _: self._attempt(self._read), "value")
        for choice in (self.target, self.features):
            choice.observe(lambda _: self._show(None), "value")
        self.newest.on_click(lambda _: self._attempt(self._take_newest))
        self.run.on_click(lambda _: self._attempt(self._diagnose))

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments of `diagnose`, as the form stands now."""
        return self._split | {"target": self.target.value, "features": self.features.value or None}

    def _attempt(self, action: Any) -> None:
        self._show(None)
        try:
            action()
        except (Exception, KeyboardInterrupt) as error:  # Jupyter hides a callback's exception
            self._say(f"Stopped. {error}")
        self.run.description = "Diagnose"

    def _take_newest(self) -> None:
        """An upload widget would break Jupyter's connection past 10 MiB. The file browser takes any size."""
        files = [file for file in Path().glob("[!.]*") if file.is_file() and file.suffix not in (".ipynb", ".py")]
        self.path.value = str(max(files, key=lambda file: file.stat().st_mtime, default="your upload"))
        self._read()

    def _read(self) -> None:
        self.table: Any = None  # if this file cannot be read, the last one must not stand in for it
        call: Any = ast.parse(f"options({self.options.value})", mode="eval").body
        options = {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
        self._split = {"seed": self.seed} | {key: options.pop(key) for key in SPLIT_OPTIONS if key in options}
        path = Path(self.path.value.strip(" \"'") or course_folder("data") / "auto_mpg.csv")  # often pasted in quotes
        self.table, target, features = read_table(path, **options), self.target.value, self.features.value
        self.target.options = self.features.options = list(self.table)
        self.target.value = target if target in self.table else self.table.columns[-1 if self.path.value else 0]
        self.features.value = [name for name in features if name in self.table]
        self._say(" ".join([f"{path.name} has {len(self.table):,} rows.", *self.table.attrs["notes"]]))

    def _diagnose(self) -> None:
        self._read()
        if self.slots:  # the form is on show, so these are the learner's own choices
            MEMORY.write_text(ascii([box.value for box in (self.path, self.options, self.target, self.features)]))
        self.run.description = "Working…"
        self._show(diagnose(self.table, **self.settings))

    def _say(self, text: str) -> None:
        self.status.value = page.as_typed(f'<p style="line-height: 1.5">{escape(text)}</p>')

    def _show(self, report: Any) -> None:
        """The report goes into ordinary outputs, since a notebook does not save a widget's."""
        self.report, self.outputs = report, page.outputs(report) if report else [({"text/plain": ""}, {})] * 2
        for slot, (data, metadata) in zip(self.slots, self.outputs, strict=False):
            slot.update(data, metadata=metadata, raw=True)

    def _ipython_display_(self) -> None:
        rows = [self.path, self.newest], [self.options], [self.target], [self.features], [self.run], [self.status]
        view = widgets.VBox([widgets.HBox(row) for row in rows]).get_view_spec()
        display({WIDGET_VIEW: view, "text/plain": "Run this cell for the form."}, metadata={"explorer": True}, raw=True)
        self.slots = [display(data, metadata=metadata, raw=True, display_id=True) for data, metadata in self.outputs]
