"""Each label's true positives, false positives and false negatives."""

from cutline.panels.panel import Panel, Privacy
from cutline.tasks.multilabel import Multilabel

PANEL = Panel(name="labels", subject=Multilabel, order=40, at_rows_0=Privacy.UNCHANGED)
