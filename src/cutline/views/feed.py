"""Where a chart gets its data and its axis: from the page as it moves, or inline for a chart that stands alone."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import altair as alt

from cutline.views.palette import CONFIG, themed


class Feed:
    """Inline data and literal values, so that charts from different evaluations can be combined."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values

    def chart(self, name: str) -> Any:
        return alt.Chart({"values": self.values[name]})

    def __getitem__(self, name: str) -> str:
        """A value as a Vega expression. Never users' text: that goes into data."""
        return json.dumps(self.values[name])


class LiveFeed(Feed):
    """Named data sets and parameters, which the page fills."""

    def chart(self, name: str) -> Any:
        return alt.Chart(alt.NamedData(name))

    def __getitem__(self, name: str) -> str:
        self.values[name] = None
        return name


@cache
def page_spec(build: Callable[[Feed], Any]) -> dict[str, Any]:
    """A spec that holds no data, so one serves every page. Its colours are the page's CSS variables."""
    feed = LiveFeed({})
    spec = own_spec(build(feed)) | {"params": [{"name": name} for name in feed.values]}
    return dict(json.loads(themed(json.dumps(spec))))


def own_spec(chart: Any) -> dict[str, Any]:
    """A chart's spec in our look. Not being "top level" keeps the user's Altair theme out of it."""
    datasets: dict[str, Any] = {}
    spec = chart.to_dict(validate=False, context={"top_level": False, "datasets": datasets, "pre_transform": False})
    return {**spec, "config": CONFIG, "datasets": datasets}
