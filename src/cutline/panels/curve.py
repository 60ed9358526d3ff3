"""Defines a panel that is one curve of a binary task, such as ROC."""

from collections.abc import Callable, Mapping
from typing import Any

from cutline.charts.feed import Feed
from cutline.charts.sweep import sweep_values
from cutline.panels.conditions import has_curves
from cutline.panels.panel import Chart, Curve, Panel, Privacy
from cutline.tasks.binary import Binary


def curve_panel(
    name: str,
    draw: Callable[[Feed], Any],
    *,
    order: int,
    title: str,
    label: str,
    figures: Mapping[str, str],
    rule: str = "",
) -> Panel[Binary]:
    """`draw` reads the data sets `stops` and `marker`. Both hold the slider's counts, which are safe at `rows=0`."""
    return Panel(
        name=name,
        subject=Binary,
        applies=has_curves,
        order=order,
        at_rows_0=Privacy.UNCHANGED,
        charts={name: Chart(draw, title, sweep_values)},
        curve=Curve(title, label, figures),
        rule=rule,
    )
