"""The metrics of each group, period, slice and fold."""

import math
from typing import TYPE_CHECKING

from cutline.charts.feed import ChartValues
from cutline.charts.trend import trend
from cutline.formatting import count_text
from cutline.page import schema
from cutline.page.breakdowns.describe import describe_breakdowns
from cutline.page.breakdowns.listing import Breakdown, breakdowns_of
from cutline.page.breakdowns.static import interval_of, lines_of, trend_values, worst_first
from cutline.page.options import Options
from cutline.page.wording import title_in_sentence, value_text
from cutline.panels.panel import Chart, Panel, Table
from cutline.tasks.task import Task

if TYPE_CHECKING:
    from cutline.breakdown.slices.search import Slices

MAX_STATIC_ROWS = 20
NOUNS = {"slices": "Slice", "group": "Group", "time": "Period", "fold": "Fold"}


def static_tables(task: Task, options: Options) -> list[Table]:
    return [_table(task, breakdown, options) for breakdown in breakdowns_of(task, options)]


def _table(task: Task, breakdown: Breakdown, options: Options) -> Table:
    if breakdown.search and not breakdown.parts:
        searched = _searched_title(task, breakdown.search, options)
        return Table(breakdown.title, ["Slice"], [[f"No slice stands out in {searched}."]])
    metric, lines = lines_of(task, breakdown, options)
    caption = breakdown.title
    if breakdown.search:  # It has ranked the slices.
        caption += f", searched by {_searched_title(task, breakdown.search, options)}"
    else:
        caption, lines = f"By {breakdown.title}", worst_first(metric, lines)
    if len(lines) > MAX_STATIC_ROWS:
        caption += f", the worst {MAX_STATIC_ROWS} of {count_text(len(lines))}"
    if any(line.is_worse for line in lines):
        caption += f" (▼ clearly worse than {'the periods before' if breakdown.kind == 'time' else 'all rows'})"

    def text(value: float) -> str:
        return value_text(metric, value, task.limits_on(metric.name))

    shown = lines[:MAX_STATIC_ROWS]
    if breakdown.kind == "time":
        shown.sort(key=lambda line: line.name)  # The names of periods sort by time.
    rows = []
    for line in shown:
        low, high = interval_of(task, breakdown, metric, line)
        value = f"▼ {text(line.value)}" if line.is_worse else text(line.value)
        interval = "" if math.isnan(low) else f"{text(low)} to {text(high)}"
        rows.append([line.name, count_text(line.part.rows.size), value, interval])
    overall = task.values(task.threshold, [metric.name])[metric.name]
    rows.append(["All rows", count_text(task.rows.size), text(overall), ""])
    return Table(caption, [NOUNS[breakdown.kind], "Rows", metric.title, "95% interval"], rows)


def _searched_title(task: Task, search: "Slices", options: Options) -> str:
    return title_in_sentence(options.aliases.rename(task.metric_table[search.metric]))


def _trend_values(task: Task, described: schema.Subject) -> ChartValues:
    """It shows the metric that the page starts with, which obeys the page's rule for privacy."""
    (periods,) = (breakdown for breakdown in described["breakdowns"] if breakdown["kind"] == "time")
    return trend_values(task, periods["metric"], periods["title"])


PANEL: Panel[Task] = Panel(
    name="breakdown",
    subject=Task,
    applies=lambda task: bool(task.rows.parts),
    asked_for=lambda options: options.slices is not None,
    order=150,
    data=describe_breakdowns,
    at_rows_0=describe_breakdowns,  # It leaves out what `page/breakdown_privacy.py` withholds.
    static_tables=static_tables,
    charts={
        "trend": Chart(
            trend,
            caption=lambda values: values["title"],
            values=_trend_values,
            size=(560, 180),
            stands_alone=lambda task: "time" in task.rows.parts,
        )
    },
)
