"""The histogram of a binary task's scores, with a slider for both ends of the review zone."""

from typing import Any

from cutline.charts import histogram
from cutline.charts.feed import ChartValues, Feed
from cutline.charts.palette import FAINT, RIGHT, WRONG
from cutline.panels.panel import Chart, Panel
from cutline.panels.slider import slider_panel
from cutline.tasks.binary import Binary


def applies(task: Binary) -> bool:
    return task.has_scores and task.has_zone


def draw(feed: Feed) -> Any:
    return histogram.draw(feed, [(WRONG, RIGHT), (FAINT, FAINT), (RIGHT, WRONG)], histogram.CELL_NAMES)


def caption(values: ChartValues) -> str:
    return histogram.caption(values, "Grey is the review zone.")


PANEL: Panel[Binary] = slider_panel(
    "zone",
    subject=Binary,
    applies=applies,
    charts={"zone": Chart(draw, caption, histogram.values, histogram.SIZE)},
    rule="A row in the review zone gets no answer, and counts as a miss of its own class. All counts are exact.",
)
