"""The headline metrics of a multi-class task."""

from cutline.panels.common.metrics import metrics_table
from cutline.panels.panel import Panel, Privacy
from cutline.tasks.multiclass import Multiclass

PANEL = Panel(name="overall", subject=Multiclass, order=30, at_rows_0=Privacy.UNCHANGED, static_table=metrics_table)
