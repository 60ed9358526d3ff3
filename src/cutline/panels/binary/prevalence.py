"""What the metrics would be at another share of positives."""

import numpy as np

from cutline.page import schema
from cutline.page.counts import counts
from cutline.page.options import Options
from cutline.panels.conditions import has_real_rows
from cutline.panels.panel import Panel, Privacy
from cutline.tasks.binary import Binary


def data(task: Binary, options: Options) -> schema.PanelData:
    """The counts when every row is flagged and when none is, from which the browser computes the baselines."""
    return {"constants": counts(task, np.array([-np.inf, np.inf]), [])}


PANEL = Panel(
    name="prevalence",
    subject=Binary,
    applies=has_real_rows,
    order=190,
    data=data,
    at_rows_0=Privacy.UNCHANGED,
)
