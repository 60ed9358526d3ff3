"""The confusion matrix of `from_estimator` and `from_cv` is that of `predict`, over scikit-learn's classifiers."""

import inspect
import warnings

import numpy as np
import pytest
from sklearn import ensemble, multiclass, multioutput
from sklearn import model_selection as selection
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_classification, make_multilabel_classification
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.feature_selection import RFE
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import confusion_matrix, f1_score, make_scorer, multilabel_confusion_matrix
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.semi_supervised import SelfTrainingClassifier
from sklearn.svm import SVC
from sklearn.utils import all_estimators, assert_all_finite, get_tags

import cutline as cl
from cutline.api.evaluation import unwrap

pytestmark = pytest.mark.filterwarnings("ignore")  # Small models on few rows do not converge.

QUICK = {"n_estimators": 3, "max_iter": 15, "random_state": 0, "cv": 2, "Cs": 2, "hidden_layer_sizes": (4,)}
QUICK |= {"min_samples_leaf": 4, "radius": 99, "min_categories": 99}


def quick(kind):
    parameters = inspect.signature(kind).parameters
    return kind(**{name: value for name, value in QUICK.items() if name in parameters})


CLASSIFIERS = {
    name: quick(kind)
    for name, kind in all_estimators("classifier")
    if not {"estimator", "estimators"} & inspect.signature(kind).parameters.keys() or name.startswith(("Ada", "Bag"))
}
CLASSIFIERS["GaussianProcessClassifier"].set_params(optimizer=None)
CLASSIFIERS["SVC with probabilities"] = SVC(probability=True, random_state=0)
CLASSIFIERS["SVC by pairs"] = SVC(decision_function_shape="ovo")
CLASSIFIERS["Random guess"] = clone(CLASSIFIERS["DummyClassifier"]).set_params(strategy="uniform")

HALVES = selection.StratifiedShuffleSplit(1, test_size=0.5, random_state=0)
NAMES = np.array(["ham", "spam", "eggs"])


def fixed(model, **options):
    return selection.FixedThresholdClassifier(model, threshold=0.3, **options)


def tuned(model, **options):
    return selection.TunedThresholdClassifierCV(model, cv=HALVES, thresholds=8, **options)


def search(model):
    return selection.GridSearchCV(model, {}, cv=HALVES)


def frozen(model):
    return FrozenEstimator(clone(model).fit(*DATA[2]))


def stacked(model, final):
    return ensemble.StackingClassifier([("model", model)], final, cv=2)


ANY_CLASSES = {
    "bare": lambda model: model,
    "pipeline": make_pipeline,
    "grid search": search,
    "random search": lambda model: selection.RandomizedSearchCV(model, {}, n_iter=1, cv=HALVES),
    "halving search": lambda model: selection.HalvingGridSearchCV(model, {}, cv=HALVES, random_state=0),
    "calibrated": lambda model: CalibratedClassifierCV(model, cv=HALVES),
    "one-vs-rest": multiclass.OneVsRestClassifier,
    "one-vs-one": multiclass.OneVsOneClassifier,
    "output code": lambda model: multiclass.OutputCodeClassifier(model, code_size=1, random_state=1),
    "bagging": lambda model: ensemble.BaggingClassifier(model, 2, random_state=0),
    "boosting": lambda model: ensemble.AdaBoostClassifier(model, n_estimators=2, random_state=0),
    "hard voting": lambda model: ensemble.VotingClassifier([("a", model), ("b", GaussianNB())]),
    "soft voting": lambda model: ensemble.VotingClassifier([("a", model), ("b", GaussianNB())], voting="soft"),
    "stacking": lambda model: stacked(model, GaussianNB()),
    "last in a stack": lambda model: stacked(GaussianNB(), model),
    "self-training": lambda model: SelfTrainingClassifier(model, max_iter=1),
    "feature elimination": lambda model: RFE(model, n_features_to_select=4),
}
TWO_CLASSES = {
    "fixed": fixed,
    "fixed for the first class": lambda model: fixed(model, pos_label="ham"),
    "fixed on margins": lambda model: fixed(model, response_method="decision_function"),
    "tuned": tuned,
    "tuned for the first class": lambda model: tuned(model, scoring=make_scorer(f1_score, pos_label="ham")),
    "fixed in a pipeline in a search": lambda model: search(make_pipeline(fixed(model))),
    "tuned and frozen in a pipeline": lambda model: make_pipeline(frozen(tuned(model))),
    "fixed around frozen": lambda model: fixed(frozen(model)),
    "fixed and calibrated": lambda model: CalibratedClassifierCV(fixed(model), cv=HALVES),
    "fixed and last in a stack": lambda model: stacked(GaussianNB(), fixed(model)),
    "fixed in one-vs-rest": lambda model: multiclass.OneVsRestClassifier(fixed(model)),
}
SEVERAL_LABELS = {
    "bare": lambda model: model,
    "one-vs-rest": multiclass.OneVsRestClassifier,
    "multi-output": multioutput.MultiOutputClassifier,
    "chain": lambda model: multioutput.ClassifierChain(model, order=[2, 0, 1]),
    "fixed in multi-output": lambda model: make_pipeline(multioutput.MultiOutputClassifier(fixed(model))),
    "tuned in a chain": lambda model: multioutput.ClassifierChain(tuned(model), order=[2, 0, 1]),
}


def classes_data(classes):
    X, y = make_classification(72, 4, n_informative=3, n_redundant=0, n_classes=classes, flip_y=0.1, random_state=0)
    return (X - X.min()).round(1), NAMES[y].astype(object)  # Naive Bayes needs features that are not negative.


DATA = {
    2: classes_data(2),
    3: classes_data(3),
    "labels": make_multilabel_classification(72, 4, n_classes=3, random_state=0),
}
WRAPPERS = {2: ANY_CLASSES | TWO_CLASSES, 3: ANY_CLASSES, "labels": SEVERAL_LABELS}
# These differ in which scores they have, and in how `predict` follows them. Each goes inside every wrapper.
KINDS = ("LogisticRegression", "DecisionTreeClassifier", "SVC with probabilities", "SVC by pairs")
STRIDE = 16  # The others take turns, which keeps the test quick. With 1, every classifier meets every wrapper.


def cases():
    for data, wrappers in WRAPPERS.items():
        for turn, wrapper in enumerate(wrappers):
            names = [
                name
                for position, name in enumerate(CLASSIFIERS)
                if name in KINDS or wrapper == "bare" or (position + turn) % STRIDE == 0
            ]
            yield pytest.param(data, wrapper, names, id=f"{data}-{wrapper}")


def evaluated(call, *arguments, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", cl.CutlineWarning)
        ev = call(*arguments, **options)
    return ev, [str(one.message) for one in caught if one.category is cl.CutlineWarning]


def expected_labels(model, X, ev, positive):
    """What `predict` gives, but for the documented tie: at the default, a probability of 0.5 is positive."""
    predicted = np.array(model.predict(X))
    if ev.threshold != 0.5 or unwrap(ev).explicit_threshold is not None or not hasattr(model, "predict_proba"):
        return predicted
    scores = model.predict_proba(X)
    if positive is not None:
        predicted[scores[:, list(model.classes_).index(positive)] == 0.5] = positive
    else:
        predicted[(np.column_stack([one[:, 1] for one in scores]) if isinstance(scores, list) else scores) == 0.5] = 1
    return predicted


def check_law(ev, messages, parts, positive):
    """`parts` holds each fitted model, with the rows that it is tested on."""
    models = [model for model, _, _ in parts]
    has_scores = any(hasattr(models[0], name) for name in ("predict_proba", "decision_function"))
    has_slider = "roc_auc" in ev.per_class()
    assert (has_scores and not has_slider) == any("without scores" in message for message in messages)
    if unwrap(ev).is_tuned:  # The documented default for bare margins.
        assert not hasattr(models[0], "predict_proba")
        ev = ev.at(0)
    actual = np.concatenate([y for _, _, y in parts])
    predicted = np.concatenate([expected_labels(model, X, ev, positive) for model, X, _ in parts])
    if ev.task == "multilabel":
        expected = multilabel_confusion_matrix(actual, predicted).reshape(-1, 4)
        assert ev.matrix().counts[["tn", "fp", "fn", "tp"]].to_numpy().tolist() == expected.tolist()
    else:
        assert ev.matrix().counts.to_numpy().tolist() == confusion_matrix(actual, predicted, labels=ev.labels).tolist()
        assert positive is None or (ev.task, ev.labels[0]) == ("binary", positive)


def fit(model, X, y, X_test):
    """Return None for a combination that scikit-learn itself refuses, or whose probabilities are NaN."""
    try:
        fitted = clone(model).fit(X, y)
        fitted.predict(X_test)
        if hasattr(fitted, "predict_proba"):
            assert_all_finite(np.hstack(fitted.predict_proba(X_test)))
    except (ValueError, TypeError, AttributeError, IndexError):
        return None
    return fitted


@pytest.mark.parametrize(("data", "wrapper", "names"), list(cases()))
def test_the_matrix_is_that_of_predict(data, wrapper, names):
    X, y = DATA[data]
    splits = [(np.arange(0, 72, 2), np.arange(1, 72, 2)), (np.arange(1, 72, 2), np.arange(0, 72, 2))]
    checked = []
    for name in names:
        base = CLASSIFIERS[name]
        if data == "labels" and wrapper == "bare" and not get_tags(base).classifier_tags.multi_label:
            continue
        try:
            model = WRAPPERS[data][wrapper](base)
        except (ValueError, TypeError):  # Freezing fits the model.
            continue
        parts = [(fit(model, X[train], y[train], X[test]), X[test], y[test]) for train, test in splits]
        if any(fitted is None for fitted, _, _ in parts):
            continue
        try:
            for positive in ("ham", "spam") if data == 2 else (None,):
                check_law(*evaluated(cl.from_estimator, *parts[0], positive=positive), parts[:1], positive)
            if data == 3:
                wrapped = FrozenEstimator(parts[0][0]), *parts[0][1:]
                check_law(*evaluated(cl.from_estimator, *wrapped), parts[:1], None)
            check_law(*evaluated(cl.from_cv, model, X, y, splits, positive=positive), parts, positive)
        except Exception as error:
            error.add_note(f"The classifier is {name}.")
            raise
        checked.append(name)
    assert "LogisticRegression" in checked or "DecisionTreeClassifier" in checked
