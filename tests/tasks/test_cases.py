"""Small inputs whose answers are known by arithmetic, and real ones whose answers are published."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest

import cutline as cl


def cells(matrix):
    return matrix.tp, matrix.fp, matrix.fn, matrix.tn


def test_contracts_are_no_more_accurate_than_a_constant_answer():
    ev = cl.examples.contracts()
    assert cells(ev.matrix()) == (1, 1, 4, 94)
    assert ev.metrics()[["accuracy", "precision", "recall"]].tolist() == [0.95, 0.5, 0.2]
    baseline = ev.baseline()[["accuracy", "precision", "f1"]]
    assert baseline.tolist() == pytest.approx([0.95, 0.05, 2 * 0.05 / 1.05])


def test_news_is_read_with_predicted_classes_as_rows():
    ev = cl.examples.news()
    m = ev.metrics()
    assert m[["accuracy", "precision_micro", "recall_micro"]].tolist() == pytest.approx([74 / 98] * 3)
    assert ev.per_class().loc["Technology", ["precision", "recall"]].tolist() == pytest.approx([13 / 21, 13 / 17])
    names = ["precision_macro", "recall_macro", "f1_macro", "precision_weighted", "average_accuracy"]
    assert m[names].tolist() == pytest.approx([0.7775, 0.7550, 0.7570, 0.7845, 0.9020], abs=5e-5)


def test_a_tied_pair_counts_half_in_any_row_order():
    for rows in itertools.permutations([(0, 0.2), (1, 0.6), (0, 0.6), (1, 0.9)]):
        ev = cl.evaluate(*zip(*rows, strict=True))
        assert ev.metrics()["roc_auc"] == 0.875
        assert (ev.best().threshold, ev.best().value) == (0.6, 0.8)


def test_close_scores_can_be_parted():
    ev = cl.evaluate([0, 0, 1, 1], [1e-12, 2e-12, 3e-12, 4e-12])
    assert ev.metrics()["roc_auc"] == 1
    assert cells(ev.matrix(3e-12)) == (2, 0, 0, 2)


def test_a_threshold_between_two_scores_is_not_snapped():
    assert cl.evaluate([0, 0, 1, 1], [0.1, 0.45, 0.7, 0.9]).matrix(0.5).fp == 0


def test_float32_scores_are_compared_in_float64():
    ev = cl.evaluate([1, 0], np.array([0.7, 0.1], np.float32), threshold=0.7)
    assert ev.matrix().tp == 0
    assert len(ev.rows(predicted=1)) == 0


def test_above_the_top_score_precision_is_undefined():
    m = cl.evaluate([0, 1, 1], [0.2, 0.5, 0.7]).metrics(0.9)
    assert math.isnan(m["precision"]) and m["recall"] == 0 and m["f1"] == 0


def test_the_equal_error_rate_lies_on_the_polyline():
    assert cl.evaluate([0, 0, 0, 1, 1], [0.1, 0.2, 0.6, 0.5, 0.9]).metrics()["eer"] == pytest.approx(1 / 3)


def test_a_constant_score_scores_the_baseline():
    ev = cl.evaluate([1] * 5 + [0] * 95, [0.3] * 100)
    names = ["roc_auc", "average_precision", "eer", "peak_f1"]
    assert ev.metrics()[names].tolist() == pytest.approx([0.5, 0.05, 0.5, 0.1 / 1.05])
    assert ev.baseline()[names].tolist() == pytest.approx([0.5, 0.05, 0.5, 0.1 / 1.05])


def test_weights_are_summed_in_float64():
    weight = np.array([16777216, 1, 1, 1], np.float32)
    assert cl.evaluate([1] * 4, [0.9] * 4, weight=weight, labels=[1, 0]).matrix().tp == 16_777_219


def test_large_counts_do_not_overflow():
    counts = np.array([[90000, 10000], [20000, 80000]], np.int32)
    for options in ({"labels": [1, 0]}, {"labels": ["a", "b"]}):
        assert cl.from_counts(counts, rows="actual", **options).metrics()["mcc"] == pytest.approx(
            0.7035264706814484, 1e-14
        )


def test_one_class_still_gives_two_by_two():
    with pytest.warns(cl.CutlineWarning, match="Every row has the actual class 1"):
        ev = cl.evaluate([1, 1, 1], predicted=[1, 1, 1])
    assert cells(ev.matrix()) == (3, 0, 0, 0)


def test_a_class_that_is_never_predicted_counts_as_zero():
    m = cl.evaluate(list("aabc"), predicted=list("aabb")).metrics()
    assert m[["f1_macro", "precision_macro"]].tolist() == pytest.approx([5 / 9, 0.5])


def test_scores_outside_zero_to_one_start_at_peak_f1():
    assert cl.evaluate([0, 1, 0, 1], [-3, 2, 1, 5]).threshold == 2


def test_the_best_threshold_may_flag_nothing():
    ev = cl.evaluate([0, 0, 0, 1, 0], [0.1, 0.2, 0.3, 0.6, 0.7])
    assert ev.best("accuracy").threshold == np.nextafter(0.7, 1)


@pytest.mark.parametrize(
    ("weight", "published"),
    [
        (None, [0.84859813, 0.67487637, 0.67684756, 0.93931386, 0.94655702]),
        ("weight", [0.84685494, 0.66829470, 0.66981062, 0.93244052, 0.94220317]),
    ],
)
def test_yardsticks_two_class_figures(shared, weight, published):
    data = pd.read_csv(shared / "two_class_example.csv")
    ev = cl.evaluate("truth", "Class1", data=data, positive="Class1", weight=weight)
    assert ev.metrics()[["f1", "kappa", "mcc", "roc_auc", "average_precision"]].tolist() == pytest.approx(
        published, abs=1e-8
    )
    assert weight or cells(ev.matrix()) == (227, 50, 31, 192)


@pytest.mark.parametrize("predicted", [None, "pred"])
@pytest.mark.parametrize(
    ("weight", "published"),
    [
        (None, [0.57045121, 0.50824843, 0.51530814, 0.86926363]),
        ("weight", [0.57091559, 0.49873256, 0.50519195, 0.86813726]),
    ],
)
def test_yardsticks_four_class_figures_with_columns_matched_by_name(shared, predicted, weight, published):
    data = pd.read_csv(shared / "hpc_cv.csv")
    ev = cl.evaluate("obs", ["VF", "F", "M", "L"], predicted=predicted, data=data, weight=weight)
    assert ev.metrics()[["f1_macro", "kappa", "mcc", "roc_auc_macro"]].tolist() == pytest.approx(published, abs=1e-8)


def test_a_thousand_classes(shared):
    ev = cl.evaluate("true", predicted="pred", data=pd.read_csv(shared / "imagenet_1000class.csv"))
    assert ev.metrics()[["accuracy", "f1_macro"]].tolist() == pytest.approx([0.72732, 0.720482], abs=1e-6)
    assert np.count_nonzero(ev.matrix().counts) == 10_566
