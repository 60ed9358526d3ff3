"""Binary metrics averaged over classes, or over labels."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from cutline.counts.cells import Cells
from cutline.counts.stack import ClassStack, LabelStack
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.intervals.delong import influence
from cutline.intervals.methods import Normal, Resampled, Uncertainty
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric

AVERAGES: dict[Any, str] = {
    "macro": "The unweighted mean of each {singular}’s {word}.",
    "weighted": "The mean of each {singular}’s {word}, weighted by its number of actual rows.",
    "micro": "The {word} of the pooled counts of all {plural}.",
}


def averaged(singular: str, plural: str) -> list[Metric]:
    """Precision, recall and F1 under each average."""
    words = {"precision": "precision", "recall": "recall", "f1": "F1"}
    return [
        replace(
            BINARY[name],
            name=f"{name}_{over}",
            title=f"{over.title()} {word}",
            sentence=sentence.format(word=word, singular=singular, plural=plural),
            undefined=f"No {singular} is predicted." if name == "precision" else f"No row has a {singular}.",
            over=over,
            bounds=None,
            projected=None,
        )
        for over, sentence in AVERAGES.items()
        for name, word in words.items()
    ]


def averaged_aucs(singular: str, plural: str) -> list[Metric]:
    return [
        Metric(
            f"roc_auc_{over}",
            f"{over.title()} ROC AUC",
            None,
            sentence.format(word="AUC", singular=singular, plural=plural) + " An undefined AUC is left out.",
            f"No {singular} has both positive and negative rows.",
            percent=False,
            over=over,
        )
        for over, sentence in AVERAGES.items()
        if over != "micro"
    ]


def over_classes(metric: Metric, classes: Cells) -> Any:
    """Average a metric over the classes, which lie along the last axis of the counts."""
    assert metric.over
    if metric.over == "micro":
        return metric({name: cell.sum(-1) for name, cell in classes.counts().items()})
    return average(metric(classes), classes, metric.over)


def over_stack(metrics: Sequence[Metric], stack: ClassStack | LabelStack, thresholds: Floats) -> dict[str, Any]:
    """Macro or weighted averages at an array of thresholds."""

    def weights(over: str, classes: Cells) -> Any:
        return 1.0 * class_weights(classes, over)

    def weighted(metric: Metric, classes: Cells) -> Any:
        values = metric(classes)
        return np.where(np.isnan(values), 0, values) * class_weights(classes, str(metric.over))

    terms = {metric.name: partial(weighted, metric) for metric in metrics}
    terms |= {str(metric.over): partial(weights, str(metric.over)) for metric in metrics}
    sums = stack.sums(terms, thresholds)
    return {one.name: np.clip(_ratio(sums.pop(one.name), sums[str(one.over)]), *one.span) for one in metrics}


def average(values: Floats, classes: Cells, over: str) -> Any:
    """The mean over the classes that occur. An undefined value counts as 0."""
    weights = class_weights(classes, over)
    return _ratio((np.nan_to_num(values) * weights).sum(-1), weights.sum(-1))


def class_weights(classes: Cells, over: str) -> Any:
    support = classes.tp + classes.fn
    if over == "weighted":
        return support
    if over == "actual":
        return support > 0
    return support + classes.fp > 0


def mean_aucs(aucs: Floats, classes: Cells) -> dict[str, float]:
    """The macro and weighted AUC. An undefined AUC is left out, because 0 would mean a perfectly inverted ranking."""
    return {
        f"roc_auc_{over}": float(_ratio((np.nan_to_num(aucs) * weights).sum(), weights.sum()))
        for over, weights in _auc_weights(aucs, classes).items()
    }


def _auc_weights(aucs: Floats, classes: Cells) -> dict[str, Any]:
    return {over: class_weights(classes, over) * ~np.isnan(aucs) for over in ("macro", "weighted")}


def auc_influences(
    columns: Iterable[tuple[Mask, Floats]], aucs: Floats, classes: Cells, weight: Any, cluster: Ints | None = None
) -> dict[str, Floats]:
    """Each row's influence on the macro and the weighted AUC. `columns` gives each class's positives and scores."""
    weights = _auc_weights(aucs, classes)
    shares = {over: _ratio(by_class, by_class.sum()) for over, by_class in weights.items()}
    defined, aucs = ~np.isnan(aucs), np.nan_to_num(aucs)
    # A row also adds to its own class's share of the weighted mean.
    own = _ratio((aucs - aucs @ shares["weighted"]) * defined, weights["weighted"].sum())
    sums: dict[str, Any] = {"macro": 0.0, "weighted": 0.0}
    for code, (positive, score) in enumerate(columns):
        # A class with one row, or in one cluster, has no variance.
        row_influence = np.nan_to_num(influence(positive, score, weight, cluster))
        sums["macro"] += shares["macro"][code] * row_influence
        sums["weighted"] += shares["weighted"][code] * row_influence + own[code] * positive
    return sums


def averaged_uncertainties(
    metrics: Sequence[Metric], draws: Sequence[Mapping[str, Floats]], auc_standard_error: Callable[[str], float]
) -> dict[str, Uncertainty]:
    """Use the bootstrap `draws` for the metrics that have a formula, and the delta method for a mean of AUCs."""
    return {
        metric.name: Resampled(np.concatenate([batch[metric.name] for batch in draws]))
        if metric.formula
        else Normal(auc_standard_error(str(metric.over)), "delta method")
        for metric in metrics
    }


def values_of(metrics: Iterable[Metric], classes: Cells, fields: Mapping[str, Any]) -> dict[str, Any]:
    """Compute the averages from each class's counts, and the other metrics from `fields`."""
    return {metric.name: over_classes(metric, classes) if metric.over else metric(fields) for metric in metrics}


def _ratio(part: Any, whole: Any) -> Any:
    return part / np.where(whole > 0, whole, np.nan)
