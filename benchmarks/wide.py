"""Wide data: many classes, labels, groups and models."""

import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import samples
from samples import MILLION
from sklearn import metrics as sk
from timing import Line, spell, timed

import cutline as cl

IMAGENET = Path(__file__).parents[2] / "shared" / "data" / "imagenet_1000class.csv"


def imagenet() -> Iterator[Line]:
    if IMAGENET.is_file():
        name, frame = "ImageNet's predictions", pd.read_csv(IMAGENET)
        actual, predicted = frame["true"], frame["pred"]
    else:
        name, (actual, predicted) = "generated predictions", samples.classes(50_000, 1_000)

    def by_sklearn() -> None:
        sk.confusion_matrix(actual, predicted)
        sk.classification_report(actual, predicted)

    yield _over(
        f"`explore` on {name}, 1,000 classes",
        lambda: cl.explore(actual, predicted=predicted),
        "scikit-learn's matrix and `classification_report`",
        by_sklearn,
        5,
        2,
    )


def labels() -> Iterator[Line]:
    tags, scores = samples.labels(100_000, 200)
    yield _over(
        "`explore` on 100,000 rows × 200 labels",
        lambda: cl.explore(tags, scores),
        "`roc_auc_score`",
        lambda: sk.roc_auc_score(tags, scores),
        0.5,
        0.25,
    )


def wide_memory() -> Iterator[Line]:
    """A multi-label `curve` is left out: it has a row for every score, so the result alone is many times the input."""
    calls: dict[str, Callable[[cl.Evaluation], Any]] = {
        "`metrics`": lambda ev: ev.metrics(),
        "`intervals`": lambda ev: ev.intervals(),
        "`best` by macro F1": lambda ev: ev.best("f1_macro"),
        "`explore`": cl.explore,
    }
    cl.explore(*samples.labels(100, 3))  # Modules are loaded once, whatever the size of the input.
    for name, sample in {
        "100,000 rows × 200 labels": lambda: (*samples.labels(100_000, 200), None),
        "the same labels with weights": lambda: (*samples.labels(100_000, 200), samples.noise(100_000)),
        "the same labels in float32": lambda: (*samples.labels(100_000, 200, np.float32), None),
        "50,000 rows × 1,000 float32 score columns": lambda: (*samples.class_scores(50_000, 1_000), None),
    }.items():
        actual, scores, weight = sample()
        given = sum(one.nbytes for one in (actual, scores, weight) if one is not None) / 1e6
        for call, work in calls.items():
            tracemalloc.start()
            work(cl.evaluate(actual, scores, weight=weight))
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            yield Line(
                f"extra peak memory, {name}: {call}", f"{peak:.0f} MB; input {given:.0f} MB", peak / given, "×", 4, 2
            )


def groups() -> Iterator[Line]:
    actual, score = samples.binary(MILLION)
    frame = pd.DataFrame({"actual": actual, "score": score, "group": samples.groups(MILLION, 5_000)})
    yield _over(
        "`by_group` on 1M rows in 5,000 groups",
        lambda: cl.evaluate("actual", "score", data=frame, group="group").by_group(),
        "pandas' grouped `rank`",
        lambda: frame.groupby("group")["score"].rank(),
        3,
        1,
    )


def models() -> Iterator[Line]:
    actual, scores = samples.models(MILLION, 20)
    with tempfile.TemporaryDirectory() as folder:

        def write() -> None:
            compared = cl.compare({f"model {i}": cl.evaluate(actual, score) for i, score in enumerate(scores)})
            cl.report(compared, Path(folder, "report.html"))

        yield _over(
            "a report comparing 20 models on 1M rows",
            write,
            "20 `roc_auc_score` calls",
            lambda: [sk.roc_auc_score(actual, score) for score in scores],
            1,
            0.5,
        )


def _over(work: str, ours: Callable[[], Any], name: str, peer: Callable[[], Any], must: float, aim: float) -> Line:
    with tempfile.TemporaryDirectory() as folder:  # The first call of a process has its own lines.
        cl.report(cl.explore(np.array([0, 1]), [0.2, 0.8]), Path(folder, "report.html"))
    seconds, theirs = timed(ours)[0], timed(peer)[0]
    return Line(work, f"{spell(seconds)}; {name} {spell(theirs)}", seconds / theirs, "× as long", must, aim)
