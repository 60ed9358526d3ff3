"""The table of binary metrics where scores from `low` up to `high` get no answer.

The four cells hold answered rows. The others are `open_positives` and `open_negatives`, which count against recall
and specificity.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cutline.intervals.projected import across_classes, of_all_rows
from cutline.intervals.wilson import Bounds, share, share_bounds, summed
from cutline.metrics.answers import answer_metrics, plus
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric, by_name

OPEN = "open_positives open_negatives"
POSITIVES, NEGATIVES = "tp fn open_positives", "tn fp open_negatives"
CLASSES = POSITIVES, NEGATIVES
ALL = f"{POSITIVES} {NEGATIVES}"
GRID = ("tp", "fn", "open_positives", "fp", "tn", "open_negatives")  # The matrix, row by row.


def zone_fields(low: Mapping[str, Any], high: Mapping[str, Any]) -> dict[str, Any]:
    """A zone's record, from the binary records at its two ends."""
    fields = dict(high)
    for end in ("", "2") if "tp2" in high else ("",):
        fields |= {
            f"fn{end}": low[f"fn{end}"],
            f"tn{end}": low[f"tn{end}"],
            f"open_positives{end}": low[f"tp{end}"] - high[f"tp{end}"],
            f"open_negatives{end}": low[f"fp{end}"] - high[f"fp{end}"],
        }
    if "row_cost_zone" in high:
        fields["row_cost_zone"] = low["row_cost_zone"] - high["row_cost_zone"]
    return fields


def _share(name: str, part: str, rest: str, words: str, projected: Bounds | None = None) -> Metric:
    sentence = words.replace("PART", plus(part)).replace("WHOLE", plus(f"{part} {rest}"))
    return replace(
        BINARY[name], formula=share(part, rest), bounds=share_bounds(part, rest), projected=projected, sentence=sentence
    )


def _with(name: str, formula: Any) -> Metric:
    return replace(BINARY[name], formula=formula)


def _lead(c: Any) -> Any:
    """Right answers × all rows, less what chance gives."""
    return summed(c, NEGATIVES) * (c.tp - c.fn) + summed(c, POSITIVES) * (c.tn - c.fp)


def _mcc(c: Any) -> Any:
    answers = (c.tp + c.fp) * (c.tn + c.fn) + summed(c, "tp fp tn fn") * summed(c, OPEN)
    return _lead(c) / (4 * summed(c, POSITIVES) * summed(c, NEGATIVES) * answers) ** 0.5


def _kappa(c: Any) -> Any:
    return _lead(c) / (
        summed(c, POSITIVES) * summed(c, f"tn fn {OPEN}") + summed(c, NEGATIVES) * summed(c, f"tp fp {OPEN}")
    )


def _cost(c: Any) -> Any:
    first, *others = (getattr(c, cell) * getattr(c, f"price_{cell}") for cell in GRID)
    return sum(others, first) + c.row_cost_positives + c.row_cost_negatives + c.row_cost_zone


class _Flagging:
    """A zone's record as a formula without `tn` must read it: a positive with no answer is missed.

    A negative with no answer is not flagged, and the bounds count it among its class's rows.
    """

    def __init__(self, record: Any) -> None:
        self._record = record

    def __getattr__(self, field: str) -> Any:
        cells = {"fn": "fn open_positives", "tn": "tn open_negatives"}.get(field.removesuffix("2"))
        return summed(self._record, cells, field[2:]) if cells else getattr(self._record, field)


def _carried_over(metric: Metric) -> Metric:
    formula, bounds, projected = metric.formula, metric.bounds, metric.projected
    return replace(
        metric,
        formula=formula and (lambda c: formula(_Flagging(c))),
        bounds=bounds and (lambda c: bounds(_Flagging(c))),
        projected=projected and (lambda c: projected(_Flagging(c))),
        sentence=re.sub(r"\bfn\b", "fn + open_positives", metric.sentence),
    )


# What no answer means to a formula with `tn` differs from one to the next. A zone has only those that stand here.
_RESTATED = by_name(
    _share(
        "accuracy",
        "tp tn",
        f"fp fn {OPEN}",
        "It classifies PART of all WHOLE rows correctly.",
        of_all_rows("tp tn", CLASSES),
    ),
    _share("specificity", "tn", "fp open_negatives", "It clears PART of the WHOLE {negative} rows."),
    _share("fpr", "fp", "tn open_negatives", "It flags PART of the WHOLE {negative} rows by mistake."),
    _share("fnr", "fn open_positives", "tp", "It misses or leaves open PART of the WHOLE {positive} rows."),
    replace(
        _share(
            "npv",
            "tn",
            "fn",
            "PART of the WHOLE cleared turned out to be {negative}.",
            across_classes("tn", "fn", CLASSES),
        ),
        undefined="No row is cleared.",
    ),
    _with("balanced_accuracy", lambda c: (c.tp / summed(c, POSITIVES) + c.tn / summed(c, NEGATIVES)) / 2),
    _with("mcc", _mcc),
    _with("kappa", _kappa),
    _with("lr_positive", lambda c: (c.tp / summed(c, POSITIVES)) / (c.fp / summed(c, NEGATIVES))),
    replace(
        _with("lr_negative", lambda c: (c.fn / summed(c, POSITIVES)) / (c.tn / summed(c, NEGATIVES))),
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
    _with("cost", _cost),
    _with("cost_per_row", lambda c: _cost(c) / summed(c, ALL)),
)
ZONE = by_name(
    *(
        _RESTATED.get(name) or _carried_over(metric)
        for name, metric in BINARY.items()
        if name in _RESTATED or "tn" not in metric.reads
    ),
    *answer_metrics("tp tn", "fp fn", OPEN),
)
