"""The metric tables, with each formula as a Vega expression that the browser evaluates."""

from collections.abc import Callable
from functools import cache
from typing import Any

from cutline.charts.terms import bounds_expressions, formula_expression
from cutline.metrics.metric import Metric
from cutline.metrics.tables import TABLES
from cutline.page import schema
from cutline.page.aliases import Aliases
from cutline.page.wording import title_in_sentence


def expression(formula: Callable[[Any], Any] | None) -> str | None:
    """A formula as a Vega expression on `datum`."""
    return None if formula is None else formula_expression(formula)


@cache
def describe_table(name: str, aliases: Aliases) -> list[schema.Definition]:
    return [_describe(aliases.rename(metric)) for metric in TABLES[name].values()]


def _describe(metric: Metric) -> schema.Definition:
    definition: schema.Definition = {
        "name": metric.name,
        "title": metric.title,
        "sentence": metric.sentence,
        "undefined": metric.undefined,
        "better": metric.better,
        "percent": metric.percent,
        "over": metric.over,
        "word": title_in_sentence(metric),
        "bounded": metric.span[1] == 1,
        "formula": expression(metric.formula),
        "bounds": None,
    }
    if metric.bounds:
        expressions = bounds_expressions(metric.bounds)
        definition["bounds"], definition["steps"] = expressions["bounds"], expressions["steps"]
        definition["sides"] = metric.sides
    if metric.projected:
        definition["projected"] = bounds_expressions(metric.projected)
    return definition
