"""Tables of predictions, and how their lazy and in-memory evaluations are compared."""

import numpy as np
import pandas as pd
from pandas.testing import assert_frame_equal, assert_series_equal

import cutline as cl

LABEL, SCORE, WEIGHT, GROUP, AMOUNT = "is.fraud", 'the "score"', "row `weight`", "it's a.region", "^amount.*$"
ROWS = 30_000
OF_CURVE = ["roc_auc", "average_precision", "eer", "peak_f1", "roc_auc_macro", "roc_auc_weighted"]


def fraud(rows=ROWS, gaps=False):
    """Scores crowd toward 0, and a third of them are ties."""
    random = np.random.default_rng(0)
    positive = random.random(rows) < 0.1
    score = 1 / (1 + np.exp(-random.normal(3 * positive - 4, 2)))
    frame = pd.DataFrame(
        {
            LABEL: np.where(positive, "it's fraud", "ok"),
            SCORE: np.where(random.random(rows) < 1 / 3, score.round(2), score),
            WEIGHT: random.integers(0, 4, rows) / 2,
            GROUP: pd.array(random.integers(1, 4, rows), "Int64"),
            AMOUNT: random.lognormal(3, 1, rows),
            "id": np.arange(rows),
        }
    )
    if gaps:
        frame.loc[:4, LABEL] = frame.loc[3:9, SCORE] = frame.loc[20:21, GROUP] = None
        frame.loc[30, SCORE] = np.inf
    return frame


def pets(rows=ROWS):
    random = np.random.default_rng(1)
    names, actual = np.array(["pet/cat", "pet/dog", "wild/fox"]), random.integers(0, 3, rows)
    logits = random.normal(size=(rows, 3)) + 1.5 * np.eye(3)[actual]
    frame = pd.DataFrame(np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True), columns=names)
    frame.iloc[:100] = [0.4, 0.4, 0.2]
    guess = names[np.where(random.random(rows) < 0.7, actual, random.integers(0, 3, rows))]
    return frame.assign(pet=names[actual], guess=guess, sure=random.random(rows), site=random.integers(0, 2, rows))


def both(frame, table, *columns, **options):
    return (cl.evaluate(*columns, data=data, **options) for data in (table, frame))


def of_fraud(frame, table, **options):
    return both(frame, table, LABEL, SCORE, positive="it's fraud", **options)


def assert_same(ev, exact, threshold=None):
    assert_frame_equal(ev.matrix(threshold).counts, exact.matrix(threshold).counts)
    ours, theirs = ev.metrics(threshold), exact.metrics(threshold)
    assert_series_equal(*(one.drop(OF_CURVE, errors="ignore") for one in (ours, theirs)), rtol=1e-9)
    for name in ours.index[ours.index.str.startswith("roc_auc")]:
        assert abs(ours[name] - theirs[name]) <= ev.auc_error + 1e-12 <= 1e-4
