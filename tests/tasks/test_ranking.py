"""Top-k accuracy, partial AUC and net benefit, against scikit-learn and published figures."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

import cutline as cl


@st.composite
def samples(draw, classes):
    """Labels, a column of often tied scores for each class, and weights or None."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    actual = random.permutation([*range(classes), *random.integers(0, classes, draw(st.integers(0, 25)))])
    scores = random.integers(1, draw(st.sampled_from([3, 6, 1000])), (len(actual), classes))
    weight = random.lognormal(size=len(actual)) if draw(st.booleans()) else None
    return actual, scores / scores.sum(axis=1, keepdims=True), weight


pytestmark = pytest.mark.filterwarnings("ignore::cutline.CutlineWarning")


@given(samples(5), st.integers(1, 4))
def test_top_k_equals_scikit_learns(sample, k):
    actual, scores, weight = sample
    expected = sk.top_k_accuracy_score(actual, scores, k=k, sample_weight=weight)
    assert cl.evaluate(actual, scores, weight=weight).top_k(k) == pytest.approx(expected)


def test_top_k_of_two_classes_is_the_accuracy_and_then_one():
    ev = cl.evaluate([0, 1, 0, 1], [0.2, 0.4, 0.3, 0.9])
    assert (ev.top_k(1), ev.top_k(2)) == (0.75, 1)


@given(samples(2), st.sampled_from([0.01, 0.1, 1 / 3, 0.5, 0.9, 1]))
def test_partial_auc_equals_scikit_learns(sample, max_fpr):
    actual, score, weight = sample[0], sample[1][:, 1], sample[2]
    expected = sk.roc_auc_score(actual, score, max_fpr=max_fpr, sample_weight=weight)
    assert cl.evaluate(actual, score, weight=weight).partial_auc(max_fpr) == pytest.approx(expected)


@given(samples(3))
def test_partial_auc_of_several_labels_is_their_mean(sample):
    tags, scores, weight = np.eye(3, dtype=int)[sample[0]], sample[1], sample[2]
    expected = sk.roc_auc_score(tags, scores, max_fpr=0.3, sample_weight=weight)
    assert cl.evaluate(tags, scores, weight=weight, task="multilabel").partial_auc(0.3) == pytest.approx(expected)


def test_partial_auc_is_undefined_for_one_class():
    assert np.isnan(cl.evaluate([1, 1], [0.2, 0.9]).partial_auc(0.1))


def test_a_lazy_table_gives_its_partial_auc_and_says_what_top_k_needs():
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.dirichlet([1, 1, 1], 300), columns=list("abc")).assign(y=random.choice(list("abc"), 300))
    table = duckdb.from_df(rows.assign(is_a=rows["y"] == "a"))
    expected = sk.roc_auc_score(rows["y"] == "a", rows["a"], max_fpr=0.2)
    assert cl.evaluate("is_a", "a", data=table).partial_auc(0.2) == pytest.approx(expected)
    with pytest.raises(cl.InputError, match="Collect the labels"):
        cl.evaluate("y", list("abc"), data=table).top_k(2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cl.examples.tickets(100).top_k(0), "k: got 0. Pass a whole number"),
        (lambda: cl.examples.tickets(100).top_k(1.5), "k: got 1.5"),
        (lambda: cl.examples.news().top_k(2), "needs a score for each class"),
        (lambda: cl.examples.tickets(100).partial_auc(0.1), "one_vs_rest"),
        (lambda: cl.evaluate([0, 1], [0.2, 0.9]).partial_auc(10), "For 10%, pass 0.1"),
        (lambda: cl.evaluate([0, 1], predicted=[0, 1]).partial_auc(0.1), "Evaluate the model's scores"),
        (
            lambda: cl.evaluate([0, 1], [-2, 9], goal=cl.Goal({"net_benefit": 0})),
            "needs a binary task with scores from 0",
        ),
    ],
)
def test_a_refusal_names_the_fix(call, message):
    with pytest.raises(cl.InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("score", "threshold", "expected"),
    [
        ("famhistory", 0.1, 0.0185185185),
        ("famhistory", 0.2, 0.0016666667),
        ("famhistory", 0.25, -0.0084444444),
        ("cancerpredmarker", 0.1, 0.0874074074),
        ("cancerpredmarker", 0.2, 0.0673333333),
        ("cancerpredmarker", 0.35, 0.0501538462),
    ],
)
def test_the_net_benefits_of_the_biopsy_data(shared, score, threshold, expected):
    ev = cl.evaluate("cancer", score, data=pd.read_csv(shared / "biopsy.csv"), threshold=threshold)
    assert ev.metrics()["net_benefit"] == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(("threshold", "expected"), [(0.2, 1 / 4 - 3 / 4 * 1 / 4), (0.5, 0)])
def test_the_baseline_of_net_benefit_is_the_better_constant_answer_at_that_threshold(threshold, expected):
    ev = cl.evaluate([1, 0, 0, 0], [0.9, 0.6, 0.3, 0.1], threshold=threshold)
    assert ev.baseline()["net_benefit"] == pytest.approx(expected)
