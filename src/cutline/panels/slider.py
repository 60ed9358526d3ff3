"""Defines a panel that is a histogram with the slider under it. A page has at most one."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from cutline.page.slider.data import private_slider_data, slider_data
from cutline.panels.panel import Chart, Panel, always
from cutline.tasks.task import Task

T = TypeVar("T", bound=Task)


def slider_panel(
    name: str, *, subject: type[T], applies: Callable[[T], bool] = always, charts: Mapping[str, Chart[T]], rule: str
) -> Panel[T]:
    return Panel(
        name=name,
        subject=subject,
        applies=applies,
        order=10,
        data=slider_data,
        at_rows_0=private_slider_data,
        has_slider=True,
        charts=charts,
        rule=rule,
    )
