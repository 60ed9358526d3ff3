from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from joblib import parallel_config
from scipy import sparse
from scipy.special import expit
from sklearn import config_context
from sklearn import model_selection as selection
from sklearn.datasets import make_classification, make_multilabel_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, f1_score, make_scorer, r2_score, roc_auc_score
from sklearn.multiclass import OneVsRestClassifier, OutputCodeClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.neighbors import KNeighborsClassifier, RadiusNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import cutline as cl
from cutline.api.evaluation import unwrap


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


@pytest.mark.parametrize("model", [LogisticRegression(), SVC(), OutputCodeClassifier(SVC(), random_state=0)])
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
    ("cv", "message"),
    [
        (selection.TimeSeriesSplit(3), "no fold on 30 rows"),
        (selection.RepeatedKFold(n_splits=2, n_repeats=2, random_state=0), "120 rows more than once"),
    ],
)
def test_a_splitter_that_does_not_test_each_row_once_is_pointed_out(table, cv, message):
    X, y = sample()
    with pytest.warns(cl.CutlineWarning, match=message):
        ev = cl.from_cv(LogisticRegression(), table(X), y.tolist(), cv, weight=[2] * 120)
    each = selection.cross_val_score(LogisticRegression(), X, y, cv=cv)
    assert ev.by_fold()["accuracy"].tolist() == pytest.approx(each)


def test_groups_stay_in_one_fold():
    X, y = sample()
    patients, cv = np.arange(120) % 12, selection.StratifiedGroupKFold(3)
    with parallel_config("threading"):
        ev = cl.from_cv(LogisticRegression(), X, y, cv, groups=patients, n_jobs=2, data=X.assign(patient=patients))
    assert sum(cl.Evaluation(fold).rows()["patient"].nunique() for fold in unwrap(ev).parts("fold").values()) == 12


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
@pytest.mark.parametrize(
    ("cv", "argument", "message"),
    [
        (3, "groups", "they have no effect when cv is a number of folds"),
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
    random = np.random.default_rng(0)
    y = random.choice(["a", "b"], 200)
    x = random.normal(y == "a")[:, None]
    scoring = make_scorer(f1_score, pos_label=positive)
    for model in (
        selection.FixedThresholdClassifier(
            LogisticRegression(), threshold=0.2, pos_label=positive, response_method=method
        ),
        selection.TunedThresholdClassifierCV(LogisticRegression(), scoring=scoring, response_method=method, cv=2),
    ):
        ev = cl.from_estimator(model.fit(x, y), x, y)
        assert ev.labels[0] == positive
        assert (
            ev.rows(predicted=positive).index.sort_values().tolist()
            == np.flatnonzero(model.predict(x) == positive).tolist()
        )


def flagged_rows(ev):
    return sorted(ev.rows(predicted=ev.labels[0]).index)


def page_text(ev, tmp_path):
    cl.report(ev, tmp_path / "report.html")
    return (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("wrap", [lambda model: model, make_pipeline, FrozenEstimator])
@pytest.mark.parametrize("classes", [3, 4])
def test_margins_for_pairs_of_classes_are_not_taken_for_class_scores(wrap, classes):
    X, y = make_classification(120, 5, n_informative=3, n_classes=classes, random_state=0)
    model = wrap(SVC(decision_function_shape="ovo").fit(X, y))
    with pytest.warns(cl.CutlineWarning, match="a column for each pair of classes"):
        ev = cl.from_estimator(model, X, y)
    assert ev.metrics()["accuracy"] == accuracy_score(y, model.predict(X)) and "roc_auc_macro" not in ev.metrics()


def test_a_pairwise_model_inside_one_vs_rest_keeps_its_scores():
    X, y = sample(3)
    model = OneVsRestClassifier(SVC(decision_function_shape="ovo")).fit(X, y)
    expected = roc_auc_score(pd.get_dummies(y), model.decision_function(X))
    assert cl.from_estimator(model, X, y).metrics()["roc_auc_macro"] == pytest.approx(expected)


@pytest.mark.parametrize(("positive", "threshold"), [(None, 0.15), ("bad", 0.15), ("ok", 0.85)])
def test_a_threshold_at_the_end_of_a_pipeline_is_the_evaluations(positive, threshold):
    X, y = (part.to_numpy() for part in sample())
    last = selection.FixedThresholdClassifier(LogisticRegression(), threshold=0.15, pos_label="bad")
    model = make_pipeline(StandardScaler(), last)
    folded, ev = cl.from_cv(model, X, y, positive=positive), cl.from_estimator(model.fit(X, y), X, y, positive=positive)
    assert (ev.threshold, folded.threshold, ev.labels[0]) == (threshold, threshold, positive or "bad")
    assert flagged_rows(ev) == np.flatnonzero(model.predict(X) == ev.labels[0]).tolist()
    assert flagged_rows(folded) == np.flatnonzero(selection.cross_val_predict(model, X, y) == ev.labels[0]).tolist()
    stated = cl.from_estimator(model, X, y, positive="ok", threshold=0.4)
    assert flagged_rows(stated) == np.flatnonzero(model.predict_proba(X)[:, 1] >= 0.4).tolist()


def test_logits_turn_a_models_threshold_into_its_sigmoid():
    X, y = (part.to_numpy() for part in sample())
    model = selection.FixedThresholdClassifier(SVC(), threshold=0.7).fit(X, y)
    ev = cl.from_estimator(model, X, y, logits=True)
    assert ev.threshold == pytest.approx(expit(0.7))
    assert flagged_rows(ev) == np.flatnonzero(model.predict(X) == "ok").tolist()


def test_thresholds_that_differ_by_fold_give_the_predicted_labels(tmp_path):
    X, y = make_classification(300, flip_y=0.3, random_state=1)
    model = selection.TunedThresholdClassifierCV(LogisticRegression(), cv=2, thresholds=10)
    with pytest.warns(cl.CutlineWarning, match="a different threshold in each fold"):
        ev = cl.from_cv(model, X, y)
    assert ev.by_fold()["accuracy"].tolist() == pytest.approx(selection.cross_val_score(model, X, y))
    assert "a different threshold in each fold" in page_text(ev, tmp_path)
    each = selection.cross_val_score(model, X, y, scoring="roc_auc")
    assert cl.from_cv(model, X, y, threshold=0.5).by_fold()["roc_auc"].tolist() == pytest.approx(each)


@pytest.mark.filterwarnings("ignore:The `probability` parameter", "ignore:Attribute `prob")
def test_an_svc_with_probabilities_keeps_them_where_a_threshold_gives_its_predictions():
    X, y = make_classification(300, weights=[0.75], flip_y=0.3, random_state=0)
    model = SVC(probability=True, random_state=0).fit(X, y)
    assert (model.predict_proba(X).argmax(axis=1) != model.predict(X)).any()
    ev = cl.from_estimator(model, X, y)
    assert flagged_rows(ev) == np.flatnonzero(model.predict(X)).tolist()
    assert ev.rows().sort_index()["score"].tolist() == model.predict_proba(X)[:, 1].tolist()
    assert cl.compare({"svc": ev}).models["svc"].threshold == ev.best().threshold


def test_bare_margins_keep_their_scale_and_the_threshold_of_peak_f1():
    X, y = (part.to_numpy() for part in sample())
    model = SVC().fit(X, y)
    ev = cl.from_estimator(model, X, y, positive="bad")
    assert ev.rows().sort_index()["score"].tolist() == (-model.decision_function(X)).tolist()
    assert ev.threshold == ev.best("f1").threshold


def test_a_common_class_that_was_assumed_positive_is_pointed_out():
    X, y = make_classification(100, weights=[0.2], flip_y=0, random_state=0)
    y = np.array(["fraud", "ok"])[y]
    for model in (SVC(), LogisticRegression()):
        with pytest.warns(cl.CutlineWarning, match="taken to be 'ok', which is 80% of the rows"):
            cl.from_estimator(model.fit(X, y), X, y)


def test_each_label_gets_its_own_threshold_in_any_order_of_labels():
    X, Y = tags()
    model = MultiOutputClassifier(selection.TunedThresholdClassifierCV(LogisticRegression(), cv=2)).fit(X, Y)
    ev = cl.from_estimator(model, X, Y, labels=["boat", "sea", "dog"])
    assert ev.threshold == {label: one.best_threshold_ for label, one in zip(Y, model.estimators_, strict=True)}
    assert ev.metrics()["exact_match"] == accuracy_score(Y, model.predict(X))


def foreign_model(classes, **methods):
    """A model of another library, which has only these methods."""
    return SimpleNamespace(classes_=np.array(classes), **methods)


SCORES = np.array([0.1, 0.28, 0.33, 0.6, 0.9])
ACTUAL = ["no", "no", "yes", "no", "yes"]


def probabilities(X):
    return np.column_stack([1 - X, X])


def test_a_foreign_models_hidden_threshold_is_found():
    model = foreign_model(["no", "yes"], predict_proba=probabilities, predict=lambda X: np.where(X > 0.3, "yes", "no"))
    ev = cl.from_estimator(model, SCORES, ACTUAL)
    assert (ev.threshold, flagged_rows(ev)) == (0.3, [2, 3, 4])


def test_a_foreign_model_whose_predictions_ignore_its_scores_is_evaluated_by_its_labels():
    model = foreign_model(["no", "yes"], predict_proba=probabilities, predict=lambda X: np.array(ACTUAL)[:, None])
    with pytest.warns(cl.CutlineWarning, match="No threshold on the model's predict_proba reproduces its predict"):
        ev = cl.from_estimator(model, SCORES, ACTUAL)
    assert (ev.task, ev.threshold, flagged_rows(ev)) == ("binary", None, [2, 4])


def test_margins_take_the_place_of_probabilities_that_predict_does_not_follow():
    model = foreign_model(
        ["no", "yes"],
        predict_proba=lambda X: probabilities(X[::-1]),
        decision_function=lambda X: 10 * X - 3,
        predict=lambda X: np.where(X > 0.3, "yes", "no"),
    )
    with pytest.warns(cl.CutlineWarning, match="the scores are those of its decision_function"):
        ev = cl.from_estimator(model, SCORES, ACTUAL)
    assert (ev.threshold, flagged_rows(ev)) == (0, [2, 3, 4])


@pytest.mark.parametrize("methods", [{}, {"predict": lambda X: X}])
def test_a_foreign_model_that_predicts_no_labels_is_evaluated_by_its_scores(methods):
    ev = cl.from_estimator(foreign_model(["no", "yes"], predict_proba=probabilities, **methods), SCORES, ACTUAL)
    assert (ev.threshold, flagged_rows(ev)) == (0.5, [3, 4])


def test_small_margins_are_not_taken_for_probabilities():
    model = foreign_model(["no", "yes"], decision_function=lambda X: X, predict=lambda X: ["yes"] * len(X))
    assert flagged_rows(cl.from_estimator(model, SCORES, ACTUAL)) == [0, 1, 2, 3, 4]


def test_two_columns_of_margins_count_by_their_difference():
    model = foreign_model(
        ["no", "yes"],
        decision_function=lambda X: np.column_stack([np.full(len(X), 3.0), 10 * X]),
        predict=lambda X: np.where(10 * X > 3, "yes", "no"),
    )
    ev = cl.from_estimator(model, SCORES, ACTUAL)
    assert (ev.threshold, flagged_rows(ev)) == (0, [2, 3, 4])


def test_a_foreign_models_pairwise_margins_are_recognised_by_their_votes():
    X, y = sample(3)
    inner = SVC(decision_function_shape="ovo").fit(X, y)
    model = foreign_model(inner.classes_, decision_function=inner.decision_function, predict=inner.predict)
    with pytest.warns(cl.CutlineWarning, match="a column for each pair of classes"):
        assert cl.from_estimator(model, X, y).metrics()["accuracy"] == inner.score(X, y)


@pytest.mark.filterwarnings("ignore:Outlier label")
@pytest.mark.parametrize("classes", [2, 3])
def test_an_outlier_label_is_counted_as_predicted(classes):
    X, y = sample(classes)
    model = RadiusNeighborsClassifier(1.5, outlier_label="far").fit(X[:60], y[:60])
    with pytest.warns(cl.CutlineWarning, match="a label that is not among its classes_"):
        ev = cl.from_estimator(model, X, y)
    assert ev.matrix().counts["far"].sum() == (model.predict(X) == "far").sum() > 0


@pytest.mark.parametrize(
    "marks",
    [{}, {"_estimator_type": "regressor"}, {"__sklearn_tags__": Ridge().__sklearn_tags__}],
    ids=["unmarked", "before tags", "tags"],
)
def test_a_regressor_that_has_classes_is_a_regression(marks):
    model = foreign_model([0, 1] if marks else [], predict=lambda X: 10 * X, **marks)
    ev = cl.from_estimator(model, SCORES, [1, 3, 3, 6, 8])
    assert ev.metrics()["r2"] == pytest.approx(r2_score([1, 3, 3, 6, 8], 10 * SCORES))


@pytest.mark.parametrize("form", [sparse.coo_matrix, sparse.coo_array, sparse.dia_matrix])
@pytest.mark.filterwarnings("ignore:Constructing a DIA matrix")
def test_any_sparse_matrix_can_be_cross_validated(form):
    X, y = sample()
    each = selection.cross_val_score(LogisticRegression(), form(X.to_numpy()), y)
    ev = cl.from_cv(LogisticRegression(), form(X.to_numpy()), y)
    assert ev.by_fold()["accuracy"].tolist() == pytest.approx(each)


def inner_search():
    return selection.GridSearchCV(LogisticRegression(), {"C": [0.001, 1]}, cv=selection.GroupKFold(2))


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("in_pipeline", [False, True])
def test_groups_reach_an_inner_search(routing, in_pipeline):
    X, y = sample()
    patients, cv = np.arange(120) % 12, selection.GroupKFold(3)
    model = make_pipeline(StandardScaler(), inner_search()) if in_pipeline else inner_search()
    name = "gridsearchcv__groups" if in_pipeline and not routing else "groups"
    with config_context(enable_metadata_routing=routing):
        each = selection.cross_val_score(
            model, X, y, cv=cv, groups=None if routing else patients, params={name: patients}
        )
        assert cl.from_cv(model, X, y, cv, groups=patients).by_fold()["accuracy"].tolist() == pytest.approx(each)
        assert cl.from_cv(LogisticRegression(), X, y, cv, groups=patients).matrix().counts.to_numpy().sum() == 120


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_groups_that_only_an_inner_search_uses_are_pointed_out():
    X, y = sample()
    patients = np.arange(120) % 12
    with pytest.warns(cl.CutlineWarning, match="Only the model's own splitter uses groups: fold 1 both trains"):
        ev = cl.from_cv(inner_search(), X, y, 3, groups=patients)
    each = selection.cross_val_score(inner_search(), X, y, cv=3, params={"groups": patients})
    assert ev.by_fold()["accuracy"].tolist() == pytest.approx(each)


def test_a_search_that_picks_different_kinds_of_model_never_mixes_their_scores():
    X, y = make_classification(120, 5, flip_y=0.3, random_state=0)
    splits = [(np.arange(40), np.arange(60, 120)), (np.arange(60, 120), np.arange(60))]

    def by_size(model, X, y):
        """Prefer the SVC in the smaller fold only."""
        return float(hasattr(model, "predict_proba") == (len(X) > 20))

    model = selection.GridSearchCV(Pipeline([("last", SVC())]), {"last": [SVC(), KNeighborsClassifier()]}, cv=2)
    model.set_params(scoring=by_size)
    with pytest.warns(cl.CutlineWarning, match="do not give the same kind of score"):
        ev = cl.from_cv(model, X, y, splits)
    assert flagged_rows(ev) == np.flatnonzero(selection.cross_val_predict(model, X, y, cv=splits)).tolist()
