"""The table of binary metrics. A new entry shows up in Python, on the page and on the command line."""

import math
from typing import Any

import numpy as np

from cutline.intervals.projected import across_classes, of_all_rows, projected_f1
from cutline.intervals.wilson import f1_bounds, share_bounds
from cutline.metrics.metric import Metric, by_name

NO_POSITIVES = "No row is actually {positive}."
NO_NEGATIVES = "No row is actually {negative}."
ONE_CLASS = "All rows are of one class."


def total(c: Any) -> Any:
    return c.tp + c.fp + c.fn + c.tn


def priced(c: Any) -> Any:
    """The total cost of the four cells, at their constant costs per row."""
    return c.tp * c.price_tp + c.fp * c.price_fp + c.fn * c.price_fn + c.tn * c.price_tn


def cost(c: Any) -> Any:
    return priced(c) + c.row_cost_positives + c.row_cost_negatives


def odds(threshold: Any) -> Any:
    """How many true positives one false positive is worth to someone who acts from this probability up."""
    probability = np.where((threshold >= 0) & (threshold < 1), threshold, np.nan)
    return probability / (1 - probability)


BINARY = by_name(
    Metric.share(
        "precision",
        "Precision",
        "tp",
        "fp",
        "{tp} of the {tp + fp} flagged rows are {positive}.",
        "No row is flagged.",
        projected=across_classes("tp", "fp"),
    ),
    Metric.share(
        "recall",
        "Recall",
        "tp",
        "fn",
        "It catches {tp} of the {tp + fn} {positive} rows.",
        NO_POSITIVES,
    ),
    Metric(
        "f1",
        "F1",
        lambda c: 2 * c.tp / (2 * c.tp + c.fp + c.fn),
        "The harmonic mean of precision and recall.",
        "No row is {positive}, and none is flagged.",
        bounds=f1_bounds,
        projected=projected_f1,
    ),
    Metric(
        "accuracy",
        "Accuracy",
        lambda c: (c.tp + c.tn) / total(c),
        "It classifies {tp + tn} of all {tp + fp + fn + tn} rows correctly.",
        bounds=share_bounds("tp tn", "fp fn"),
        projected=of_all_rows("tp tn"),
    ),
    Metric.share(
        "specificity",
        "Specificity",
        "tn",
        "fp",
        "{tn} of the {tn + fp} {negative} rows are not flagged.",
        NO_NEGATIVES,
    ),
    Metric.share(
        "fpr",
        "False positive rate",
        "fp",
        "tn",
        "It flags {fp} of the {tn + fp} {negative} rows by mistake.",
        NO_NEGATIVES,
        better="lower",
    ),
    Metric.share(
        "fnr",
        "False negative rate",
        "fn",
        "tp",
        "It misses {fn} of the {tp + fn} {positive} rows.",
        NO_POSITIVES,
        better="lower",
    ),
    Metric.share(
        "npv",
        "Negative predictive value",
        "tn",
        "fn",
        "{tn} of the {tn + fn} rows that are not flagged are {negative}.",
        "Every row is flagged.",
        projected=across_classes("tn", "fn"),
    ),
    Metric(
        "balanced_accuracy",
        "Balanced accuracy",
        lambda c: (c.tp / (c.tp + c.fn) + c.tn / (c.tn + c.fp)) / 2,
        "The mean of recall and specificity, so both classes count equally.",
        ONE_CLASS,
    ),
    Metric(
        "mcc",
        "Matthews correlation",
        lambda c: (c.tp * c.tn - c.fp * c.fn) / ((c.tp + c.fp) * (c.tp + c.fn) * (c.tn + c.fp) * (c.tn + c.fn)) ** 0.5,
        "The correlation of predicted and actual classes: 1 is perfect, 0 is chance.",
        "All rows are of one class, or all get the same prediction.",
        percent=False,
        span=(-1, 1),
    ),
    Metric(
        "kappa",
        "Cohen’s kappa",
        lambda c: 2 * (c.tp * c.tn - c.fp * c.fn) / ((c.tp + c.fp) * (c.fp + c.tn) + (c.tp + c.fn) * (c.fn + c.tn)),
        "Agreement corrected for chance: 1 is perfect, 0 is chance.",
        "All rows and all predictions are of one class.",
        percent=False,
        span=(-1, 1),
    ),
    Metric(
        "lr_positive",
        "Positive likelihood ratio",
        lambda c: (c.tp / (c.tp + c.fn)) / (c.fp / (c.tn + c.fp)),
        "Being flagged multiplies the odds of {positive} by this.",
        "No row is flagged, or all rows are of one class.",
        percent=False,
        span=(0, math.inf),
    ),
    Metric(
        "lr_negative",
        "Negative likelihood ratio",
        lambda c: (c.fn / (c.tp + c.fn)) / (c.tn / (c.tn + c.fp)),
        "Not being flagged multiplies the odds of {positive} by this.",
        "Every row is flagged, or all rows are of one class.",
        better="lower",
        percent=False,
        span=(0, math.inf),
    ),
    Metric.share(
        "flagged",
        "Flagged",
        "tp fp",
        "fn tn",
        "It predicts {positive} for {tp + fp} of all {tp + fp + fn + tn} rows.",
        better="lower",
        projected=of_all_rows("tp fp"),
    ),
    Metric(
        "roc_auc",
        "ROC AUC",
        None,
        "The chance that a random {positive} row scores higher than a random {negative} row.",
        ONE_CLASS,
        percent=False,
    ),
    Metric(
        "average_precision",
        "Average precision",
        None,
        "Precision, averaged over every level of recall.",
        NO_POSITIVES,
        percent=False,
    ),
    Metric(
        "eer",
        "Equal error rate",
        None,
        "The error rate where the false positive and false negative rates are equal.",
        ONE_CLASS,
        better="lower",
    ),
    Metric("peak_f1", "Peak F1", None, "The highest F1 that any threshold reaches on these rows."),
    Metric(
        "fbeta",
        "F-beta",
        lambda c: (1 + c.beta**2) * c.tp / ((1 + c.beta**2) * c.tp + c.beta**2 * c.fn + c.fp),
        "Like F1, but recall matters beta times as much as precision.",
        "No row is {positive}, and none is flagged.",
        needs="goal",
    ),
    Metric(
        "cost",
        "Cost",
        cost,
        "The total cost of all predictions.",
        better="lower",
        percent=False,
        span=(-math.inf, math.inf),
        needs="costs",
    ),
    Metric(
        "cost_per_row",
        "Cost per row",
        lambda c: cost(c) / total(c),
        "The average cost of a prediction.",
        better="lower",
        percent=False,
        span=(-math.inf, math.inf),
        needs="costs",
    ),
    Metric(
        "amount_caught",
        "Amount caught",
        lambda c: c.amount_tp / c.amount_total,
        "The share of the {positive} rows’ total amount that is caught.",
        "No {positive} row has an amount.",
        needs="amounts",
    ),
    Metric(
        "youden",
        "Youden’s J",
        lambda c: c.tp / (c.tp + c.fn) - c.fp / (c.fp + c.tn),
        "The true positive rate minus the false positive rate: 1 is perfect, 0 is chance.",
        ONE_CLASS,
        percent=False,
        span=(-1, 1),
    ),
    Metric(
        "net_benefit",
        "Net benefit",
        lambda c: (c.tp - c.fp * c.odds) / total(c),
        "True positives per row, minus false positives per row weighted by the odds of the threshold.",
        "The threshold must be at least 0 and below 1.",
        percent=False,
        span=(-math.inf, 1),
        needs="probabilities",
    ),
)
