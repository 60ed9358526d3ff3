"""Coverage and the quality of the answers against the confidence threshold."""

from typing import Any

from cutline.charts.by_threshold import metric_lines
from cutline.charts.feed import Feed
from cutline.charts.palette import AMBER, INK, RIGHT, VIOLET
from cutline.charts.sweep import sweep_values
from cutline.metrics.multiclass import MULTICLASS
from cutline.panels.conditions import has_scores
from cutline.panels.panel import Chart, Panel, Privacy
from cutline.tasks.multiclass import Multiclass


def draw(feed: Feed) -> Any:
    colours = {"answer_precision": AMBER, "coverage": VIOLET, "answer_recall": RIGHT, "answer_f1": INK}
    return metric_lines(feed, colours, MULTICLASS)


PANEL = Panel(
    name="answers",
    subject=Multiclass,
    applies=has_scores,
    order=80,
    at_rows_0=Privacy.UNCHANGED,
    charts={"answers": Chart(draw, "Answers by confidence", sweep_values)},
)
