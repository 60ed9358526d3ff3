"""Precision, recall and F1 against the threshold."""

from cutline.charts.by_threshold import precision_recall_f1
from cutline.charts.sweep import sweep_values
from cutline.panels.conditions import has_curves
from cutline.panels.panel import Chart, Panel, Privacy
from cutline.tasks.binary import Binary

PANEL = Panel(
    name="thresholds",
    subject=Binary,
    applies=has_curves,
    order=40,
    at_rows_0=Privacy.UNCHANGED,
    charts={"thresholds": Chart(precision_recall_f1, "Metrics by threshold", sweep_values)},
)
