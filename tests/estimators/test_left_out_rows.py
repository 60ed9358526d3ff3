"""Rows that are ignored, have no label, or are of a class that the model never saw."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, PredefinedSplit, cross_val_predict

import cutline as cl

X, Y = make_classification(90, 4, random_state=0)
KEPT = np.arange(90) % 3 > 0


@pytest.mark.parametrize(("padding", "options"), [(-100, {"ignore": -100}), (np.nan, {"missing": "drop"})])
def test_from_cv_fits_only_on_the_rows_that_count(padding, options):
    ev = cl.from_cv(LogisticRegression(), X, pd.Series(np.where(KEPT, Y, padding), np.arange(90) + 500), 3, **options)
    expected = cross_val_predict(LogisticRegression(), X[KEPT], Y[KEPT], cv=3, method="predict_proba")[:, 1]
    scores = ev.rows().sort_index()["score"]
    assert ev.dropped == 30 and list(scores.index) == list(np.flatnonzero(KEPT) + 500)
    np.testing.assert_allclose(scores, expected)


@pytest.mark.parametrize("cv", [list(KFold(2).split(X)), PredefinedSplit(np.arange(90) // 45)])
def test_folds_that_are_given_by_position_keep_their_positions(cv):
    y = X[:, 0] ** 2
    ev = cl.from_cv(LinearRegression(), X, np.where(KEPT, y, -999), cv, ignore=-999)
    expected = cross_val_predict(LinearRegression(), X[KEPT], y[KEPT], cv=2)
    assert ev.metrics()["mae"] == pytest.approx(np.abs(expected - y[KEPT]).mean())


@pytest.mark.parametrize("classes", [2, 3])
def test_a_class_that_the_model_never_saw_is_named(classes):
    fitted_on = np.arange(90) % classes
    model, y = LogisticRegression().fit(X, fitted_on), np.where(KEPT, fitted_on, 7)
    with pytest.raises(cl.InputError, match=r"y: the model was not fitted on 7\. Its classes are 0, 1"):
        cl.from_estimator(model, X, y)
