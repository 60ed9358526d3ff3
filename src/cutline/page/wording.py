"""Formats numbers and names for pages. `src/frontend/model/formatting.ts` does the same in the browser."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from cutline.formatting import LIMIT_DIGITS, RELIABLE_DIGITS, beside, fixed, parse, percent, significant
from cutline.inputs.rows import Rows
from cutline.metrics.metric import Metric


def value_text(metric: Metric, value: float, limits: Sequence[float] = ()) -> str:
    """A metric's value, with enough digits to distinguish it from each of the goal's `limits`."""

    def write(extra: int) -> str:
        if metric.percent and math.isfinite(value):
            return percent(value, 1 + extra)
        return fixed(value, 3 + extra) if metric.span[1] == 1 else amount_text(value, extra)

    return with_minus(beside(value, limits, write, as_percent=metric.percent))


def limit_text(metric: Metric, limit: float) -> str:
    if metric.percent:
        return with_minus(f"{significant(limit * 100, LIMIT_DIGITS)}%")
    return with_minus(significant(limit, LIMIT_DIGITS))


def in_points(text: str) -> str:
    """A difference between two percentages is in percentage points: "5%" becomes "5 points"."""
    return "1 point" if text == "1%" else text.replace("%", " points")


def amount_text(value: float, extra: int = 0) -> str:
    """A number with no upper limit, such as a cost, with `extra` digits more than usual."""
    size = abs(value)
    if 0 < size < 0.01:
        return with_minus(significant(value, 3 + extra))
    decimals = 2 if size >= 1 else 3
    if float(value).is_integer() or size >= 1000:
        decimals = 0
    return with_minus(fixed(value, decimals + extra))


def threshold_text(threshold: float) -> str:
    """A threshold with all of its digits, since rounding could change the counts. `slider/digits.py` shortens one."""
    text = significant(threshold, RELIABLE_DIGITS)
    if not math.isfinite(threshold) or parse(text) == threshold:
        return with_minus(text)
    exact = Decimal(repr(float(threshold))).normalize()
    return with_minus(f"{exact:f}" if -6 <= exact.adjusted() < 21 else f"{exact:e}")  # As JavaScript writes it.


def with_minus(text: str) -> str:
    """A number with the typographic minus sign that pages use."""
    return re.sub("^-", "−", text)


def name_in_sentence(name: Any) -> str:
    """A name inside a sentence, in quotes unless it is one plain word."""
    return str(name) if re.fullmatch(r"[^\W\d_]([^\W\d_]|-)*", str(name)) else f"“{name}”"


def title_in_sentence(metric: Metric) -> str:
    """A metric's title inside a sentence. Initials and people's names keep their capitals."""
    keeps_capital = re.match(r"[A-Z][A-Z\d²-]|Matthews|Cohen|Hamming|Youden", metric.title)
    return metric.title if keeps_capital else metric.title[0].lower() + metric.title[1:]


def cluster_facts(rows: Rows) -> list[str]:
    """The fact that names the unit of the intervals, if it is not the row."""
    if rows.cluster is None:
        return []
    column = "" if rows.cluster_column is None else f" ({rows.cluster_column})"
    return [f"intervals treat each cluster{column} as one unit"]
