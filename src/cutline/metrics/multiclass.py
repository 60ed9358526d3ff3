"""The table of multi-class metrics: binary ones averaged over classes, and formulas on the whole matrix."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.counts.cells import Cells
from cutline.inputs.arrays import Floats
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric, by_name

AVERAGES: dict[Any, str] = {
    "macro": "The mean {} of the classes: each class counts alike.",
    "weighted": "The mean {} of the classes, weighted by their actual rows.",
    "micro": "The {} of all the classes’ counts added up: each row counts alike.",
}


@dataclass(frozen=True, eq=False)
class Totals:
    """Sums over the classes, for the formulas that are no average."""

    total: Any
    right: Any
    chance: Any  # The sum of actual × predicted.
    actual_spread: Any  # The sum of actual × (total − actual).
    predicted_spread: Any

    @classmethod
    def of(cls, classes: Cells) -> "Totals":
        actual, predicted = (np.asarray(classes.tp + wrong, np.float64) for wrong in (classes.fn, classes.fp))
        spreads = ((side * (side.sum() - side)).sum() for side in (actual, predicted))
        total, right = actual.sum(), classes.tp.sum()
        # By way of its distance from right × total, which is then exactly 0 for a constant answer.
        chance = right * total - (1.0 * classes.tp * classes.tn - 1.0 * classes.fp * classes.fn).sum()
        return cls(total, right, chance, *spreads)


def _averaged(name: str, over: Any) -> Metric:
    metric = BINARY[name]
    word = metric.title if name == "f1" else metric.title.lower()
    sentence = AVERAGES[over].format(word)
    return replace(
        metric,
        name=f"{name}_{over}",
        title=f"{over.title()} {word}",
        sentence=sentence,
        undefined="",
        over=over,
    )


MULTICLASS = by_name(
    Metric(
        "accuracy",
        "Accuracy",
        lambda t: t.right / t.total,
        "{right} of all {total} rows are classified correctly.",
    ),
    *(_averaged(name, over) for over in AVERAGES for name in ("precision", "recall", "f1")),
    Metric(
        "balanced_accuracy",
        "Balanced accuracy",
        BINARY["recall"].formula,
        "The mean recall of the classes that have actual rows.",
        over="actual",
    ),
    Metric(
        "average_accuracy",
        "Average accuracy",
        BINARY["accuracy"].formula,
        "The mean accuracy of each class against the rest. More classes push it up.",
        over="macro",
    ),
    replace(
        BINARY["mcc"],
        formula=lambda t: (t.right * t.total - t.chance) / (t.actual_spread * t.predicted_spread) ** 0.5,
    ),
    replace(BINARY["kappa"], formula=lambda t: (t.right * t.total - t.chance) / (t.total * t.total - t.chance)),
    *(
        Metric(
            f"roc_auc_{over}",
            f"{over.title()} ROC AUC",
            None,
            AVERAGES[over].format("AUC"),
            "All rows are of one class.",
            percent=False,
            over=over,
        )
        for over in AVERAGES
        if over != "micro"
    ),
)


def over_classes(metric: Metric, classes: Cells) -> float:
    """A multi-class metric, from each class's cells."""
    if metric.over is None:
        return float(metric(Totals.of(classes)))
    if metric.over == "micro":
        return float(metric(Cells(classes.tp.sum(), classes.fp.sum(), classes.fn.sum(), classes.tn.sum())))
    return average(metric(classes), classes, metric.over)


def average(values: Floats, classes: Cells, over: str) -> float:
    """The mean over the classes that occur, in which an undefined member counts as 0."""
    support = classes.tp + classes.fn
    weights = {"macro": support + classes.fp > 0, "weighted": support, "actual": support > 0}[over]
    return float(np.average(np.nan_to_num(values), weights=weights))
