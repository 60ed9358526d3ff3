"""The histogram of the top class's confidence, with the slider below which a row gets no answer."""

from typing import Any

from cutline.charts import histogram
from cutline.charts.feed import Feed
from cutline.charts.palette import FAINT, RIGHT, WRONG
from cutline.panels.conditions import has_scores, has_shared_threshold
from cutline.panels.panel import Chart
from cutline.panels.slider import slider_panel
from cutline.tasks.multiclass import Multiclass


def draw(feed: Feed) -> Any:
    names = ["no answer", "right answers", "no answer", "wrong answers"]
    return histogram.draw(feed, [(FAINT, FAINT), (RIGHT, WRONG)], names)


PANEL = slider_panel(
    "confidence",
    subject=Multiclass,
    applies=has_scores,
    charts={"confidence": Chart(draw, values=histogram.values, size=histogram.SIZE, stands_alone=has_shared_threshold)},
    rule="A row is answered when its confidence is at or above the threshold; otherwise it counts as a miss.",
)
