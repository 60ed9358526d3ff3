"""Input that gives believable nonsense gets one warning that names the cause, and sound input gets none."""

import re
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

import cutline as cl

RANDOM = np.random.default_rng(0)
CLASSES = RANDOM.integers(3, size=300)
SCORES = softmax(RANDOM.normal(3 * np.eye(3)[CLASSES]), axis=1)
NAMES = np.array(["pos", "neg", "mixed"])
COIN = RANDOM.integers(2, size=300)
LIKELY = RANDOM.uniform(0.8, 1, 300)


def warnings_of(*arguments, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        cl.evaluate(*arguments, **options)
    return [str(one.message) for one in caught]


MISMATCHES = {
    "padding": ([-100, 0, 1, 2], {"predicted": [0, 0, 1, 2]}, "pass ignore=-100"),
    "padding beside scores": ([-100, 0, 1, 2], {"score": np.eye(4) * 0.9}, "pass ignore=-100"),
    "unlabelled rows": ([-1, 0, 1, 2], {"predicted": [0, 0, 1, 2]}, "pass ignore=-1."),
    "void pixels": ([255, 0, 1, 1], {"predicted": [0, 0, 1, 1]}, "pass ignore=255"),
    "padding token": (["O", "PER", "[PAD]"], {"predicted": ["O", "PER", "O"]}, "pass ignore='[PAD]'"),
    "case and spaces": (["yes", "no", "no"], {"predicted": [" yes", "No", "no"]}, "' yes' and 'yes'; 'No' and 'no'"),
    "full stop": (["yes", "no"], {"predicted": ["Yes.", "**no**"]}, "'Yes.' and 'yes'; '**no**' and 'no'"),
    "choices": (list("ABC"), {"predicted": list("aBC")}, "'a' and 'A'"),
    "among the actual": (["cat", "Cat ", "dog"], {"predicted": ["cat", "cat", "dog"]}, "'Cat ' and 'cat'"),
    "as no answer": (["yes", "no"], {"predicted": ["Yes", "no"], "unknown": "no_answer"}, "'Yes' and 'yes'"),
    "free text": (["yes", "no"], {"predicted": ["yes", "I cannot tell"]}, 'pass unknown="no_answer"'),
    "many other words": (list("ab") * 9, {"predicted": list("ab") * 6 + list("uvwxyz")}, "6 values that no row has"),
    "from 1 and from 0": (CLASSES + 1, {"predicted": SCORES.argmax(axis=1)}, "pass predicted + 1."),
    "signs and bits": ([-1, 1, -1, 1], {"predicted": [0, 1, 0, 1]}, ".map({0: -1, 1: 1})"),
    "codings at chance": (COIN, {"predicted": 1 + (CLASSES > 0)}, "pass predicted - 1."),
    "names and numbers": (["cat", "dog"], {"predicted": [0, 1]}, "No predicted label (0, 1) is an actual one"),
    "none answered": (["cat", "dog"], {"predicted": [0, 1], "unknown": "no_answer"}, "No predicted label"),
    "columns from 1": (CLASSES[CLASSES < 2] + 1, {"score": SCORES[CLASSES < 2]}, "pass labels=range(1, 4)"),
    "columns unsorted": (NAMES[CLASSES], {"score": SCORES}, "pass labels=['pos', 'neg', 'mixed']"),
    "one class": (["ok"] * 3, {"score": [0.1, 0.2, 0.7], "positive": "fraud"}, "Every row has the actual class 'ok'"),
    "confidence": ([1, 1, 0, 0] * 50, {"score": [0.99, 0.8, 0.9, 0.7] * 50}, "No score is under 0.5"),
    "sigmoid": ([1, 1, 1, 0, 0, 0], {"score": [40, 45, 50, 38, 39, 37.5], "logits": True}, "saturated"),
    "softmax": ([1, 0], {"score": [[0, 90], [0, 50]], "logits": True}, "saturated"),
}


@pytest.mark.parametrize("case", MISMATCHES)
def test_a_mismatch_gets_one_warning_with_its_fix(case):
    actual, options, words = MISMATCHES[case]
    (message,) = warnings_of(actual, **options)
    assert words in message


SOUND = {
    "a scale from -1": ([-1, 0, 1], {"predicted": [0, 0, 1]}),
    "a binary mask": ([0, 255, 255], {"predicted": [0, 0, 0]}),
    "listed labels": ([-100, 0, 1], {"predicted": [0, 0, 1], "labels": [-100, 0, 1]}),
    "letters in both cases": (list("aAb"), {"predicted": list("aAB")}),
    "languages": (["C", "C++", "C#"], {"predicted": ["C", "C#", "C#"]}),
    "a class that the sample lacks": (["cat", "dog"], {"predicted": ["cat", "red fox"]}),
    "few rows of many classes": ([3, 17, 250, 900], {"predicted": [3, 18, 250, 901]}),
    "no row of class 0": (CLASSES[CLASSES > 0], {"score": SCORES[CLASSES > 0]}),
    "sorted columns": (np.sort(NAMES)[CLASSES], {"score": SCORES}),
    "mostly positive rows": (RANDOM.random(300) < LIKELY, {"score": LIKELY}),
    "similarities": (COIN, {"score": RANDOM.normal(0.75 + 0.1 * COIN, 0.03)}),
    "large logits of one class": ([1, 1, 0, 0], {"score": [40, 50, -40, 2], "logits": True}),
    "probabilities": (COIN, {"score": expit(RANDOM.normal(2 * COIN - 1))}),
    "a confidence": ([1, 0, 0], {"score": [0.9, 0.8, 0.6], "predicted": [1, 0, 1]}),
}


@pytest.mark.parametrize("case", SOUND)
def test_sound_input_gets_no_warning(case):
    actual, options = SOUND[case]
    assert warnings_of(actual, **options) == []


def test_an_error_about_classes_names_the_padding_behind_it():
    with pytest.raises(cl.InputError, match=r"3 columns for 4 classes .* pass ignore=-100"):
        cl.evaluate([-100, 0, 1, 2] * 2, SCORES[:8])


def test_a_report_repeats_the_warning(tmp_path):
    with pytest.warns(cl.CutlineWarning) as caught:
        ev = cl.evaluate([-100, 0, 1, 2], predicted=[0, 0, 1, 2])
    assert str(caught[0].message) in cl.report(ev, tmp_path / "a.html").read_text("utf-8")


def test_the_examples_raise_no_warning():
    for name in cl.examples.__all__:
        with warnings.catch_warnings(action="error", category=cl.CutlineWarning):
            assert getattr(cl.examples, name)().dropped == 0


def test_the_published_files_raise_no_warning(shared):
    ecg = pd.read_csv(shared / "ecg_multilabel.csv")
    calls = [
        ("two_class_example", "truth", {"score": "Class1", "positive": "Class1"}),
        ("hpc_cv", "obs", {"score": ["VF", "F", "M", "L"]}),
        ("hpc_cv", "obs", {"predicted": "pred"}),
        *(("asah", "outcome", {"score": name, "positive": "Poor"}) for name in ("wfns", "s100b", "ndka")),
        *((name, "true", {"predicted": "pred"}) for name in ("cifar100_hierarchical", "imagenet_1000class")),
        ("compas", "two_year_recid", {"score": "decile_score"}),
        *(("census", "income", {"score": name, "positive": ">50K"}) for name in ("boosted", "logistic")),
        *(("biopsy", "cancer", {"score": name}) for name in ["cancerpredmarker"]),
    ]
    for file, actual, options in calls:
        assert warnings_of(actual, data=shared / f"{file}.csv", **options) == [], file
    truth, scores = (ecg.filter(regex=f"^{re.escape(prefix)}_") for prefix in ("true", "score"))
    assert warnings_of(truth, scores) == []


@pytest.mark.parametrize(
    ("actual", "predicted", "words"),
    [
        (["a", "b", "c", "-100"], list("abca"), "ignore='-100'"),
        (["0", "1", "2", "-100"], ["0", "1", "2", "word"], "ignore='-100'"),
        ([0, 1, 2, -999], [0, 1, 2, 0], "ignore=-999"),
        ([0, 1, 2, -9999], [0, 1, 2, 0], "ignore=-9999"),
        (["spam", "not spam"], ["spam", "not_spam"], "'not_spam' and 'not spam'"),
        (["spam", "not-spam"], ["spam", "not_spam"], "'not_spam' and 'not-spam'"),
        (["pos", "neg", "neutral"], ["positive", "negative", "neutral"], "'neg' and 'negative'; 'pos' and 'positive'"),
    ],
)
def test_padding_and_other_spellings_are_named(actual, predicted, words):
    with pytest.warns(cl.CutlineWarning, match=words):
        cl.evaluate(actual * 30, predicted=predicted * 30)


@pytest.mark.parametrize(
    ("actual", "predicted"),
    [
        (["-100", "0", "100"], ["-100", "0", "0"]),
        (["1-2", "1 2", "-1", "1"], ["1-2", "1 2", "-1", "1"]),
        (["car", "cart", "dog"], ["car", "carton", "dog"]),
    ],
)
def test_scales_ranges_and_related_words_are_separate_classes(actual, predicted):
    assert set(cl.evaluate(actual * 30, predicted=predicted * 30).labels) == {*actual, *predicted}
