"""The histogram of all labels' scores together, with the slider for their shared threshold."""

from cutline.charts import histogram
from cutline.panels.conditions import has_scores, has_shared_threshold
from cutline.panels.panel import Chart
from cutline.panels.slider import slider_panel
from cutline.tasks.multilabel import Multilabel

PANEL = slider_panel(
    "pooled",
    subject=Multilabel,
    applies=has_scores,
    charts={
        "scores": Chart(
            histogram.scores, histogram.caption, histogram.values, histogram.SIZE, stands_alone=has_shared_threshold
        )
    },
    rule="A label is given when its score is at or above the threshold. All counts are exact.",
)
