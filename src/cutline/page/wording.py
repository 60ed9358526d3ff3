"""Numbers and names as pages word them. `src/frontend/model/formatting.ts` does the same for the live ones."""

import math
import re
from collections.abc import Sequence
from typing import Any

from cutline.formatting import LIMIT_DIGITS, RELIABLE_DIGITS, beside, fixed, parse, percent, significant
from cutline.metrics.metric import Metric


def value_text(metric: Metric, value: float, limits: Sequence[float] = ()) -> str:
    """A metric's value, with the digits that tell it apart from each of the goal's `limits` on that metric."""

    def write(extra: int) -> str:
        if metric.percent and math.isfinite(value):
            return percent(value, 1 + extra)
        return fixed(value, 3 + extra) if metric.span[1] == 1 else amount(value, extra)

    return with_minus(beside(value, limits, write, as_percent=metric.percent))


def limit_text(metric: Metric, limit: float) -> str:
    if metric.percent:
        return with_minus(f"{significant(limit * 100, LIMIT_DIGITS)}%")
    return with_minus(significant(limit, LIMIT_DIGITS))


def amount(value: float, extra: int = 0) -> str:
    """A number with no upper limit, such as a cost, with `extra` digits more than usual."""
    size = abs(value)
    if 0 < size < 0.01:
        return with_minus(significant(value, 3 + extra))
    decimals = 0 if float(value).is_integer() or size >= 1000 else 2 if size >= 1 else 3
    return with_minus(fixed(value, decimals + extra))


def roughly(threshold: Any) -> str:
    """ "0.35" when that is exact, else "about 0.545". Only 1 itself reads as 1, as far as a float can tell."""
    digits = 3
    while digits < RELIABLE_DIGITS and significant(threshold, digits) == "1":
        digits += 1
    text = with_minus(significant(threshold, digits))
    return text if not math.isfinite(threshold) or parse(text) == threshold else f"about {text}"


def with_minus(text: str) -> str:
    """A number with the typographic minus sign that pages use."""
    return re.sub("^-", "−", text)


def in_text(name: Any) -> str:
    """A name inside a sentence, in quotes unless it is one plain word."""
    return str(name) if re.fullmatch(r"[^\W\d_]([^\W\d_]|-)*", str(name)) else f"“{name}”"


def lower(metric: Metric) -> str:
    """A metric's title inside a sentence. Initials and people's names keep their capitals."""
    keeps = re.match(r"[A-Z][A-Z\d²-]|Matthews|Cohen|Hamming", metric.title)
    return metric.title if keeps else metric.title[0].lower() + metric.title[1:]
