"""Padded labels, free text, two logit columns, the confidence in a predicted class, and labels that are enums."""

from enum import Enum

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import cutline as cl


def counts(ev):
    return ev.matrix().counts.to_numpy().tolist()


@pytest.mark.parametrize("ignore", [-100, [-100], (-100, 7), np.int64(-100), "-100", -100.0])
def test_ignored_rows_are_left_out_and_counted(ignore):
    ev = cl.evaluate([-100, 0, 1, 2], predicted=[0, 0, 1, 2], ignore=ignore)
    assert (ev.labels, ev.dropped, ev.metrics()["accuracy"]) == ([0, 1, 2], 1, 1)
    assert ev.rows().index.tolist() == [1, 2, 3]


def test_an_ignored_row_may_lack_its_other_values_but_no_other_row_may():
    ev = cl.evaluate([-100, 0, 1], [np.nan, 0.2, 0.9], weight=[None, 2, 3], group=[None, "a", "a"], ignore=-100)
    assert counts(ev) == [[3, 0], [0, 2]]
    with pytest.raises(cl.InputError, match=r"row 1 is missing \(1 such row\)"):
        cl.evaluate([-100, 0, 1], [np.nan, np.nan, 0.9], ignore=-100)


def test_ignore_takes_a_file_s_spelling_a_missing_value_and_a_regression(tmp_path):
    (path := tmp_path / "a.csv").write_text("y,s\n-100.0,\n,0.3\n0,0.2\n1,0.9\n")
    ev = cl.evaluate("y", "s", data=path, ignore=[-100, None])
    assert (ev.labels, ev.dropped) == ([1, 0], 2)
    ev = cl.evaluate([1.5, -999, 2.5], predicted=[1, 2, 3], ignore=-999)
    assert (ev.dropped, ev.metrics()["mae"]) == (1, 0.5)


def test_free_text_and_missing_answers_count_as_no_answer():
    answers = ["yes", "no", None, *(f"As a model, I cannot say {n}" for n in range(6_000)), "no"]
    actual = ["yes", "no", "no", *["yes"] * 6_001]
    for labels in (None, ["no", "yes"]):
        assert counts(cl.evaluate(actual, predicted=answers, labels=labels, unknown="no_answer")) == [
            [1, 0, 1],
            [1, 1, 6_000],
        ]


def test_free_text_in_a_file_leaves_the_classes_numbers(tmp_path):
    (path := tmp_path / "a.csv").write_text("y,p\n1,1\n0,0.0\n0,maybe\n1,\n1,0.5\n")
    ev = cl.evaluate("y", predicted="p", data=path, unknown="no_answer")
    assert ev.labels == [1, 0] and counts(ev) == [[1, 0, 2], [0, 1, 1]]


def test_a_listed_label_s_refusal_names_the_options():
    with pytest.raises(cl.InputError, match='or pass unknown="no_answer"'):
        cl.evaluate(["a", "b"], predicted=["a", "what?"], labels=["a", "b"])
    with pytest.raises(cl.InputError, match="NO_ANSWER is a prediction, not a class"):
        cl.evaluate(["a", cl.NO_ANSWER], predicted=["a", "b"])


def test_two_logit_columns_are_judged_by_their_difference():
    ev = cl.evaluate([0, 0, 1, 1], [[3, 2], [1, -1], [-2, 0], [0, 3]])
    assert ev.threshold == 0 and ev.metrics()[["roc_auc", "accuracy"]].tolist() == [1, 1]
    assert ev.check(cl.Goal({"recall": 1}))  # The default was not picked on these rows.


@pytest.mark.parametrize("positive", ["a", "b"])
def test_two_margin_columns_agree_with_their_argmax(positive):
    random = np.random.default_rng(0)
    actual = random.integers(2, size=200)
    logits = random.normal(np.eye(2)[actual]) + random.normal(0, 5, (200, 1))
    ev = cl.evaluate(np.array(["a", "b"])[actual], logits, positive=positive)
    assert ev.metrics()["accuracy"] == metrics.accuracy_score(actual, logits.argmax(axis=1))
    assert ev.metrics()["roc_auc"] == pytest.approx(metrics.roc_auc_score(actual, logits @ [-1, 1]))


def test_a_difference_of_margins_is_no_probability():
    with pytest.raises(cl.InputError, match="logits=True"):
        cl.evaluate([0, 1], [[5, 5.1], [5, 5.9]]).calibration()


@pytest.mark.parametrize("positive", [1, 0])
def test_a_confidence_becomes_the_score_of_the_positive_class(positive):
    ev = cl.evaluate([1, 1, 0, 0] * 50, [0.99, 0.8, 0.9, 0.7] * 50, predicted=[1, 1, 0, 0] * 50, positive=positive)
    assert (ev.task, ev.threshold, ev.metrics()["roc_auc"]) == ("binary", 0.5, 1)
    of_one = np.array([0.99, 0.8, 0.1, 0.3])
    assert ev.rows().sort_index()["score"][:4].tolist() == pytest.approx(of_one if positive else 1 - of_one)


@pytest.mark.parametrize(("low", "cut"), [(0, 0.5), (0, 0.2), (0.5, 0.8), (-3, 0)])
def test_a_score_of_the_positive_class_is_not_flipped_and_gives_the_predicted_labels(low, cut):
    random = np.random.default_rng(1)
    score = random.uniform(low, 1, 100)
    actual, predicted = random.normal(score, 0.2) > cut, score >= cut
    ev = cl.evaluate(actual, score, predicted=predicted, positive=True)
    assert ev.rows().sort_index()["score"].tolist() == score.tolist()
    assert counts(ev) == metrics.confusion_matrix(actual, predicted, labels=[True, False]).tolist()


def test_a_score_that_no_threshold_fits_to_the_labels_is_refused():
    with pytest.raises(cl.InputError, match="none gives these labels"):
        cl.evaluate([1, 0, 1], [0.2, 0.9, 0.8], predicted=[1, 0, 1], positive=1)


def test_a_tie_that_no_threshold_separates_is_named():
    with pytest.warns(cl.CutlineWarning, match=r"score 0\.5 have both predicted labels"):
        cl.evaluate([1, 0, 1], [0.5, 0.5, 0.8], predicted=[1, 0, 1], positive=1)


class Animal(Enum):
    DOG = 0
    CAT = 1
    FOX = 2


def test_enums_are_labels_and_groups_in_the_order_of_their_values(tmp_path):
    actual = pd.Series([Animal.FOX, Animal.DOG, Animal.CAT, Animal.CAT])
    ev = cl.evaluate(actual, np.eye(3)[[2, 0, 1, 0]] * 0.7 + 0.1, group=actual)
    assert ev.labels == list(Animal) and counts(ev) == [[1, 0, 0], [1, 1, 0], [0, 0, 1]]
    assert ev.by_group()["accuracy"].to_dict() == {Animal.DOG: 1, Animal.CAT: 0.5, Animal.FOX: 1}
    assert "Animal.FOX" in cl.report(ev, tmp_path / "a.html").read_text("utf-8")
