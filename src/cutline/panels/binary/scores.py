"""The histogram of a binary task's scores, with the threshold slider."""

from cutline.charts import histogram
from cutline.panels.conditions import has_one_threshold, has_shared_threshold
from cutline.panels.panel import Chart
from cutline.panels.slider import slider_panel
from cutline.tasks.binary import Binary

PANEL = slider_panel(
    "scores",
    subject=Binary,
    applies=has_one_threshold,
    charts={
        "scores": Chart(
            histogram.scores, histogram.caption, histogram.values, histogram.SIZE, stands_alone=has_shared_threshold
        )
    },
    rule="A row is positive when its score is at or above the threshold. All counts are exact.",
)
