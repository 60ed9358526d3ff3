"""NO_ANSWER among the predicted labels."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics as sk

import cutline as cl
from cutline import NO_ANSWER
from cutline.api.subjects import unwrap_subject
from cutline.page.options import Options
from cutline.render.builder import page
from cutline.render.static_html import static_html

ACTUAL, PREDICTED = list("aabb"), ["a", "a", "b", NO_ANSWER]
CLASSES = ["x/a", "x/b", "y/c"]


@pytest.fixture(scope="module")
def data():
    random, size = np.random.default_rng(0), 120
    actual = random.choice(CLASSES, size)
    guess = np.where(random.random(size) < 0.7, actual, random.choice(CLASSES, size))
    columns = {"actual": actual, "guess": guess, "silent": random.random(size) < 0.2}
    columns |= {"sure": random.integers(1, 20, size) / 20, "weight": random.uniform(0.5, 2, size)}
    rows = pd.DataFrame(columns | {"amount": random.integers(1, 99, size), "region": random.choice(["n", "s"], size)})
    rows.loc[:2, ["region", "silent"]] = "silent", True
    rows.loc[3:6, ["region", "silent"]] = "answered", False
    return rows.assign(predicted=[NO_ANSWER if row.silent else row.guess for row in rows.itertuples()])


def test_no_answer_is_a_column_and_not_a_class():
    ev = cl.evaluate(ACTUAL, predicted=PREDICTED)
    assert (ev.task, ev.labels, ev.threshold) == ("multiclass", ["a", "b"], None)
    assert ev.matrix().counts.to_dict("list") == {"a": [2, 0], "b": [0, 1], NO_ANSWER: [0, 1]}
    expected = {"f1_macro": 5 / 6, "accuracy": 0.75, "coverage": 0.75, "answer_precision": 1, "answer_recall": 0.75}
    assert ev.metrics()[list(expected)].to_dict() == pytest.approx(expected)
    assert ev.per_class().loc["b", ["tp", "fp", "fn", "tn"]].tolist() == [1, 0, 1, 2]
    assert ev.one_vs_rest("b").matrix().counts.to_numpy().tolist() == [[1, 1], [0, 2]]


def test_with_a_positive_class_it_is_binary_and_has_no_threshold():
    ev = cl.evaluate(ACTUAL, predicted=PREDICTED, positive="b")
    assert (ev.task, ev.threshold) == ("binary", None)
    assert ev.matrix().counts.to_dict("list") == {"b": [1, 0], "a": [0, 2], NO_ANSWER: [1, 0]}
    assert ev.metrics()[["precision", "recall", "npv", "coverage"]].tolist() == [1, 0.5, 1, 0.75]
    assert ev.one_vs_rest("a").matrix().counts.to_numpy().tolist() == [[2, 0, 0], [0, 1, 1]]
    assert ev.at_prevalence(0.1).metrics()["coverage"] == pytest.approx(0.9 + 0.1 / 2)
    with pytest.raises(cl.InputError, match="predicted labels have no threshold"):
        ev.at(0.5)


@pytest.mark.parametrize("positive", [None, "a", "b"])
def test_no_answer_is_listed_but_is_no_mistake(positive):
    ev = cl.evaluate(list("aabbb"), predicted=["b", "a", "b", NO_ANSWER, "b"], positive=positive)
    assert ev.rows(predicted=NO_ANSWER).to_dict("index") == {3: {"actual": "b", "predicted": NO_ANSWER}}
    assert ev.mistakes().index.tolist() == [0]
    assert ev.confusions().to_numpy().tolist() == [["a", "b", 1]]
    wilson = binomtest(4, 5).proportion_ci(method="wilson")
    assert ev.intervals().loc["coverage", ["low", "high"]].tolist() == pytest.approx(list(wilson))
    assert ev.baseline()[["accuracy", "coverage"]].tolist() == [0.6, 1]
    assert ev.at(goal=cl.Goal(costs={("b", NO_ANSWER): 2, ("a", "b"): 5})).metrics()["cost"] == 7
    assert not ev.check(cl.Goal({"coverage": 0.9}))
    text = static_html(unwrap_subject(ev), Options(), charts=True)
    assert "no answer</th>" in text
    assert "The model answers 80.0% of the rows, and 75.0% of its answers are right" in text


@pytest.mark.parametrize("weight", [None, "weight"])
def test_binary_labels_are_counted_as_the_review_zone_that_gives_them(data, weight):
    flagged = data["guess"] == "x/a"
    rows = data.assign(y=data["actual"] == "x/a", score=np.where(data["silent"], 0.5, flagged))
    rows["given"] = flagged.astype(object).mask(data["silent"], NO_ANSWER)
    goal = cl.Goal(costs={"fp": 3, "fn": "amount", (True, NO_ANSWER): "amount", (False, NO_ANSWER): 1})
    common = {"data": rows, "weight": weight, "group": "region", "fold": "region", "goal": goal}
    given = cl.evaluate("y", predicted="given", **common)
    zone = cl.evaluate("y", "score", threshold=(0.4, 0.6), **common)
    for ours, theirs in [(given, zone), (given.at_prevalence(0.05), zone.at_prevalence(0.05))]:
        names = ours.metrics().index
        assert "coverage" in names
        pd.testing.assert_frame_equal(ours.intervals(), theirs.intervals().loc[names])
        pd.testing.assert_series_equal(ours.baseline(), theirs.baseline()[names])
        pd.testing.assert_frame_equal(groups := ours.by_group(), theirs.by_group()[groups.columns])
        # Scores add two AUC columns to the page's table of folds, and the `_worse` test corrects for their number.
        folds = ours.by_fold().filter(regex="(?<!_worse)$")
        pd.testing.assert_frame_equal(folds, theirs.by_fold()[folds.columns])


@pytest.mark.parametrize("weight", [None, "weight"])
def test_no_threshold_on_a_confidence_gives_such_a_row_an_answer(data, weight):
    goal = cl.Goal(costs={("x/a", NO_ANSWER): "amount", ("x/b", "y/c"): 4})
    ev = cl.evaluate("actual", "sure", predicted="predicted", data=data, weight=weight, hierarchy="/", goal=goal)
    weights = data[weight] if weight else np.ones(len(data))
    for line in ev.curve().iloc[::4].to_dict("records"):
        answers = data["guess"].mask(data["silent"] | (data["sure"] < line["threshold"]), "none")
        both = {"y_true": data["actual"], "y_pred": answers, "sample_weight": weights}
        priced = (data["actual"] == "x/a") * (answers == "none") * data["amount"]
        expected = {
            "coverage": np.average(answers != "none", weights=weights),
            "f1_macro": sk.f1_score(**both, labels=CLASSES, average="macro"),
            "mcc": sk.matthews_corrcoef(**both),
            "kappa": sk.cohen_kappa_score(data["actual"], answers, sample_weight=weights),
            "cost": weights @ (priced + 4 * (data["actual"] == "x/b") * (answers == "y/c")),
        }
        values = ev.metrics(line["threshold"])
        assert values[list(expected)].to_dict() == pytest.approx(expected)
        assert {name: line[name] for name in values.index} == pytest.approx(values.to_dict(), nan_ok=True)
        assert set(ev.rows(predicted=NO_ANSWER, threshold=line["threshold"]).index) == set(
            data.index[answers == "none"]
        )


def test_calibration_is_that_of_the_answered_rows(data):
    answered = data[~data["silent"]]
    found = cl.evaluate("actual", "sure", predicted="predicted", data=data).calibration()
    assert found.brier == pytest.approx(sk.brier_score_loss(answered["actual"] == answered["guess"], answered["sure"]))
    assert found.bins["count"].sum() == len(answered)


def test_a_coarser_level_keeps_no_answer():
    ev = cl.evaluate(["x/a", "x/b", "y/c"], predicted=["x/b", NO_ANSWER, "y/c"], hierarchy="/")
    assert ev.at_level(1).matrix().counts.to_dict("list") == {"x": [1, 0], "y": [0, 1], NO_ANSWER: [1, 0]}
    assert ev.metrics()[["hierarchical_precision", "hierarchical_recall"]].tolist() == [3 / 4, 3 / 6]


def test_every_group_has_a_coverage(data):
    groups = cl.evaluate("actual", "sure", predicted="predicted", data=data, group="region").by_group(0.5)
    answered = ~data["silent"] & (data["sure"] >= 0.5)
    assert groups["coverage"].to_dict() == pytest.approx(answered.groupby(data["region"]).mean().to_dict())


@pytest.mark.parametrize("positive", [None, "b"])
def test_a_model_that_withholds_compares_with_one_that_does_not(positive):
    models = {"shy": PREDICTED, "bold": ACTUAL}
    c = cl.compare({name: cl.evaluate(ACTUAL, predicted=one, positive=positive) for name, one in models.items()})
    assert c.table()["accuracy"].tolist() == [0.75, 1]
    assert c.table()[["coverage", "answer_precision"]].to_numpy().tolist() == [[0.75, 1], [1, 1]]
    assert c.table()["answer_f1"].tolist() == pytest.approx([6 / 7, 1])
    assert c.disagreements("shy", "bold")["predicted_first"].to_dict() == {3: NO_ANSWER}
    assert "shy" in static_html(unwrap_subject(c), Options())
    assert [one["subject"].get("noAnswer") for one in page(unwrap_subject(c), Options())["subject"]["nested"]] == [
        True,
        None,
    ]


@pytest.mark.parametrize(
    "given", [{}, {"positive": "b"}, {"score": [0.9, 0.8, 0.7, 0.6]}, {"score": np.eye(2)[[0, 0, 1, 1]]}]
)
@pytest.mark.parametrize("rows", [0, 100])
def test_a_model_that_never_answers_has_a_page(given, rows):
    ev = cl.evaluate(ACTUAL, predicted=[NO_ANSWER] * 4, **given)
    subject = page(unwrap_subject(ev), Options(rows=rows, private=not rows, summary=True))["subject"]
    assert "The model answers no row" in subject["summary"]["lines"][0]
    assert ev.intervals().loc["coverage", "value"] == 0
