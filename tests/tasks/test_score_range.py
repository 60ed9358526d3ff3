"""Probabilities that were rounded to a little outside [0, 1], and scores at the ends of the floats."""

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics as sk

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.page.options import Options
from cutline.render.builder import page
from cutline.render.static_html import static_html

ACTUAL, ROUNDED = [1, 1, 0, 0], [1.00001, 0.4, 0.3, -0.00001]
BY_CLASS = pd.DataFrame({"x/a": [1.00005, 0.2, -6e-5], "x/b": [-5e-5, 0.7, -6e-5], "y/c": [0, 0.1, 1.0001]})
ENGINES = pytest.mark.parametrize("engine", [pd.DataFrame, duckdb.from_df, lambda rows: pl.from_pandas(rows).lazy()])


@ENGINES
def test_rounded_probabilities_are_cut_at_one_half_and_calibrated(engine):
    ev = cl.evaluate("y", "p", data=engine(pd.DataFrame({"y": ACTUAL, "p": ROUNDED})))
    assert (ev.threshold, ev.metrics()["accuracy"]) == (0.5, 0.75)
    found, clipped = ev.calibration(), np.clip(ROUNDED, 0, 1)
    assert found.brier == pytest.approx(sk.brier_score_loss(ACTUAL, clipped), rel=1e-9)
    assert found.log_loss == pytest.approx(sk.log_loss(ACTUAL, clipped), rel=1e-9)
    assert found.bins["score"].tolist() == pytest.approx([0, 0.3, 0.4, 1], abs=1e-12)
    assert ev.curve()["threshold"].tolist()[:4] == sorted(ROUNDED)
    assert ev.check(cl.Goal({"accuracy": 0.7}))


@ENGINES
def test_rounded_probabilities_of_several_classes_are_calibrated(engine):
    ev = cl.evaluate("y", list(BY_CLASS), data=engine(BY_CLASS.assign(y=list(BY_CLASS))))
    assert ev.calibration().brier == pytest.approx((0.2**2 + 0.3**2 + 0.1**2) / 3)
    assert ev.calibration().log_loss == pytest.approx(-np.log(0.7) / 3)
    subject = page(unwrap_subject(ev), Options())["subject"]
    assert "calibration" in subject["views"]
    assert subject["slider"]["note"] is None


def test_rounded_probabilities_are_summed_by_branch():
    coarse = cl.evaluate(list(BY_CLASS), BY_CLASS, hierarchy="/").at_level(1)
    assert coarse.one_vs_rest("x").rows(actual="x")["score"].tolist() == pytest.approx([1, 0.9])
    assert coarse.calibration().brier == pytest.approx(2 * 0.1**2 / 3)


def test_rounded_probabilities_of_several_labels_are_cut_at_one_half():
    assert cl.evaluate([[1, 1], [0, 1]], [[1.00001, 0.4], [-0.00001, 0.3]]).threshold == 0.5


def test_rounded_probabilities_get_the_unit_axis():
    subject = page(unwrap_subject(cl.evaluate(ACTUAL, ROUNDED)), Options())["subject"]
    assert subject["slider"]["axis"]["domain"] == [0, 1]
    assert "calibration" in subject["views"]
    assert not subject["tuned"]


@pytest.mark.parametrize(("top", "threshold"), [(1.0001, 0.5), (np.float32(1.0001), 0.5), (1.0002, 0.4)])
def test_rounding_goes_up_to_one_in_ten_thousand(top, threshold):
    assert cl.evaluate(ACTUAL, [top, 0.4, 0.3, 0.1]).threshold == threshold


@pytest.mark.parametrize("ev", [cl.evaluate(ACTUAL, [9, 4, 3, 1]), cl.evaluate([[1, 1], [0, 0]], [[9, 4], [3, 1]])])
def test_a_default_threshold_of_peak_f1_is_labelled(ev):
    area = "roc_auc" if ev.task == "binary" else "roc_auc_macro"
    for text in (repr(ev), str(ev.check(cl.Goal({area: 0.5})))):
        assert "4.0 (peak F1, picked on these rows)" in text
    assert "Threshold: 4 (peak F1, picked on these rows)" in static_html(unwrap_subject(ev), Options())
    assert "picked on these rows" in str(ev.one_vs_rest(1).check(cl.Goal({"roc_auc": 0.5})))
    assert "peak F1" not in repr(ev.at(4))


def masked(extreme):
    random = np.random.default_rng(0)
    actual = np.arange(90) % 3
    scores = random.normal(size=(90, 3)) + 2 * np.eye(3)[actual]
    scores[:4] = extreme
    return {
        "binary": cl.evaluate(actual == 0, scores[:, 0]),
        "few": cl.evaluate([0, 1, 1], [extreme, 0.5, 0.9] if extreme < 0 else [0.5, 0.9, extreme]),
        "lazy": cl.evaluate("y", "p", data=duckdb.from_df(pd.DataFrame({"y": actual == 0, "p": scores[:, 0]}))),
        "multiclass": cl.evaluate(actual, scores),
        "multilabel": cl.evaluate(np.eye(3, dtype=int)[actual], scores, task="multilabel"),
    }


@pytest.mark.parametrize("extreme", [np.finfo(float).min, np.finfo(np.float32).min, 1e308])
@pytest.mark.parametrize("rows", [0, 100])
def test_an_extreme_score_has_a_place_on_the_axis(extreme, rows):
    for ev in masked(extreme).values():
        subject = page(unwrap_subject(ev), Options(rows=rows, private=not rows, summary=True))["subject"]
        low, high = subject["slider"]["axis"]["domain"]
        assert all(low <= position <= high for position in subject["tally"]["positions"])
        assert None not in subject["tally"]["thresholds"]


def test_the_largest_float_is_counted_but_has_no_slider():
    for ev in masked(np.finfo(float).max).values():
        assert ev.metrics().notna().any()
        with pytest.raises(cl.InputError, match="is the largest float, so no threshold lies above it"):
            cl.explore(ev)
