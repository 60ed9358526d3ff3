"""Where a chart gets its data: from the live page, or inline for a chart that stands alone."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from cutline.charts.deferred import alt
from cutline.charts.palette import CONFIG, themed
from cutline.metrics.metric import Metric
from cutline.page.aliases import Aliases

ChartValues: TypeAlias = dict[str, Any]  # A chart's data sets and parameters, by name.


@dataclass(frozen=True)
class Style:
    """What the user asked of a chart that stands alone."""

    aliases: Aliases = field(default_factory=Aliases)
    band: bool = False  # Whether a ROC curve has its confidence band.


class Feed:
    """Inline data and literal values, so that charts from different evaluations can be combined."""

    def __init__(self, values: ChartValues, aliases: Aliases | None = None) -> None:
        self.values = values
        self.aliases = aliases or Aliases()

    def title(self, metric: Metric) -> str:
        """The metric's title in the user's words. A live page's specs are shared, so it renames them afterwards."""
        return self.aliases.rename(metric).title

    def chart(self, name: str) -> Any:
        return alt.Chart({"values": self.values[name]})

    def __getitem__(self, name: str) -> str:
        """A parameter as a Vega expression. Users' text must go into a data set instead."""
        return json.dumps(self.values[name])


class LiveFeed(Feed):
    """Named data sets and parameters, which the page fills."""

    def __init__(self) -> None:
        super().__init__({})
        self.data_sets: set[str] = set()

    def chart(self, name: str) -> Any:
        self.data_sets.add(name)
        return alt.Chart(alt.NamedData(name))

    def __getitem__(self, name: str) -> str:
        self.values[name] = None
        return name


class LiveChart(NamedTuple):
    spec: dict[str, Any]  # It holds no data, and its colours are the page's CSS variables.
    data_sets: list[str]  # The names of those that the spec reads.
    compiled: dict[str, Any] | None = None  # The form that a browser draws faster, which only the build can make.


@cache
def draw_live(draw: Callable[[Feed], Any]) -> LiveChart:
    from altair.utils.schemapi import debug_mode

    feed = LiveFeed()
    with debug_mode(False):  # Validating each part would take a second. The tests validate the whole spec.
        # Setting `top_level` to False keeps the user's Altair theme out of the spec.
        spec = draw(feed).to_dict(validate=False, context={"top_level": False, "pre_transform": False})
    spec |= {"config": CONFIG, "params": [{"name": name} for name in feed.values]}
    return LiveChart(json.loads(themed(json.dumps(spec))), sorted(feed.data_sets))
