"""The pairs of labels of which the model misses one and wrongly adds the other in the same row."""

from cutline.panels.panel import Panel, Privacy
from cutline.tasks.multilabel import Multilabel

PANEL = Panel(name="swaps", subject=Multilabel, order=80, at_rows_0=Privacy.UNCHANGED)
