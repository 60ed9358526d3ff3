"""The table of multi-label metrics: binary ones averaged over labels, and those computed row by row.

In the fields, the four cells are summed over the labels, while `total`, `exact` and `inexact` count rows.
"""

from dataclasses import replace

from cutline.metrics.averages import averaged, averaged_aucs
from cutline.metrics.binary import BINARY, priced
from cutline.metrics.metric import Metric, by_name

MULTILABEL = by_name(
    *averaged("label", "labels"),
    Metric(
        "f1_samples",
        "F1 by row",
        lambda c: c.row_f1 / c.total,
        "The mean F1 of the rows. A row with no true and no predicted label scores 1.",
    ),
    Metric(
        "hamming_loss",
        "Hamming loss",
        lambda c: (c.fp + c.fn) / (c.tp + c.fp + c.fn + c.tn),
        "{fp + fn} of the {tp + fp + fn + tn} decisions, one for each row and label, are wrong.",
        better="lower",
    ),
    Metric.share(
        "exact_match", "Exact match", "exact", "inexact", "It gets every label right in {exact} of all {total} rows."
    ),
    *averaged_aucs("label", "labels"),
    replace(BINARY["cost"], formula=priced),
    replace(BINARY["cost_per_row"], formula=lambda c: priced(c) / c.total, sentence="The average cost of a row."),
)
