"""The table of multi-class metrics: binary ones averaged over classes, and formulas on the whole matrix."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.counts.cells import Cells
from cutline.inputs.arrays import Floats
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric, by_name
from cutline.metrics.wilson import wilson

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
    right2: Any  # The sums of squared weights.
    wrong2: Any
    cost: Any

    @classmethod
    def of(cls, classes: Cells, squares: Cells | None = None, cost: float = math.nan) -> "Totals":
        tp, fp, fn, tn = (np.asarray(cell, np.float64) for cell in classes.counts().values())
        spreads = ((side * (side.sum(-1, keepdims=True) - side)).sum(-1) for side in (tp + fn, tp + fp))
        actual_spread, predicted_spread = spreads
        total, right, squares = (tp + fn).sum(-1), tp.sum(-1), squares or classes
        # By way of its distance from right × total, which is then exactly 0 for a constant answer.
        chance = right * total - (tp * tn - fp * fn).sum(-1)
        return cls(total, right, chance, actual_spread, predicted_spread, squares.tp.sum(-1), squares.fn.sum(-1), cost)


def _accuracy_bounds(t: Any) -> tuple[Any, Any]:
    return wilson(t.right, t.total - t.right, t.right2, t.wrong2, t.z)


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
        bounds=_accuracy_bounds if over == "micro" else None,  # Every micro average equals accuracy.
    )


MULTICLASS = by_name(
    Metric(
        "accuracy",
        "Accuracy",
        lambda t: t.right / t.total,
        "{right} of all {total} rows are classified correctly.",
        bounds=_accuracy_bounds,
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
    replace(BINARY["cost"], formula=lambda t: t.cost),
    replace(BINARY["cost_per_row"], formula=lambda t: t.cost / t.total),
)


def over_classes(metric: Metric, classes: Cells, cost: float = math.nan) -> Any:
    """A multi-class metric, from each class's cells along the last axis."""
    if metric.over is None:
        return metric(Totals.of(classes, cost=cost))
    if metric.over == "micro":
        return metric({name: cell.sum(-1) for name, cell in classes.counts().items()})
    return average(metric(classes), classes, metric.over)


def average(values: Floats, classes: Cells, over: str) -> Any:
    """The mean over the classes that occur, in which an undefined member counts as 0."""
    return np.average(np.nan_to_num(values), -1, class_weights(classes, over))


def class_weights(classes: Cells, over: str) -> Any:
    support = classes.tp + classes.fn
    return {"macro": support + classes.fp > 0, "weighted": support, "actual": support > 0}[over]
