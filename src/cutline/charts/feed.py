"""Where a chart gets its data and its axis: from the page as it moves, or inline for a chart that stands alone."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import altair as alt
from altair.utils.schemapi import debug_mode

from cutline.charts.palette import CONFIG, themed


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
    with debug_mode(False):  # Checking each part against the schema takes a second; the tests check the whole.
        # Not being "top level" keeps the user's Altair theme out of the spec.
        spec = build(feed).to_dict(validate=False, context={"top_level": False, "pre_transform": False})
    spec |= {"config": CONFIG, "params": [{"name": name} for name in feed.values]}
    return dict(json.loads(themed(json.dumps(spec))))
