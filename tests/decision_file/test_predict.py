"""A saved decision predicts exactly what its evaluation counts, for every task and kind of threshold."""

import datetime
import subprocess
import sys
from collections import Counter
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import cutline as cl

pytestmark = pytest.mark.filterwarnings("ignore::cutline.CutlineWarning")
ROWS = 60


def saved(ev, folder):
    return cl.load_decision(ev.save_decision(folder / "decision.json"))


def scores_of(random, columns, scale, dtype):
    """Few distinct values, so that many rows tie with each other and with the threshold."""
    raw = random.integers(-6, 7, (ROWS, columns)) * 0.3
    shares = np.exp(raw) / (np.exp(raw).sum(axis=1, keepdims=True) + (columns == 1))
    return {"probabilities": shares, "percentages": 100 * shares}.get(scale, raw).astype(dtype)


def assert_counts_alike(ev, actual, predicted):
    matrix = ev.matrix().counts
    counted = {
        (row, column): matrix.iloc[i, j] for i, row in enumerate(matrix.index) for j, column in enumerate(matrix)
    }
    assert Counter(zip(actual, predicted, strict=True)) == {cell: n for cell, n in counted.items() if n}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("kind", ["default", "single", "zone", "group"])
@pytest.mark.parametrize(
    ("columns", "scale"),
    [
        (1, "probabilities"),
        (1, "logits"),
        (1, "raw"),
        (2, "probabilities"),
        (2, "percentages"),
        (2, "logits"),
        (2, "raw"),
    ],
)
def test_binary_predictions_give_the_matrix(tmp_path, columns, scale, kind, dtype):
    random = np.random.default_rng([columns, len(scale), len(kind), dtype().nbytes])
    actual, group = random.choice(["fraud", "ok"], ROWS), random.choice(["north", "south", None], ROWS)
    score = scores_of(random, columns, scale, dtype).squeeze()
    options = {"positive": random.choice(["fraud", "ok"]), "labels": random.permutation(["fraud", "ok"])}
    ev = cl.evaluate(actual, score, logits=scale == "logits", group=group, **options)
    tied = random.choice(ev.curve()["threshold"], 3).tolist()
    by_group = dict(zip(["north", "south", "(missing)"], tied, strict=True))
    ev = ev.at({"default": None, "single": tied[0], "zone": tuple(sorted(tied[:2])), "group": by_group}[kind])
    decision = saved(ev, tmp_path)
    predicted = decision.predict(score, group)
    assert decision.threshold == ev.threshold
    assert_counts_alike(ev, actual, predicted)
    assert [decision.predict(score[[row]], group[[row]])[0] for row in range(5)] == predicted[:5].tolist()
    assert cl.evaluate(actual, score, group=group, decision=decision).matrix().counts.equals(ev.matrix().counts)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("kind", ["none", "single", "class"])
@pytest.mark.parametrize("scale", ["probabilities", "logits", "raw"])
def test_multiclass_predictions_give_the_matrix(tmp_path, scale, kind, dtype):
    random = np.random.default_rng([len(scale), len(kind), dtype().nbytes])
    labels = random.permutation(list("abcdefghi")).tolist()
    actual, score = random.choice(labels, ROWS), scores_of(random, 9, scale, dtype)
    ev = cl.evaluate(actual, score, labels=labels, logits=scale == "logits")
    tied = random.choice(ev.curve()["threshold"], 9).tolist()
    ev = ev.at({"none": None, "single": tied[0], "class": dict(zip(labels, tied, strict=True))}[kind])
    decision = saved(ev, tmp_path)
    predicted = decision.predict(score)
    assert decision.threshold == ev.threshold
    assert_counts_alike(ev, actual, predicted)
    assert decision.predict(pd.DataFrame(score, columns=labels)[sorted(labels)]).tolist() == predicted.tolist()
    assert cl.evaluate(actual, score, decision=decision).matrix().counts.equals(ev.matrix().counts)


def test_a_row_on_the_threshold_is_answered_when_it_is_predicted_alone(tmp_path):
    logits = np.random.default_rng(0).normal(size=(24, 24)) + 9 * np.eye(24)
    ev = cl.evaluate(np.arange(24), logits, logits=True)
    rows = ev.rows()
    decision = saved(ev.at(dict(zip(rows["predicted"], rows["score"], strict=True))), tmp_path)
    assert [decision.predict(row[None])[0] for row in logits] == list(range(24))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("kind", ["default", "single", "label"])
@pytest.mark.parametrize("scale", ["probabilities", "logits", "raw"])
def test_multilabel_predictions_give_the_matrix(tmp_path, scale, kind, dtype):
    random = np.random.default_rng([len(scale), len(kind), dtype().nbytes])
    actual = pd.DataFrame(random.random((ROWS, 3)) < 0.4, columns=["sea", "dog", "sky"])
    score = scores_of(random, 3, scale, dtype)
    ev = cl.evaluate(actual, score, logits=scale == "logits")
    tied = random.choice(ev.curve()["threshold"], 3).tolist()
    ev = ev.at({"default": None, "single": tied[0], "label": dict(zip(actual, tied, strict=True))}[kind])
    decision = saved(ev, tmp_path)
    given = decision.predict(score)
    cells = {"tp": actual & given, "fp": ~actual & given, "fn": actual & ~given, "tn": ~actual & ~given}
    assert ev.matrix().counts.to_dict() == {name: cell.sum().to_dict() for name, cell in cells.items()}
    assert cl.evaluate(actual, score, decision=decision).matrix().counts.equals(ev.matrix().counts)


def test_a_float32_score_is_compared_in_float64(tmp_path):
    decision = saved(cl.evaluate([0, 1], [0.2, 0.9], threshold=0.7), tmp_path)
    assert decision.predict(np.float32([0.7, 0.8])).tolist() == [0, 1]  # As a float32, 0.7 is 0.699999988.
    assert (decision.predict(np.float32(0.7)), decision.predict(0.7), decision.predict([]).tolist()) == (0, 1, [])


def test_margins_stay_margins_when_one_row_looks_like_probabilities(tmp_path):
    decision = saved(cl.evaluate([0, 1], [[3.0, -1.0], [-2.0, 4.0]]), tmp_path)
    assert decision.predict([[0.9, 0.6]]).tolist() == [0]


def test_groups_may_be_crossed_and_need_not_all_occur(tmp_path):
    rows = pd.DataFrame({"y": [1, 0, 1, 0], "p": [0.9, 0.1, 0.6, 0.3], "a": list("xxyy"), "b": [1, 2, 1, 1]})
    thresholds = {("x", 1): 0.8, ("x", 2): 0.05, ("y", 1): 0.5}
    decision = saved(cl.evaluate("y", "p", data=rows, group=["a", "b"], threshold=thresholds), tmp_path)
    assert decision.predict(rows["p"], rows[["a", "b"]]).tolist() == [1, 1, 1, 0]
    assert decision.predict(0.1, ("x", 2)) == 1
    assert (
        cl.evaluate("y", "p", data=rows[[True, True, False, False]], group={"a": "a", "b": "b"}, decision=decision)
        .matrix()
        .fp
        == 1
    )
    with pytest.raises(cl.InputError, match=r"no threshold for \('y', 2\). Its groups are \('x', 1\), \('x', 2\)"):
        decision.predict(0.1, ("y", 2))
    with pytest.raises(cl.InputError, match="group: the decision has a threshold for each group"):
        decision.predict([0.1])


@pytest.mark.parametrize(
    "classes",
    [
        (False, True),
        (0, 1),
        (0.0, 1.0),
        ("0", "1"),
        (3, "naïve"),
        (Decimal(1), Decimal(2)),
        (datetime.date(2020, 1, 1), datetime.date(2021, 1, 1)),
    ],
)
def test_classes_keep_their_types(tmp_path, classes):
    decision = saved(cl.evaluate(pd.Series(classes, dtype=object), [0.2, 0.9], positive=classes[1]), tmp_path)
    assert [(type(one), one) for one in decision.predict([0.1, 0.8]).tolist()] == [(type(one), one) for one in classes]


def test_a_class_of_another_type_is_saved_as_text_with_a_warning(tmp_path):
    classes = pd.Series([pd.Interval(0, 1), pd.Interval(1, 2)], dtype=object)
    with pytest.warns(cl.CutlineWarning, match="predict.. will return them as text"):
        decision = saved(cl.evaluate(classes, [0.2, 0.9], positive=classes[1]), tmp_path)
    assert decision.predict(0.8) == "(1, 2]"
    assert cl.evaluate(classes, [0.6, 0.9], decision=decision).matrix().fp == 1


@pytest.mark.parametrize(
    ("score", "message"),
    [
        ([0.1, np.nan], "score: row 1 is .*Fix it, or leave that row out"),
        ([[0.1, 0.2, 0.7]], r"binary task with 2 classes \(0, 1\), and these rows do not fit that: score: has 3 col"),
        ([[3.0, -1.0]], "not on the scale of the probabilities"),
        (None, "Pass the scores themselves"),
        ("p", "'p' looks like a column name. Pass its table as data="),
        (["p", "q"], "'p' looks like a column name. Pass its table as data="),
        (pd.DataFrame({"p": [0.1], "age": [7]}), "columns 'p', 'age' are not named after the classes 0, 1"),
    ],
)
def test_bad_scores_are_refused(tmp_path, score, message):
    with pytest.raises(cl.InputError, match=message):
        saved(cl.evaluate([0, 1], [0.2, 0.9]), tmp_path).predict(score)


def test_columns_may_be_named_with_their_table(tmp_path):
    decision = saved(cl.evaluate([0, 1], [0.2, 0.9], group=["a", "b"], threshold={"a": 0.3, "b": 0.7}), tmp_path)
    rows = pd.DataFrame({"p": [0.5, 0.5], "shop": ["a", "b"]})
    assert decision.predict("p", "shop", data=rows).tolist() == [1, 0]
    with pytest.raises(cl.InputError, match=r"group: got only 'shop'. Pass each row's group, or a column's name with"):
        decision.predict(rows["p"], "shop")
    with pytest.raises(cl.InputError, match=r"data: got a str.*Read a file"):
        decision.predict("p", "shop", data="rows.csv")


def test_scores_on_another_scale_get_a_warning(tmp_path):
    with pytest.warns(cl.CutlineWarning, match="made on probabilities, but these scores run from -2 to 3"):
        saved(cl.evaluate([0, 1], [0.2, 0.9]), tmp_path).predict([-2, 3])


def test_a_decision_that_scores_do_not_make_predicts_nothing(tmp_path):
    paths, scores = ["a/x", "a/y", "b/z", "c/w"], [[0.3, 0.3, 0.4, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    for ev, message in [
        (cl.evaluate([1.5, 2.5], predicted=[1.0, 2.0]), "tolerance judges errors"),
        (cl.evaluate([0, 1], predicted=[0, 1]), "the model's own labels"),
        (cl.evaluate(list("abc"), [0.9, 0.5, 0.6], predicted=list("abb"), threshold=0.55), "the model's own labels"),
        (cl.evaluate(paths, scores, hierarchy="/").at_level(1), "the model's own labels"),
    ]:
        with pytest.raises(cl.InputError, match=message):
            saved(ev, tmp_path).predict([0.5])


def test_predicting_loads_no_drawing_library(tmp_path):
    path = cl.evaluate([0, 1], [0.2, 0.9]).save_decision(tmp_path / "decision.json")
    code = (
        "import sys, cutline; print(cutline.load_decision(sys.argv[1]).predict([0.6]),"
        "sys.modules.keys() & {'altair', 'anywidget', 'ipywidgets', 'nbconvert', 'IPython'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True).strip() == "[1] set()"
