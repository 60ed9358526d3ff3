"""DeLong's and McNemar's tests between models. The `disagreements` panel supplies each pair's data."""

from cutline.comparison.comparison import ComparedModels
from cutline.page.comparison import tested_pairs
from cutline.panels.panel import Panel, Privacy

PANEL = Panel(
    name="tests",
    subject=ComparedModels,
    applies=lambda comparison: bool(tested_pairs(comparison)),
    order=80,
    at_rows_0=Privacy.UNCHANGED,
)
