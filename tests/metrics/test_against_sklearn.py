"""Every metric equals scikit-learn's, with ties and weights."""

import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

import cutline as cl
from cutline.metrics.binary import BINARY

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")


def same(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-9, nan_ok=True)


@st.composite
def samples(draw, classes):
    """Labels, a column of tied scores for each class, and weights or None."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    actual = random.permutation([*range(classes), *random.integers(0, classes, draw(st.integers(0, 25)))])
    scores = random.integers(1, draw(st.sampled_from([3, 6, 1000])), (len(actual), classes))
    weight = random.lognormal(size=len(actual)) if draw(st.booleans()) else None
    return actual, scores / scores.sum(axis=1, keepdims=True), weight


def at_threshold(actual, flagged, weight):
    options = {"sample_weight": weight}
    precision, recall, f1, _ = sk.precision_recall_fscore_support(
        actual, flagged, labels=[1, 0], zero_division=np.nan, **options
    )
    return {
        "precision": precision[0],
        "recall": recall[0],
        "f1": f1[0],
        "accuracy": sk.accuracy_score(actual, flagged, **options),
        "specificity": recall[1],
        "fpr": 1 - recall[1],
        "fnr": 1 - recall[0],
        "npv": precision[1],
        "balanced_accuracy": sk.balanced_accuracy_score(actual, flagged, **options),
        "mcc": sk.matthews_corrcoef(actual, flagged, **options) if len(set(flagged)) > 1 else math.nan,
        "kappa": sk.cohen_kappa_score(actual, flagged, **options),
        "lr_positive": recall[0] / (1 - recall[1]),
        "lr_negative": (1 - recall[0]) / recall[1],
        "flagged": np.average(flagged, weights=weight),
        "youden": sk.balanced_accuracy_score(actual, flagged, adjusted=True, **options),
    }


@given(samples(2), st.sampled_from([0, 1 / 3, 0.5, 0.6, 1]))
def test_binary_metrics(sample, threshold):
    actual, score, weight = sample[0], sample[1][:, 1], sample[2]
    fpr, tpr, _ = sk.roc_curve(actual, score, sample_weight=weight, drop_intermediate=False)
    precision, recall, _ = sk.precision_recall_curve(actual, score, sample_weight=weight)
    harm = threshold / (1 - threshold) if threshold < 1 else math.nan
    expected = at_threshold(actual, (score >= threshold) * 1, weight) | {
        "net_benefit": np.average((score >= threshold) * np.where(actual, 1, -harm), weights=weight),
        "roc_auc": sk.roc_auc_score(actual, score, sample_weight=weight),
        "average_precision": sk.average_precision_score(actual, score, sample_weight=weight),
        "eer": np.interp(1, fpr + tpr, fpr),
        "peak_f1": np.nanmax(2 * precision * recall / (precision + recall)),
    }
    assert cl.evaluate(actual, score, weight=weight).metrics(threshold).to_dict() == same(expected)


@given(samples(2))
def test_the_curve_has_every_point_of_the_roc_curve(sample):
    actual, score, weight = sample[0], sample[1][:, 1], sample[2]
    fpr, tpr, thresholds = sk.roc_curve(actual, score, sample_weight=weight, drop_intermediate=False)
    curve = cl.evaluate(actual, score, weight=weight).curve()[::-1]
    assert curve["threshold"].tolist() == [np.nextafter(score.max(), 2), *thresholds[1:]]
    assert (curve["fpr"].tolist(), curve["recall"].tolist()) == (same(fpr), same(tpr))


@settings(max_examples=15)
@given(samples(2))
def test_the_curve_and_best_equal_a_search_by_hand(sample):
    actual, score, weight = sample[0], sample[1][:, 1], sample[2]
    ev = cl.evaluate(actual, score, weight=weight)
    curve = ev.curve().set_index("threshold")
    expected = {t: at_threshold(actual, (score >= t) * 1, weight) for t in curve.index}
    for name in expected[score[0]]:
        values = np.array([row[name] for row in expected.values()])
        assert curve[name].tolist() == same(values)
        if not np.isnan(values).all():
            top = np.nanmax(values) if BINARY[name].better == "higher" else np.nanmin(values)
            best = ev.best(name)
            assert (best.threshold, best.value) == (curve.index[np.isclose(values, top, 0, 1e-12)][-1], same(top))
    gaps = np.array([abs(row["fpr"] - row["fnr"]) for row in expected.values()])
    assert ev.best("eer").threshold == curve.index[gaps <= gaps.min() + 1e-12][-1]


def of_labels(actual, predicted, weight):
    options = {"sample_weight": weight}
    each = sk.multilabel_confusion_matrix(actual, predicted, **options)
    varied = len(set(actual)) > 1 and len(set(predicted)) > 1
    expected = {
        "accuracy": sk.accuracy_score(actual, predicted, **options),
        "average_accuracy": np.mean(each.trace(axis1=1, axis2=2) / each.sum(axis=(1, 2))),
        "balanced_accuracy": sk.balanced_accuracy_score(actual, predicted, **options),
        "mcc": sk.matthews_corrcoef(actual, predicted, **options) if varied else math.nan,
        "kappa": sk.cohen_kappa_score(actual, predicted, **options),
    }
    for over in ("macro", "weighted", "micro"):
        values = sk.precision_recall_fscore_support(actual, predicted, average=over, zero_division=0, **options)
        expected |= {f"{name}_{over}": values[i] for i, name in enumerate(["precision", "recall", "f1"])}
    return expected


@given(samples(4))
def test_multiclass_metrics_from_scores(sample):
    actual, scores, weight = sample
    expected = of_labels(actual, scores.argmax(axis=1), weight)
    for over in ("macro", "weighted"):
        expected[f"roc_auc_{over}"] = sk.roc_auc_score(
            actual, scores, multi_class="ovr", average=over, sample_weight=weight
        )
    right = expected["accuracy"]
    expected |= {"coverage": 1, "answer_precision": right, "answer_recall": 1 if right else np.nan}
    expected["answer_f1"] = 2 * right / (1 + right)
    ev = cl.evaluate(actual, scores, weight=weight)
    assert ev.metrics().to_dict() == same(expected)
    assert ev.matrix().counts.to_numpy() == same(
        sk.confusion_matrix(actual, scores.argmax(axis=1), sample_weight=weight)
    )
    areas = [sk.roc_auc_score(actual == k, scores[:, k], sample_weight=weight) for k in range(4)]
    assert ev.per_class()["roc_auc"].tolist() == same(areas)
    assert [ev.one_vs_rest(k).metrics()["roc_auc"] for k in range(4)] == same(areas)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcd"), st.floats(0.1, 9)), min_size=2))
def test_multiclass_metrics_where_some_classes_do_not_occur(rows):
    actual, predicted, weight = map(list, zip(*rows, strict=True))
    assume(len({*actual, *predicted}) > 1)
    ev = cl.evaluate(actual, predicted=predicted, weight=weight, labels=list("abcde"))
    assert ev.metrics().to_dict() == same(of_labels(actual, predicted, weight))
    each = sk.precision_recall_fscore_support(
        actual, predicted, labels=list("abcde"), sample_weight=weight, zero_division=np.nan
    )
    assert same(np.array(each)) == ev.per_class()[["precision", "recall", "f1", "support"]].to_numpy().T


@settings(max_examples=20)
@given(samples(3))
def test_the_multiclass_baseline_is_the_best_constant_answer(sample):
    actual, scores, weight = sample
    constants = [of_labels(actual, np.full_like(actual, k), weight) for k in range(3)]
    expected = {name: np.max([one[name] for one in constants]) for name in constants[0]}
    assert cl.evaluate(actual, scores, weight=weight).baseline()[list(expected)].to_dict() == same(expected)
