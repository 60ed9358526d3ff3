"""The same figures from cutline and from other libraries. No time is given unless they agree."""

import json
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import rapidstats.metrics as rapid
import samples
from samples import MILLION
from sklearn import metrics as sk
from timing import Line, spell, timed

import cutline as cl


def binary_figures(actual: np.ndarray, score: np.ndarray) -> list[float]:
    ev = cl.evaluate(actual, score)
    cells, values = ev.matrix(), ev.metrics()
    return [cells.tn, cells.fp, cells.fn, cells.tp, values["roc_auc"], values["average_precision"], ev.best("f1").value]


def binary() -> Iterator[Line]:
    actual, score = samples.binary(10 * MILLION)

    def by_sklearn() -> list[float]:
        precision, recall, _ = sk.precision_recall_curve(actual, score)
        return [
            *sk.confusion_matrix(actual, score >= 0.5).ravel(),
            sk.roc_auc_score(actual, score),
            sk.average_precision_score(actual, score),
            np.max(2 * precision * recall / np.maximum(precision + recall, 1e-300)),
        ]

    def by_rapidstats() -> list[float]:
        cells = rapid.confusion_matrix(actual, score >= 0.5)
        return [
            *(cells.tn, cells.fp, cells.fn, cells.tp),
            rapid.roc_auc(actual, score),
            rapid.average_precision(actual, score),
            rapid.confusion_matrix_at_thresholds(actual, score, metrics=["fbeta"])["value"].max(),
        ]

    ours, sort = timed(lambda: binary_figures(actual, score)), timed(lambda: np.sort(score))[0]
    yield _against("10M scores: matrix, ROC AUC, AP, best F1", ours, "scikit-learn", by_sklearn, 15, 30)
    yield _against("the same", ours, "rapidstats", by_rapidstats, 3, 5)
    yield Line("the same", f"{spell(ours[0])}; one `np.sort` {spell(sort)}", ours[0] / sort, "× as long", None, 2.5)


def classes() -> Iterator[Line]:
    yield _per_class("10M rows, 100 classes: matrix, per-class metrics", *samples.classes(10 * MILLION, 100), 15, 40)


def text() -> Iterator[Line]:
    frame = samples.texts(MILLION)
    yield _per_class("1M rows of text labels in pandas: the same", frame["actual"], frame["predicted"], 10, 20)


def page() -> Iterator[Line]:
    actual, score = samples.binary(MILLION)

    def by_sklearn() -> list[float]:
        (fpr, tpr, _), (precision, recall, _) = sk.roc_curve(actual, score), sk.precision_recall_curve(actual, score)
        return [np.trapezoid(tpr, fpr), -np.diff(recall) @ precision[:-1]]

    cl.explore(actual[:1_000], score[:1_000])  # The first page of a process has its own line.
    seconds, explorer = timed(lambda: cl.explore(actual, score))
    known = json.loads(explorer._page)["subject"]["known"]
    ours = seconds, [known[name]["value"] for name in ("roc_auc", "average_precision")]
    yield _against("`explore` to a built page, 1M rows", ours, "scikit-learn's ROC and PR curves", by_sklearn, 1, 3)


def _per_class(work: str, actual: Any, predicted: Any, must: float, aim: float) -> Line:
    def by_cutline() -> np.ndarray:
        ev = cl.evaluate(actual, predicted=predicted)
        return np.append(ev.matrix().counts, ev.per_class()[["precision", "recall", "f1", "support"]].T)

    def by_sklearn() -> np.ndarray:
        return np.append(sk.confusion_matrix(actual, predicted), sk.precision_recall_fscore_support(actual, predicted))

    return _against(work, timed(by_cutline), "scikit-learn", by_sklearn, must, aim)


def _against(work: str, ours: tuple[float, Any], name: str, peer: Callable[[], Any], must: float, aim: float) -> Line:
    seconds, figures = timed(peer)
    np.testing.assert_allclose(ours[1], figures, rtol=1e-9, err_msg=f"cutline and {name} disagree")
    return Line(work, f"{spell(ours[0])}; {name} {spell(seconds)}", seconds / ours[0], "× as fast", must, aim, True)
