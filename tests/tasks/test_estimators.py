import numpy as np
import pandas as pd
import polars as pl
import pytest
from joblib import parallel_config
from scipy.special import expit
from sklearn import model_selection as selection
from sklearn.datasets import make_classification, make_multilabel_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.multiclass import OneVsRestClassifier, OutputCodeClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.neighbors import KNeighborsClassifier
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
    patients, cv = np.arange(120) % 12, selection.StratifiedGroupKFold(3)
    with parallel_config("threading"):
        ev = cl.from_cv(LogisticRegression(), X, y, cv, groups=patients, n_jobs=2, data=X.assign(patient=patients))
    assert sum(fold.rows()["patient"].nunique() for fold in ev._parts("fold").values()) == 12


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
@pytest.mark.parametrize(
    ("cv", "argument", "message"),
    [
        (3, "groups", "a number of folds takes no notice of them"),
        (selection.KFold(3), "groups", "fold 1 both trains and tests on 0"),
        (selection.GroupKFold(3), "group", "GroupKFold needs them"),
        (selection.LeaveOneGroupOut(), "group", "LeaveOneGroupOut needs them"),
    ],
)
def test_groups_in_place_of_group_or_the_other_way_is_refused(cv, argument, message):
    with pytest.raises(cl.InputError, match=f"groups: {message}.*group= gives metrics by group"):
        cl.from_cv(LogisticRegression(), *sample(), cv, **{argument: np.arange(120) % 12})


@pytest.mark.parametrize("call", [cl.from_cv, cl.from_estimator])
def test_a_misspelt_option_is_refused_before_the_model_runs(call):
    with pytest.raises(cl.InputError, match=r"weights: there is no such option\. Did you mean 'weight'"):
        call(None, *sample(), weights=[1] * 120)


def test_a_regressor_is_a_regression_even_of_whole_numbers():
    X, _ = sample()
    y, model = (10 * X["a"] * X["b"]).round().astype(int), make_pipeline(StandardScaler(), Ridge())
    each = selection.cross_val_score(model, X, y, scoring="r2")
    assert cl.from_cv(model, X, y).by_fold()["r2"].tolist() == pytest.approx(each)
    assert cl.from_estimator(model.fit(X, y), X, y).metrics()["r2"] == pytest.approx(model.score(X, y))
    with pytest.raises(cl.InputError, match="y: has several columns, and a regression has one"):
        cl.from_cv(model, X, X[["a", "b"]])


def tags():
    X, Y = make_multilabel_classification(90, 6, n_classes=3, random_state=0)
    return X, pd.DataFrame(Y, columns=["sea", "dog", "boat"])


@pytest.mark.parametrize(
    "model",
    [
        RandomForestClassifier(5, random_state=0),
        KNeighborsClassifier(),
        OneVsRestClassifier(LogisticRegression()),
        OneVsRestClassifier(SVC()),
        MultiOutputClassifier(LogisticRegression()),
        MultiOutputClassifier(SVC()),
        ClassifierChain(LogisticRegression()),
    ],
    ids=str,
)
def test_a_multi_label_model_gets_its_own_answers(model):
    X, Y = tags()
    options = {"threshold": 0} if hasattr(model, "decision_function") and not hasattr(model, "predict_proba") else {}
    folded = selection.cross_val_predict(model, X, Y, cv=3)
    assert cl.from_cv(model, X, Y, 3, **options).metrics()["exact_match"] == accuracy_score(Y, folded)
    ev = cl.from_estimator(model.fit(X, Y), X, Y, **options)
    assert ev.labels == list(Y) and ev.metrics()["exact_match"] == accuracy_score(Y, model.predict(X))


def test_a_forests_list_of_probabilities_is_a_score_for_each_label():
    X, Y = tags()
    blocks = RandomForestClassifier(5, max_depth=2, random_state=0).fit(X, Y).predict_proba(X)
    areas = [roc_auc_score(Y[label], block[:, 1]) for label, block in zip(Y, blocks, strict=True)]
    assert cl.evaluate(Y, blocks).per_class()["roc_auc"].tolist() == pytest.approx(areas)


def test_a_label_that_a_forest_always_or_never_saw_has_one_column():
    X, Y = tags()
    Y = Y.assign(dog=0, boat=1)
    forest = RandomForestClassifier(5, random_state=0).fit(X, Y)
    assert cl.from_estimator(forest, X, Y).matrix().counts.loc[["dog", "boat"], ["tp", "tn"]].to_dict("list") == {
        "tp": [0, 90],
        "tn": [90, 0],
    }
    with pytest.raises(cl.InputError, match=r"score: array 1 has shape \(90, 1\).*from_estimator"):
        cl.evaluate(Y, forest.predict_proba(X))


def test_one_hot_classes_are_not_taken_for_labels_in_silence():
    X, y = sample(3)
    with pytest.warns(cl.CutlineWarning, match="one-hot"):
        cl.from_estimator(LogisticRegression().fit(X, y), X, pd.get_dummies(y))


def test_collections_of_labels_cannot_be_fitted_on():
    with pytest.raises(cl.InputError, match="y: a model is fitted on a 0/1 column for each label"):
        cl.from_cv(KNeighborsClassifier(), [[0], [1], [2]], [{"sea"}, {"sea", "dog"}, set()])


def test_outputs_with_several_classes_each_are_refused():
    X, Y = tags()
    Y["dog"] += Y["sea"]
    with pytest.raises(cl.InputError, match="output 1 has classes other than 0 and 1"):
        cl.from_estimator(KNeighborsClassifier().fit(X, Y), X, Y)


@pytest.mark.parametrize("form", [lambda Y: Y, pd.DataFrame.to_numpy])
def test_several_labels_leave_out_the_rows_that_no_fold_tests(form):
    X, Y = tags()
    with pytest.warns(cl.CutlineWarning, match="no fold on 30 rows"):
        ev = cl.from_cv(KNeighborsClassifier(), X, form(Y), selection.TimeSeriesSplit(2))
    assert ev.per_class()["support"].tolist() == Y[30:].sum().tolist()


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
