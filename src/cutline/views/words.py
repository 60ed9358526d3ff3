"""Numbers and names as pages word them. `src/frontend/model/text.ts` does the same for the live ones."""

import math
import re
from typing import Any

from cutline.metrics.goals import Requirement
from cutline.metrics.metric import Metric


def percent(share: float) -> str:
    """With more digits where rounding would claim all or nothing: 99.96% is not "100.0%"."""
    if math.isnan(share):
        return "undefined"
    digits = next((n for n in range(1, 7) if share in (0, 1) or round(share * 100, n) not in (0, 100)), 1)
    return f"{share:.{digits}%}"


def value_text(metric: Metric, value: float) -> str:
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞"
    if metric.percent:
        return percent(value)
    return amount(value) if metric.span[1] > 1 else f"{value:.3f}".replace("-", "−")


def amount(value: float) -> str:
    """A number with no upper limit, such as a cost."""
    if value and abs(value) < 0.01:
        return f"{value:.3g}".replace("-", "−")
    digits = 0 if value == round(value) or abs(value) >= 1000 else 2 if abs(value) >= 1 else 3
    return f"{value:,.{digits}f}".replace("-", "−")


def roughly(threshold: Any) -> str:
    """ "0.35" when that is exact, else "about 0.545"."""
    short = float(f"{threshold:.3g}")
    return (
        f"{short:,.12g}" if short == threshold else f"about {threshold:.6g}" if short == 1 else f"about {short:,.12g}"
    )


def in_text(name: Any) -> str:
    """A name inside a sentence, in quotes unless it is one plain word."""
    return str(name) if re.fullmatch(r"[^\W\d_]([^\W\d_]|-)*", str(name)) else f"“{name}”"


def lower(metric: Metric) -> str:
    """A metric's title inside a sentence. Initials and people's names keep their capitals."""
    keeps = re.match(r"[A-Z][A-Z\d²-]|Matthews|Cohen|Hamming", metric.title)
    return metric.title if keeps else metric.title[0].lower() + metric.title[1:]


def limit_text(metric: Metric, requirement: Requirement) -> str:
    return f"{requirement.value * 100:.10g}%" if metric.percent else f"{requirement.value:,.10g}"


def joined(words: list[str], most: int = 6) -> str:
    words = words if len(words) <= most else [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
