"""The table of binary metrics with a review zone, in which scores from `low` up to `high` get no answer.

The four cells hold the answered rows. The unanswered rows are `open_positives` and `open_negatives`, and they lower
recall and specificity.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cutline.intervals.projected import across_classes, of_all_rows
from cutline.intervals.wilson import Bounds, share, share_bounds, sum_of
from cutline.metrics.answers import answer_metrics, plus
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric, by_name

OPEN = "open_positives open_negatives"
POSITIVES, NEGATIVES = "tp fn open_positives", "tn fp open_negatives"
CLASSES = POSITIVES, NEGATIVES
ALL = f"{POSITIVES} {NEGATIVES}"
GRID = ("tp", "fn", "open_positives", "fp", "tn", "open_negatives")  # The matrix, row by row.


def zone_fields(low: Mapping[str, Any], high: Mapping[str, Any]) -> dict[str, Any]:
    """A review zone's fields, from the binary fields at its two ends."""
    fields = dict(high)
    for end in ("", "2") if "tp2" in high else ("",):
        fields |= {
            f"fn{end}": low[f"fn{end}"],
            f"tn{end}": low[f"tn{end}"],
            f"open_positives{end}": low[f"tp{end}"] - high[f"tp{end}"],
            f"open_negatives{end}": low[f"fp{end}"] - high[f"fp{end}"],
        }
    if "row_cost_zone" in high:
        fields |= {name: low[name] - high[name] for name in high if name.startswith("row_cost_zone")}
    return fields


def _share(name: str, part: str, rest: str, words: str, projected: Bounds | None = None) -> Metric:
    sentence = words.replace("PART", plus(part)).replace("WHOLE", plus(f"{part} {rest}"))
    return replace(
        BINARY[name], formula=share(part, rest), bounds=share_bounds(part, rest), projected=projected, sentence=sentence
    )


def _with_formula(name: str, formula: Any) -> Metric:
    return replace(BINARY[name], formula=formula)


def _excess_agreement(c: Any) -> Any:
    """The number of right answers times the number of rows, minus what chance alone would give."""
    return sum_of(c, NEGATIVES) * (c.tp - c.fn) + sum_of(c, POSITIVES) * (c.tn - c.fp)


def _mcc(c: Any) -> Any:
    answers = (c.tp + c.fp) * (c.tn + c.fn) + sum_of(c, "tp fp tn fn") * sum_of(c, OPEN)
    return _excess_agreement(c) / (4 * sum_of(c, POSITIVES) * sum_of(c, NEGATIVES) * answers) ** 0.5


def _kappa(c: Any) -> Any:
    return _excess_agreement(c) / (
        sum_of(c, POSITIVES) * sum_of(c, f"tn fn {OPEN}") + sum_of(c, NEGATIVES) * sum_of(c, f"tp fp {OPEN}")
    )


def _cost(c: Any) -> Any:
    first, *others = (getattr(c, cell) * getattr(c, f"price_{cell}") for cell in GRID)
    return sum(others, first) + c.row_cost_positives + c.row_cost_negatives + c.row_cost_zone


class _AsBinary:
    """A zone's fields, as a binary formula without `tn` reads them: an unanswered positive is a false negative.

    An unanswered negative counts as a true negative, so that the intervals see every row of its class.
    """

    def __init__(self, fields: Any) -> None:
        self._fields = fields

    def __getattr__(self, field: str) -> Any:
        cells = {"fn": "fn open_positives", "tn": "tn open_negatives"}.get(field.removesuffix("2"))
        return sum_of(self._fields, cells, field[2:]) if cells else getattr(self._fields, field)


def _from_binary(metric: Metric) -> Metric:
    formula, bounds, projected = metric.formula, metric.bounds, metric.projected
    return replace(
        metric,
        formula=formula and (lambda c: formula(_AsBinary(c))),
        bounds=bounds and (lambda c: bounds(_AsBinary(c))),
        projected=projected and (lambda c: projected(_AsBinary(c))),
        sentence=re.sub(r"\bfn\b", "fn + open_positives", metric.sentence),
    )


# Each formula that reads `tn` treats unanswered rows in its own way, so a zone has it only if it is defined here.
_REDEFINED = by_name(
    _share(
        "accuracy",
        "tp tn",
        f"fp fn {OPEN}",
        "It classifies PART of all WHOLE rows correctly.",
        of_all_rows("tp tn", CLASSES),
    ),
    _share("specificity", "tn", "fp open_negatives", "It clears PART of the WHOLE {negative} rows."),
    _share("fpr", "fp", "tn open_negatives", "It flags PART of the WHOLE {negative} rows by mistake."),
    _share("fnr", "fn open_positives", "tp", "It misses or does not answer PART of the WHOLE {positive} rows."),
    replace(
        _share(
            "npv",
            "tn",
            "fn",
            "PART of the WHOLE cleared rows are {negative}.",
            across_classes("tn", "fn", CLASSES),
        ),
        undefined="No row is cleared.",
    ),
    _with_formula("balanced_accuracy", lambda c: (c.tp / sum_of(c, POSITIVES) + c.tn / sum_of(c, NEGATIVES)) / 2),
    _with_formula("mcc", _mcc),
    _with_formula("kappa", _kappa),
    _with_formula("lr_positive", lambda c: (c.tp / sum_of(c, POSITIVES)) / (c.fp / sum_of(c, NEGATIVES))),
    replace(
        _with_formula("lr_negative", lambda c: (c.fn / sum_of(c, POSITIVES)) / (c.tn / sum_of(c, NEGATIVES))),
        sentence="Being cleared multiplies the odds of {positive} by this.",
        undefined="No row is cleared, or all rows are of one class.",
    ),
    _share(
        "flagged",
        "tp fp",
        f"fn tn {OPEN}",
        "It predicts {positive} for PART of all WHOLE rows.",
        of_all_rows("tp fp", CLASSES),
    ),
    _with_formula("youden", lambda c: c.tp / sum_of(c, POSITIVES) - c.fp / sum_of(c, NEGATIVES)),
    _with_formula("cost", _cost),
    _with_formula("cost_per_row", lambda c: _cost(c) / sum_of(c, ALL)),
)
ZONE = by_name(
    *(
        _REDEFINED.get(name) or _from_binary(metric)
        for name, metric in BINARY.items()
        if name in _REDEFINED or "tn" not in metric.reads
    ),
    *answer_metrics("tp tn", "fp fn", OPEN),
)
