import numpy as np
import pandas as pd
import polars as pl
import pytest
from joblib import parallel_config
from scipy.special import expit
from sklearn import model_selection as selection
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.multiclass import OutputCodeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import cutline as cl


def sample(classes=2):
    X, y = make_classification(120, 5, n_informative=3, n_classes=classes, random_state=0)
    index = np.arange(120)[::-1]
    return pd.DataFrame(X, index, list("abcde")), pd.Series(np.array(["ok", "bad", "odd"])[y], index)


@pytest.mark.parametrize("positive", ["ok", "bad"])
@pytest.mark.parametrize("last", [LogisticRegression(), SVC()])
def test_scores_are_those_of_the_positive_class(last, positive):
    X, y = sample()
    model = make_pipeline(StandardScaler(), last).fit(X, y)
    ev = cl.from_estimator(model, X, y, positive=positive)
    assert ev.labels[0] == positive and list(ev.rows().columns) == list("abcde")
    assert ev.metrics()["roc_auc"] == pytest.approx(roc_auc_score(y == "ok", model.decision_function(X)))

    best = ev.best()
    fixed = selection.FixedThresholdClassifier(model, threshold=best.threshold, pos_label=positive).fit(X, y)
    assert (fixed.predict(X) == positive).sum() == best.matrix.tp + best.matrix.fp


def test_logits_turn_a_margin_into_its_sigmoid():
    X, y = (part.to_numpy() for part in sample())
    model = SVC().fit(X, y)
    scores = cl.from_estimator(model, X, y, logits=True).rows().sort_index()["score"]
    assert scores.tolist() == pytest.approx(expit(model.decision_function(X)))


@pytest.mark.parametrize(
    "model", [LogisticRegression(), SVC(decision_function_shape="ovo"), OutputCodeClassifier(SVC(), random_state=0)]
)
def test_several_classes_get_the_models_own_answers(model):
    X, y = sample(3)
    assert cl.from_estimator(model.fit(X, y), X, y).metrics()["accuracy"] == accuracy_score(y, model.predict(X))


def test_an_unfitted_model_is_refused():
    with pytest.raises(cl.InputError, match="fit it first"):
        cl.from_estimator(make_pipeline(LogisticRegression()), *sample())


@pytest.mark.parametrize("table", [lambda X: X, pd.DataFrame.to_numpy, lambda X: pl.DataFrame(X.to_dict("list"))])
@pytest.mark.parametrize("cv", [4, selection.KFold(3, shuffle=True, random_state=0)])
def test_folds_equal_scikit_learns(table, cv):
    X, y = sample()
    ev = cl.from_cv(LogisticRegression(), table(X), y, cv)
    pooled = selection.cross_val_predict(LogisticRegression(), X, y, cv=cv, method="predict_proba")[:, 1]
    assert ev.metrics()["roc_auc"] == pytest.approx(roc_auc_score(y, pooled))
    each = selection.cross_val_score(LogisticRegression(), X, y, cv=cv, scoring="roc_auc")
    assert ev.by_fold()["roc_auc"].tolist() == pytest.approx(each)


@pytest.mark.parametrize("table", [lambda X: X, pd.DataFrame.to_numpy])
@pytest.mark.parametrize(
    ("cv", "doubt"),
    [
        (selection.TimeSeriesSplit(3), "no fold on 30 rows"),
        (selection.RepeatedKFold(n_splits=2, n_repeats=2, random_state=0), "120 rows more than once"),
    ],
)
def test_a_splitter_that_does_not_test_each_row_once_is_pointed_out(table, cv, doubt):
    X, y = sample()
    with pytest.warns(cl.CutlineWarning, match=doubt):
        ev = cl.from_cv(LogisticRegression(), table(X), y.tolist(), cv, weight=[2] * 120)
    each = selection.cross_val_score(LogisticRegression(), X, y, cv=cv)
    assert ev.by_fold()["accuracy"].tolist() == pytest.approx(each)


def test_groups_stay_in_one_fold():
    X, y = sample()
    patients = np.arange(120) % 12
    with parallel_config("threading"):
        ev = cl.from_cv(LogisticRegression(), X, y, 3, groups=patients, n_jobs=2, data=X.assign(patient=patients))
    assert sum(fold.rows()["patient"].nunique() for fold in ev._parts("fold").values()) == 12


def test_a_kernel_is_cut_both_ways():
    X, y = sample()
    kernel, model = (X @ X.T).to_numpy(), SVC(kernel="precomputed")
    each = selection.cross_val_score(model, kernel, y, scoring="roc_auc")
    assert cl.from_cv(model, kernel, y).by_fold()["roc_auc"].tolist() == pytest.approx(each)


def test_a_class_that_a_fold_never_saw_has_probability_zero():
    X, y = sample()
    y.iloc[0] = "alone"
    ev = cl.from_cv(LogisticRegression(), X, y, selection.KFold(3))
    assert ev.per_class().loc["alone", ["support", "tp"]].tolist() == [1, 0]


def test_seconds_become_secondary_metrics():
    ev = cl.from_cv(LogisticRegression(), *sample())
    c = cl.compare({"linear": ev}, secondary={"linear": {"watts": 5}})
    assert list(c.secondary.columns) == ["fit_seconds", "predict_seconds", "watts"] and (c.secondary > 0).all(axis=None)


@pytest.mark.parametrize("method", ["predict_proba", "decision_function"])
@pytest.mark.parametrize("positive", ["a", "b"])
def test_a_model_with_a_threshold_of_its_own_is_judged_as_it_predicts(method, positive):
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import f1_score, make_scorer
    from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV

    random = np.random.default_rng(0)
    y = random.choice(["a", "b"], 200)
    x = random.normal(y == "a")[:, None]
    scoring = make_scorer(f1_score, pos_label=positive)
    for model in (
        FixedThresholdClassifier(LogisticRegression(), threshold=0.2, pos_label=positive, response_method=method),
        TunedThresholdClassifierCV(LogisticRegression(), scoring=scoring, response_method=method, cv=2),
    ):
        ev = cl.from_estimator(model.fit(x, y), x, y)
        assert ev.labels[0] == positive
        assert (
            ev.rows(predicted=positive).index.sort_values().tolist()
            == np.flatnonzero(model.predict(x) == positive).tolist()
        )
