"""The histogram of absolute errors, with the tolerance slider."""

from typing import Any

from cutline.charts import histogram
from cutline.charts.feed import Feed
from cutline.charts.palette import RIGHT, WRONG
from cutline.panels.panel import Chart
from cutline.panels.slider import slider_panel
from cutline.tasks.regression import Regression


def draw(feed: Feed) -> Any:
    return histogram.draw(feed, [(RIGHT, RIGHT), (WRONG, WRONG)], ["within", "beyond", "within", "beyond"])


PANEL = slider_panel(
    "tolerance",
    subject=Regression,
    charts={"tolerance": Chart(draw, values=histogram.values, size=histogram.SIZE)},
    rule="A prediction is within the tolerance when its absolute error is no larger. The baseline is the mean.",
)
