"""The table of multi-class metrics: binary ones averaged over classes, and formulas on the whole matrix."""

from dataclasses import replace
from typing import Any

import numpy as np

from cutline.counts.cells import Cells
from cutline.counts.pairs import Pairs
from cutline.inputs.hierarchy import Tree
from cutline.intervals.wilson import Bounds, share_bounds, unseen_weight, wilson
from cutline.metrics.answers import answer_metrics
from cutline.metrics.averages import averaged, averaged_aucs
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric, by_name


def totals(pairs: Pairs, tree: Tree | None, classes: Cells | None = None) -> dict[str, Any]:
    """The sums of a matrix, or of a stack of matrices, that the metrics other than averages read.

    `chance` is the sum over classes of actual × predicted, and `actual_spread` and `predicted_spread` are the sums of
    count × (total − count). All three treat no answer as one more predicted class.
    """
    tp, fp, fn, tn = (np.asarray(cell, np.float64) for cell in (classes or pairs.per_class()).counts().values())
    right, none = pairs.actual == pairs.predicted, pairs.predicted == pairs.size
    fields: dict[str, Any] = {}
    for name, cells in {"right": right, "wrong": ~right & ~none, "unanswered": none}.items():
        fields |= {name: pairs.count.compress(cells, axis=-1).sum(-1), f"{name}2": pairs.squares[cells].sum()}
    total = fields["right"] + fields["wrong"] + fields["unanswered"]
    sides = tp + fn, np.concatenate([tp + fp, np.expand_dims(fields["unanswered"], -1)], -1)
    actual_spread, predicted_spread = ((side * (side.sum(-1, keepdims=True) - side)).sum(-1) for side in sides)
    # It is computed from its difference from right × total, which is exactly 0 for a constant prediction.
    chance = 1.0 * fields["right"] * total - (tp * tn - fp * fn).sum(-1)
    fields |= {"total": total, "chance": chance, "actual_spread": actual_spread, "predicted_spread": predicted_spread}
    if tree:
        fields["shared"] = pairs.count @ tree.shared(pairs.actual, pairs.predicted)
        fields["actual_nodes"] = pairs.count @ tree.depths[pairs.actual]
        fields["predicted_nodes"] = pairs.count @ tree.depths[pairs.predicted]
    return fields


def micro_cells(fields: dict[str, Any], classes: int) -> Cells:
    """The one-vs-rest counts summed over the classes, from the result of `totals`."""
    right, wrong, total = fields["right"], fields["wrong"], fields["total"]
    return Cells(right, wrong, wrong + fields["unanswered"], (classes - 1) * total - wrong)


def _micro_f1_bounds(t: Any) -> tuple[Any, Any]:
    """Micro F1 is right / (right + wrong + unanswered / 2), a proportion in which an unanswered row counts half."""
    unseen = unseen_weight(t, "right"), unseen_weight(t, "wrong unanswered")
    return wilson(t.right, t.wrong + t.unanswered / 2, t.right2, t.wrong2 + t.unanswered2 / 4, t.z, unseen)


MICRO_BOUNDS: dict[str, Bounds] = {
    "precision_micro": share_bounds("right", "wrong"),
    "recall_micro": share_bounds("right", "wrong unanswered"),
    "f1_micro": _micro_f1_bounds,
}

MULTICLASS = by_name(
    Metric(
        "accuracy",
        "Accuracy",
        lambda t: t.right / t.total,
        "It classifies {right} of all {total} rows correctly.",
        bounds=MICRO_BOUNDS["recall_micro"],
    ),
    *(replace(metric, bounds=MICRO_BOUNDS.get(metric.name)) for metric in averaged("class", "classes")),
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
        "The mean one-vs-rest accuracy of the classes. It rises with their number.",
        over="macro",
    ),
    replace(
        BINARY["mcc"],
        formula=lambda t: (t.right * t.total - t.chance) / (t.actual_spread * t.predicted_spread) ** 0.5,
    ),
    replace(BINARY["kappa"], formula=lambda t: (t.right * t.total - t.chance) / (t.total * t.total - t.chance)),
    *averaged_aucs("class", "classes"),
    *answer_metrics("right", "wrong", "unanswered"),
    Metric(
        "hierarchical_precision",
        "Hierarchical precision",
        lambda t: t.shared / t.predicted_nodes,
        "{shared} of the {predicted_nodes} nodes on the predicted paths are correct.",
        "No row gets an answer.",
        needs="hierarchy",
    ),
    Metric(
        "hierarchical_recall",
        "Hierarchical recall",
        lambda t: t.shared / t.actual_nodes,
        "It finds {shared} of the {actual_nodes} nodes on the actual paths.",
        needs="hierarchy",
    ),
    Metric(
        "hierarchical_f1",
        "Hierarchical F1",
        lambda t: 2 * t.shared / (t.actual_nodes + t.predicted_nodes),
        "Like F1, but a mistake within the correct branch gets partial credit.",
        needs="hierarchy",
    ),
    replace(BINARY["cost"], formula=lambda t: t.cost),
    replace(BINARY["cost_per_row"], formula=lambda t: t.cost / t.total),
)
