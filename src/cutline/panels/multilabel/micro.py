"""Micro-averaged precision, recall and F1 against the threshold."""

from cutline.charts.by_threshold import precision_recall_f1
from cutline.charts.sweep import sweep_values
from cutline.panels.conditions import has_scores, has_shared_threshold
from cutline.panels.panel import Chart, Panel, Privacy
from cutline.tasks.multilabel import Multilabel

PANEL = Panel(
    name="micro",
    subject=Multilabel,
    applies=has_scores,
    order=20,
    at_rows_0=Privacy.UNCHANGED,
    charts={
        "thresholds": Chart(
            precision_recall_f1, "Metrics by threshold", sweep_values, stands_alone=has_shared_threshold
        )
    },
)
