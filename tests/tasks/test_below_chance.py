"""The warning that the scores of several classes or labels are worse than chance. Any other warning fails a test."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import cutline as cl
from cutline.api.evaluation import unwrap


def model(rows, classes, signal, seed=0):
    actual = np.arange(rows) % classes
    return actual, np.random.default_rng(seed).normal(size=(rows, classes)) + signal * np.eye(classes)[actual]


@pytest.mark.parametrize(("rows", "classes"), [(60, 3), (20_000, 4), (1_200, 300)])
def test_inverted_class_scores_warn_once_with_the_exact_auc(rows, classes):
    actual, scores = model(rows, classes, -1.2)
    area = roc_auc_score(np.eye(classes)[actual], scores)
    with pytest.warns(cl.CutlineWarning, match=f"Macro ROC AUC is {area:.3f}, below chance.*{{class: column}}") as said:
        cl.evaluate(actual, scores)
    assert len(said) == 1


def test_columns_in_another_order_warn_once_with_that_order():
    actual, scores = model(300, 3, 3)
    with pytest.warns(cl.CutlineWarning, match=r"labels=\[2, 0, 1\].*below chance") as said:
        cl.evaluate(actual, np.roll(scores, 1, axis=1))
    assert len(said) == 1


def test_inverted_label_scores_warn():
    random = np.random.default_rng(0)
    actual = (random.random((100, 4)) < 0.3).astype(int)
    scores = random.normal(size=actual.shape) - 1.2 * actual
    with pytest.warns(cl.CutlineWarning, match=f"{roc_auc_score(actual, scores):.3f}, below chance.*{{label: column}}"):
        cl.evaluate(actual, scores)


def lazy(actual, scores):
    return cl.evaluate(
        "y", ["0", "1", "2"], data=duckdb.from_df(pd.DataFrame(scores).rename(columns=str).assign(y=actual))
    )


def test_a_lazy_table_warns_from_its_matrix_alone(monkeypatch):
    monkeypatch.setattr("cutline.lazy.query.Query.of_class", lambda *_: pytest.fail("a pass for one class"))
    actual, scores = model(300, 3, -1.2)
    accuracy = np.mean(scores.argmax(axis=1) == actual)
    with pytest.warns(cl.CutlineWarning, match=rf"Accuracy is {accuracy:.3g}, below chance \(0.333\)"):
        lazy(actual, scores)
    assert not unwrap(lazy(*model(300, 3, 0))).warnings()


@pytest.mark.parametrize("rows", [6, 30, 300])
def test_noise_does_not_warn_even_where_all_labels_are_copies(rows):
    for seed in range(40):
        actual, scores = model(rows, 3, 0, seed)
        assert not unwrap(cl.evaluate(actual, scores)).warnings()
        assert not unwrap(cl.evaluate(np.tile(actual[:, None] == 0, 8), np.tile(scores[:, :1], 8))).warnings()


def test_a_handful_of_rows_or_constant_scores_do_not_warn():
    assert not unwrap(cl.evaluate([0, 1, 2], 1 - np.eye(3))).warnings()
    assert not unwrap(cl.evaluate(np.arange(300) % 3, np.full((300, 3), 1 / 3))).warnings()


def test_weights_that_make_the_auc_good_do_not_warn():
    (actual, bad), (_, good) = model(300, 3, -2), model(30, 3, 3)
    weight = [1] * 300 + [1_000] * 30
    assert not unwrap(cl.evaluate(np.append(actual, actual[:30]), np.vstack([bad, good]), weight=weight)).warnings()
