"""What a view is made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from cutline.charts.feed import Feed


@dataclass(frozen=True)
class Chart:
    draw: Callable[[Feed], Any]
    # Only a chart with a caption stands in the page without scripts. A histogram's names its halves and its scale.
    caption: str = ""
    size: tuple[int, int] = (280, 220)  # Where no page sets it.


@dataclass(frozen=True)
class View:
    data: Callable[[Any, Any], dict[str, Any]] | None = None  # Its share of the page, given an evaluation and options.
    charts: Mapping[str, Chart] = field(default_factory=dict)
    rule: str = ""  # For a report's footer, where tools disagree.


@dataclass(frozen=True)
class Curve:
    """A view that is one chart of the counts at each stop, so that the front end needs no code for it.

    `draw` reads the data sets `stops` and `marker`. The marker's point follows the slider, and a drag moves it.
    """

    draw: Callable[[Feed], Any]
    title: str
    label: str  # For those who cannot see it.
    figures: Mapping[str, str] = field(default_factory=dict)  # The metrics beside the title, by their short names.
    rule: str = ""
