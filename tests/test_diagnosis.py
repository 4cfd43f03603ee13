"""Verdicts on tables whose truth is known, and the traps of real tables."""

import html
import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from helpers import cross_validate, diagnose, read_table, ridge, rmse, split
from helpers.datasets import load
from helpers.diagnosis import learn_preparation, page, search, verdict
from helpers.diagnosis.examples import Examples

pytestmark = pytest.mark.filterwarnings("error")

NO_SKILL = "no better than the baseline"


def sample(m=80, n=2, truth=lambda X: 3 * X[:, 0], noise=0.3, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (m, n))
    return pd.DataFrame(X).add_prefix("x").assign(y=truth(X) + noise * rng.normal(size=m))


def examples(table, features=None, groups=None, time=None):
    return Examples(table, "y", features, groups, time, 0, None, False)


def patients(noise=0.3):
    fixed = sample(40, 5, lambda X: 0, noise=1).assign(patient_id=range(40))
    table = fixed.loc[fixed.index.repeat(10)]
    return table.assign(y=table["y"] + noise * np.random.default_rng(0).normal(size=400))


@pytest.fixture(autouse=True)
def low_degrees(monkeypatch):
    """Quicker, and enough for these tables."""
    monkeypatch.setattr(search, "DEGREES", range(1, 3))


@pytest.fixture(scope="module")
def report():
    table = sample(120, truth=lambda X: 3 * X[:, 0] ** 2).assign(kind=["<i>", "b", "=1+1"] * 40, **{"<u>": 1})
    table["y"] += 2 * (table["kind"] == "=1+1")
    return diagnose(table.rename(columns={"x0": "$x_1$", "y": "<b>"}), "<b>")


@pytest.mark.parametrize(
    ("expected", "table"),
    [
        ("about right", {"m": 200, "n": 1}),
        ("underfits", {"m": 600, "n": 12, "truth": lambda X: X[:, 0] + 3 * np.sin(9 * X[:, 1])}),
        ("underfits", {"m": 300, "n": 25, "truth": lambda X: 3 * X[:, 1] ** 2}),  # too wide for degree 2
        ("overfits", {"m": 120, "n": 70, "truth": lambda X: X.sum(axis=1), "noise": 1}),
    ],
)
def test_verdicts(expected, table):
    assert diagnose(sample(**table), "y").verdict == expected


@pytest.mark.parametrize("two_classes", [False, True])
def test_pure_noise_shows_no_skill(two_classes):
    tables = [sample(50, 3, lambda X: 0, seed=seed) for seed in range(2)]
    tables = [table.assign(y=table["y"] > 0) if two_classes else table for table in tables]
    assert all(NO_SKILL in diagnose(table, "y").verdicts for table in tables)  # by chance, a few are borderline


def test_a_verdict_that_could_flip_is_borderline():
    table = sample(100, 1, lambda X: 0.28 * X[:, 0])
    reports = [diagnose(table, "y", model=Ridge(), seed=seed) for seed in range(4)]
    assert "borderline" in {report.verdict for report in reports}
    assert len({report.verdict for report in reports} - {"borderline"}) <= 1
    assert any(f'could say "about right" or "{NO_SKILL}"' in repr(report) for report in reports)


def test_a_large_lead_on_few_rows_is_not_called_no_skill():
    parts = pd.MultiIndex.from_arrays([["train"] + ["validation"] * 15 + ["test"] * 5, range(21)])
    losses = pd.DataFrame({"baseline": [1.0] * 20 + [100], "boosted trees": 9.0, "chosen": 0.5}, parts)
    assert verdict.possible(losses, pd.Series(range(21)), own=False) == ["about right", NO_SKILL]


def test_the_range_covers_the_true_error_of_small_skewed_samples():
    rng, covered = np.random.default_rng(0), []
    rows = pd.MultiIndex.from_arrays([["train"] + ["validation"] * 90 + ["test"] * 30, range(121)])
    for _ in range(100):
        low, high = verdict.likely_range(pd.Series(rng.lognormal(0, 1.5, 121), rows), pd.Series(range(121)))
        covered.append(low < np.exp(1.5**2 / 2) < high)
    assert 0.9 <= np.mean(covered) < 1


def test_finds_the_truth(report):
    assert (report.degree, report.verdict) == (2, "about right")
    assert report.test_error == pytest.approx(0.3, rel=0.25)
    assert set(report.weights.drop("intercept").abs().nlargest(2).index) == {"$x_1$^2", "kind = =1+1"}
    assert report.likely_range[0] < report.test_error < report.likely_range[1]
    assert report.errors.index.tolist() == ["baseline", "boosted trees", "no penalty", "chosen"]


def test_the_same_steps_by_hand_reach_the_same_numbers(report):
    X, y, X_test, y_test = report.data.X, report.data.y, report.data.X_test, report.data.y_test
    assert report.baseline_error == pytest.approx(rmse(y_test, y.mean()))
    by_hand = cross_validate(lambda *a: search.fit_pipeline(2, report.penalty, *a), X, y, report.lam, folds=5)
    assert report.errors["validation"]["chosen"] == pytest.approx(by_hand["error"].item() ** 0.5)
    prepare = learn_preparation(X, 2)
    free = ridge(prepare(X), y, 0).predict(prepare(X_test))
    assert report.errors["test"]["no penalty"] == pytest.approx(rmse(y_test, free))


@pytest.mark.parametrize(("std_error", "degree"), [(0.15, 1), (0.05, 2)])
def test_the_lowest_degree_within_one_standard_error_wins(std_error, degree):
    index = pd.MultiIndex.from_product([[1, 2], ["ridge"], [0.1, 1, 3, 10]], names=["degree", "penalty", "λ"])
    scores = pd.DataFrame({"error": [2, 1.1, 1.3, 2, 2, 1, 1.2, 2], "std_error": std_error}, index)
    assert search.choose(scores) == (degree, "ridge", 1)


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_the_grid_grows_until_its_edge_gains_nothing(penalty):
    table = sample(noise=0.001).assign(x1=lambda table: table["x0"] + 0.01 * table["x1"])
    table["y"] += 300 * (table["x1"] - table["x0"])  # large weights that nearly cancel
    errors = search.score(examples(table), 1, penalty)["error"]
    assert errors.iloc[1:-1].min() == pytest.approx(0.001**2, rel=0.5) and errors.index[0] < 1e-4


def test_test_rows_do_not_touch_the_model():
    table = sample()
    table.loc[::7, "x1"] = np.nan
    changed, before = table.copy(), table.copy()
    changed.iloc[split(len(table))[1]] *= 50
    first, second = diagnose(table, "y"), diagnose(changed, "y")
    assert_frame_equal(first.scores, second.scores)
    assert first.weights.equals(second.weights) and first.test_error != second.test_error
    assert_frame_equal(table, before)


def test_preparation_is_learned_from_its_training_rows():
    prepare = learn_preparation(pd.DataFrame({"x": [1, 3, 1, 3], "c": ["a", "a", "b", "b"], "flat": 0.1}), 1)
    rows = prepare(pd.DataFrame({"x": [5, np.nan], "c": ["b", "new"], "flat": 7}))
    assert rows.to_dict("list") == {"x": [3, 0], "flat": [0, 0], "c = b": [1, 0]}


def test_an_outlier_is_not_raised_to_a_power():
    train = sample()[["x0"]]
    prepare = learn_preparation(train, 5)
    far = prepare(pd.DataFrame({"x0": [1000.0]})).iloc[0]
    assert far["x0"] > 1000 and far["x0^5"] < 4 * prepare(train)["x0^5"].max()


def test_units_and_offsets_do_not_matter():
    table, unit = sample(), 1e9
    scaled = diagnose(table.assign(x0=table["x0"] + 2000, x1=table["x1"] / unit, y=table["y"] * unit), "y")
    assert scaled.test_error / unit == pytest.approx(diagnose(table, "y").test_error)


# Splits


def test_repeated_ids_stay_together():
    report = diagnose(patients(), "y")
    assert report.verdict == NO_SKILL and '"patient_id" repeats' in repr(report) and "groups=" in repr(report)
    ids = report.data.X.index // 10
    assert not set(ids) & set(report.data.X_test.index // 10)
    assert not any(set(ids[a]) & set(ids[b]) for a, b in report.data.folds)


def test_groups_by_hand_and_without_a_column():
    table = patients().rename(columns={"patient_id": "bed"})
    assert examples(table, groups="bed").split.groups == "bed"
    for name in "Person", "patient_number", "userid", "Subject No":
        assert examples(patients().rename(columns={"patient_id": name})).split.groups == name
    unnamed = table.assign(bed=table["bed"].astype(str))
    assert 'Pass groups="bed"' in " ".join(verdict.doubts(examples(unnamed), table["x0"]))
    assert examples(patients(), groups=False).split.columns == []
    assert "Neighbouring rows have alike errors" in repr(diagnose(table.drop(columns="bed"), "y", model=Ridge()))
    for independent in (sample(400), sample(400, noise=3).sort_values("y")):
        assert "Neighbouring" not in repr(diagnose(independent, "y", model=Ridge()))


@pytest.mark.parametrize(
    "form", [None, "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%d-%b-%y", "%B %d, %Y", "%Y%m%d"]
)
def test_dates_put_validation_and_test_after_training(form):
    dates = pd.Series(pd.date_range("2020-01-01", periods=100).repeat(2))
    table = sample(200).assign(date=dates.dt.strftime(form) if form else dates).sample(frac=1, random_state=0)
    data, order = examples(table), dates[table.index].to_numpy()
    train = order[data.X.index]
    assert train.max() < order[data.X_test.index].min() and len(data.y_test) == 50
    assert len(data.folds) == 5 and all(train[a].max() < train[b].min() for a, b in data.folds)


def test_prices_are_scored_on_the_future():
    walk = np.random.default_rng(0).normal(size=400).cumsum()
    table = pd.DataFrame({"date": pd.date_range("2020-01-01", periods=400), "y": walk})
    model = KNeighborsRegressor()
    honest, shuffled = diagnose(table, "y", model=model), diagnose(table, "y", model=model, time=False)
    assert honest.test_error > 3 * shuffled.test_error and '"date" orders the rows' in repr(honest)


def test_a_new_date_is_read_as_the_training_dates_were():
    table = sample(100).assign(date=pd.date_range("2020-01-01", periods=100).strftime("%d/%m/%Y"))
    report = diagnose(table.assign(y=table["y"] + np.arange(100)), "y", model=LinearRegression())
    new = pd.DataFrame({"x0": 0, "x1": 0, "date": ["01/02/2020", "2020-02-01"]})
    assert report.predict(new) == pytest.approx([31, 31], abs=0.3)
    assert report.predict(report.data.X_test) == pytest.approx(report.predict(table[75:]))


def test_an_index_can_decide_the_split_and_a_sparse_column_cannot():
    assert examples(patients().set_index("patient_id")).split.groups == "patient_id"
    dated = examples(sample().set_index(pd.date_range("2020-01-01", periods=80)))
    assert list(dated.X) == ["x0", "x1"] and dated.X.index.max() < dated.X_test.index.min()
    assert examples(sample().assign(friend_id=[*range(10)] * 2 + [None] * 60)).split.columns == []


def test_groups_and_time_together():
    table = sample(800).assign(shop_id=np.arange(800) % 20, year=np.arange(800) // 20)
    data = examples(table, time="year")
    train, test = table.loc[data.X.index], table.loc[data.X_test.index]
    assert train["year"].max() < test["year"].min() and not set(train["shop_id"]) & set(test["shop_id"])


# Columns


def test_says_what_it_left_out():
    table = sample(100).assign(
        customerId=np.arange(100) * 37,
        flat=0.1,
        blank=None,
        remark=[f"said {i}" for i in range(100)],
        flag=[True, False, None, True] * 25,
    )
    table.loc[:2, "y"] = np.nan
    data = examples(table)
    reasons = {"3 rows": "no value", "customerId": "ID", "flat": "constant", "blank": "empty", "remark": "free text"}
    assert data.left_out.keys() == reasons.keys()
    assert all(reason in data.left_out[name] for name, reason in reasons.items())
    assert list(data.X) == ["x0", "x1", "flag"] and len(data.y) + len(data.y_test) == 97
    assert list(examples(table, ["customerId", "y"]).X) == ["customerId"]


@pytest.mark.parametrize("name", ["day", "dose", "lines_of_code", "x"])
def test_a_feature_that_counts_upward_is_used(name):
    assert name in examples(sample(200).assign(**{name: range(1, 201)}, y=np.exp(np.arange(200) / 30))).X


def test_copied_rows_do_not_pass_for_skill():
    table = sample(40, 30, lambda X: 0)
    assert diagnose(pd.concat([table] * 4).assign(id=range(160)), "y").verdict == NO_SKILL
    assert examples(sample(200).round()).left_out == {}  # these repeat by chance


@pytest.mark.parametrize(
    "leak",
    [
        lambda table: table.assign(y=table["x1"] > 0),
        lambda table: table.assign(y=table["y"] > 0, x1=np.where(table["y"] > 0, "a", "b")),
        lambda table: table.assign(y=table["y"] > 0, x1=table["x1"].where(table["y"] > 0)),
        lambda table: table.assign(x1=np.exp(table["y"])),
    ],
)
def test_a_leak_is_named(leak):
    report = diagnose(leak(sample(100, noise=1)), "y")
    assert report.verdict == "likely leak" and report.notes[0].startswith('"x1" alone gives the answer away')


def test_a_leak_of_several_columns():
    table = sample(truth=lambda X: X.sum(axis=1), noise=0)
    report = diagnose(table, "y", features=["x0", "x1"])
    assert (report.verdict, report.verdicts) == ("likely leak", ["about right"])


def test_every_level_counts_or_is_said_not_to():
    rng = np.random.default_rng(0)
    shop, table = rng.integers(100, size=1500), sample(1500, 1, noise=1)
    table = table.assign(shop=shop.astype(str), y=table["y"] + 3 * rng.normal(size=100)[shop])
    report = diagnose(table, "y")
    assert report.test_error == pytest.approx(1.06, abs=0.08) and len(report.weights) == 101
    many = table.assign(shop=(np.arange(1500) % 300).astype(str))
    assert '"shop" has 300 levels' in " ".join(verdict.doubts(examples(many), table["x0"]))


@pytest.mark.parametrize("labels", [("no", "yes"), (False, True), (2, 4)])
def test_two_classes(labels):
    table = sample(noise=0, truth=lambda X: X.sum(axis=1))
    report = diagnose(table.assign(y=np.array(labels)[(table["y"] > 0).astype(int)]), "y")
    assert report.errors.loc["no penalty"].isna().all() and "no fit" in repr(report)
    assert report.baseline_error == pytest.approx(np.log(2), abs=0.05) and report.test_error < 0.3
    new = pd.DataFrame({"x0": [-1, 1], "x1": 0})
    assert report.predict(new).tolist() == list(labels)
    assert report.probability(new).round().tolist() == [0, 1]


def test_labels_that_differ_in_capitals_are_one_class():
    assert examples(sample().assign(y=["Yes", "yes", "No", "no "] * 20)).y.value_counts().to_dict() == {
        "No": 30,
        "Yes": 30,
    }


def test_columns_that_are_constant_or_empty_in_some_folds():
    table = sample().assign(once=[1] + [0] * 79, thrice=[1, 2] + [np.nan] * 78, twice=["a", "a"] + [None] * 78)
    assert diagnose(table, "y").test_error == pytest.approx(diagnose(sample(), "y").test_error, rel=0.1)


def test_the_smallest_tables_work():
    assert diagnose(sample(20, 1, noise=0.01), "y").test_error < 0.05
    rare = sample(200).assign(y=lambda table: table["y"].rank() <= 8)
    assert (diagnose(rare, "y").data.y_test == True).sum() == 2  # noqa: E712


@pytest.mark.parametrize("dtype", ["category", "string"])
def test_pandas_types(dtype):
    table = load("penguins").convert_dtypes().astype({"sex": dtype, "island": dtype})
    report = diagnose(table, "sex", features=["island", "body_mass_g", "bill_depth_mm"])
    assert (report.predict(table) == table["sex"].astype("string")).mean() > 0.85


def test_a_skipped_degree_is_said():
    assert "Skipped degree 2 and up: 860 columns" in repr(diagnose(sample(60, 40), "y"))


# Your model


@pytest.mark.parametrize(
    ("expected", "model"),
    [
        ("underfits", LinearRegression()),
        ("overfits", DecisionTreeRegressor()),
        ("about right", KNeighborsRegressor(25)),
    ],
)
def test_your_model_is_judged_and_left_unchanged(expected, model):
    before = pickle.dumps(model)
    report = diagnose(sample(600, 1, truth=lambda X: 4 * X[:, 0] ** 2, noise=0.6), "y", model=model)
    assert report.verdict == expected and pickle.dumps(model) == before
    assert report.errors.index.tolist() == ["baseline", "boosted trees", "chosen"] and len(report.learning_curve) == 4


def test_a_pipeline_gets_the_columns_as_they_are():
    cars = load("auto_mpg").drop(columns="name").astype({"origin": "category"})
    columns = make_column_transformer(
        (OneHotEncoder(), make_column_selector(dtype_include="category")), (StandardScaler(), [3, 5])
    )
    model = make_pipeline(columns, Ridge())
    report = diagnose(cars, "mpg", model=model)
    X, y = cars.drop(columns="mpg").loc[report.data.X.index], report.data.y
    theirs = rmse(y, cross_val_predict(model, X, y, cv=report.data.folds))
    assert report.errors["validation"]["chosen"] == pytest.approx(theirs)
    assert report.predict(cars.astype({"origin": str})) == pytest.approx(model.fit(X, y).predict(cars[X.columns]))


@pytest.mark.parametrize(
    ("model", "measure"), [(LogisticRegression(solver="newton-cg"), "log loss"), (RidgeClassifier(), "error rate")]
)
def test_three_classes_with_gaps_and_categories(model, measure):
    penguins = load("penguins")
    report = diagnose(penguins, "species", model=make_pipeline(StandardScaler(), model))
    assert (report.measure, report.verdict) == (measure, "about right")
    assert (report.predict(penguins) == penguins["species"]).mean() > 0.98


# Using the answer


@pytest.mark.parametrize(
    ("levels", "new"),
    [
        (["1", "2", "3", "4+"], [1, 3]),
        ([1, 2, 3, "4+"], ["1.0", "3"]),
        (["01", "02", "03", "X"], [1, 3]),
        (["Basic", "b", "Gold", "d"], ["basic", " GOLD"]),
        (["7", "07", "007", "X"], ["7", "007"]),
    ],
)
def test_a_prediction_depends_on_its_own_row_alone(levels, new):
    table = pd.DataFrame({"kind": levels * 10, "y": [100, 200, 300, 400] * 10})
    report = diagnose(table, "y", model=LinearRegression())
    for others in ([], [None], [levels[3]]):
        assert report.predict(pd.DataFrame({"kind": new + others}))[:2] == pytest.approx([100, 300])


def test_text_that_spells_numbers_stays_categories():
    assert "origin = 3" in diagnose(load("auto_mpg")[["mpg", "origin"]].astype({"origin": str}), "mpg").weights


def test_predicts_on_a_new_table(report):
    new = pd.DataFrame({"kind": ["=1+1", "unseen"], "extra": 0, "x1": [None, None], "$x_1$": ["0.5", 0]})
    with pytest.warns(UserWarning, match='1 of the rows have a "kind" that training never saw, such as "unseen"'):
        assert report.predict(new) == pytest.approx([2.75, 2 / 3], abs=0.2)
    with pytest.raises(ValueError, match='no column "x1"'):
        report.predict(new.drop(columns="x1"))
    with pytest.raises(ValueError, match='"x1" held numbers.*1,5'):
        report.predict(new.assign(x1="1,5"))


def test_from_one_file_to_predictions_on_another(tmp_path):
    old, new, out = (tmp_path / name for name in ("old.csv", "new.csv", "out.csv"))
    old.write_text("zone,y\n" + "01,10\n5%,20\nunknown,30\nX,40\n" * 10)
    new.write_text("zone;=note\n5%;=1+1\nunknown;@a\n")
    report = diagnose(read_table(old), "y", model=LinearRegression())
    report.predict_file(new, out)
    written = pd.read_csv(out).round(6).to_dict("list")
    assert written == {"zone": ["5%", "unknown"], "'=note": ["'=1+1", "'@a"], "predicted y": [20, 30]}
    with pytest.raises(ValueError, match="not in use"):
        report.predict_file(new, new)


@pytest.mark.parametrize("text", ["version", ["version"], {"version", "zone"}])
def test_codes_that_are_read_as_text_reach_the_predictions_as_typed(tmp_path, text):
    old, new, out = (tmp_path / name for name in ("old.csv", "new.csv", "out.csv"))
    old.write_text("zone,y\n" + "1.1,10\n1.10,20\nX,30\n" * 10)
    new.write_text("zone,version\n1.10,2.20\n1.1,2.2\n")
    diagnose(read_table(old), "y", model=LinearRegression()).predict_file(new, out, text=text)
    written = pd.read_csv(out, dtype={"zone": str, "version": str}).round(6).to_dict("list")
    assert written == {"zone": ["1.10", "1.1"], "version": ["2.20", "2.2"], "predicted y": [20, 10]}


def test_a_report_can_be_pickled(report):
    for original in (report, diagnose(sample(), "y", model=Ridge())):
        copy = pickle.loads(pickle.dumps(original))
        assert repr(copy) == repr(original)
        assert (copy.predict(original.data.X) == original.predict(original.data.X)).all()


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (sample().rename(columns={"y": "Y"}), {}, "one column \"y\": it has .'x0', 'x1', 'Y'"),
        (sample(), {"groups": "ward"}, 'one column "ward"'),
        (sample(19), {}, "at least 20 rows"),
        (pd.concat([sample(10)] * 2), {}, "at least 20 rows"),
        (sample().assign(y=list("abcd") * 20), {}, "4 values.*pass a classifier"),
        (sample().assign(y=1), {}, "must vary"),
        (sample().assign(y=["a"] * 77 + ["b"] * 3), {}, 'class "b" has only 3 rows'),
        (sample().assign(x0=1, x1=2), {}, "No column can predict"),
        (sample()[["y"]], {}, "No column can predict"),
        (sample().set_axis(["x", "x", "y"], axis=1), {}, 'one column "x"'),
        (sample(20, 2001), {}, "limit of 2,000 columns"),
        (sample().assign(t=["01/02/2020", "02/01/2020"] * 40), {}, "the day or the month"),
        (sample().assign(t=["a", "b"] * 40), {"time": "t"}, "no order in time"),
        (sample().assign(g=[1, 2] * 40), {"groups": "g"}, "Too few rows"),
        (sample(), {"model": Ridge}, "a model such as Ridge"),
        ("table.csv", {}, "takes a DataFrame"),
    ],
)
def test_bad_input(table, options, message):
    with pytest.raises(ValueError, match=message):
        diagnose(table, "y", **options)


def test_digits():
    numbers = (0.9996, 1234, -0.012345, 2e-7)
    assert [page.digits(number) for number in numbers] == ["1.00", "1,230", "-0.0123", "2.00e-07"]


def test_the_report_shows_names_as_typed(report):
    words, picture = (data for data, _ in page.outputs(report))
    text = words["text/html"]
    assert html.escape('"<b>"') in text and html.escape("<u>") in text and "<u>" not in text and "image/png" in picture
