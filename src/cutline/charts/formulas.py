"""The metric tables as the browser runs them."""

from collections.abc import Callable
from functools import cache
from typing import Any

import altair as alt

from cutline.charts.terms import spelled_out
from cutline.metrics.metric import Metric
from cutline.metrics.tables import TABLES
from cutline.page.wording import lower


def expression(formula: Callable[[Any], Any] | None) -> str | None:
    """A formula as a Vega expression on `datum`."""
    return None if formula is None else str(formula(alt.datum))


@cache
def describe_table(name: str) -> list[dict[str, Any]]:
    return [_describe(metric) for metric in TABLES[name].values()]


def _describe(metric: Metric) -> dict[str, Any]:
    fields = ("name", "title", "sentence", "undefined", "better", "percent", "over")
    return {field: getattr(metric, field) for field in fields} | {
        "word": lower(metric),
        "bounded": metric.span[1] == 1,
        "formula": expression(metric.formula),
        **(spelled_out(metric.bounds) if metric.bounds else {"bounds": None}),
        **({"projected": spelled_out(metric.projected)} if metric.projected else {}),
    }
