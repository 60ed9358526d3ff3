"""The panels' charts outside the live page: for `cl.chart`, and for the page without scripts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from cutline.charts.deferred import alt
from cutline.charts.feed import ChartValues, Feed, Style
from cutline.page import schema
from cutline.page.options import Options
from cutline.panels.panel import Chart, Panel, Subject
from cutline.panels.registry import panels_for
from cutline.render.builder import describe, json_ready

STATIC_STOPS = 300


class PanelChart(NamedTuple):
    panel: Panel[Any]
    name: str

    @property
    def chart(self) -> Chart[Any]:
        return self.panel.charts[self.name]

    def values(self, subject: Subject, described: schema.Subject) -> list[ChartValues]:
        """The data of each copy of the chart. Most charts have one."""
        if self.chart.values is None:
            return [described["tabs"][self.panel.name]["values"]]
        values = json_ready(self.chart.values(subject, described))
        return values if isinstance(values, list) else [values]


def chart_names(subject: Subject) -> list[str]:
    """The names that `cl.chart` accepts for this subject."""
    panels = panels_for(subject, Options())
    own = [name for panel in panels for name in panel.altair_charts]
    return list(dict.fromkeys([*own, *_standalone_charts(subject, panels)]))


def altair_chart(subject: Subject, name: str, style: Style) -> alt.LayerChart | alt.HConcatChart:
    """The chart of this name with its data inline."""
    panels = panels_for(subject, Options())
    for panel in panels:
        if name in panel.altair_charts:
            return panel.altair_charts[name](subject, style)
    found = _standalone_charts(subject, panels)[name]
    described = _describe_for([found], subject, Options(rows=0))
    width, height = found.chart.size
    copies: list[alt.LayerChart] = [
        found.chart.draw(Feed(values, style.aliases)).properties(width=width, height=height)
        for values in found.values(subject, described)
    ]
    return copies[0] if len(copies) == 1 else alt.HConcatChart(hconcat=copies)


def captioned_charts(subject: Subject, options: Options) -> list[tuple[PanelChart, ChartValues]]:
    """The charts of the page without scripts, each with its data."""
    panels = panels_for(subject, options)
    charts = [found for found in _standalone_charts(subject, panels).values() if found.chart.caption]
    if not charts:
        return []
    described = _describe_for(charts, subject, replace(options, stops=STATIC_STOPS))
    return [(found, values) for found in charts for values in found.values(subject, described)]


def _describe_for(charts: Sequence[PanelChart], subject: Subject, options: Options) -> schema.Subject:
    """Build only the parts of the page that these charts read."""
    shared = [panel.name for panel in panels_for(subject, options) if panel.has_slider or panel.shares_data]
    needed = (*(found.panel.name for found in charts), *shared)
    return describe(subject, replace(options, summary=False, only=needed))


def _standalone_charts(subject: Subject, panels: Sequence[Panel[Any]]) -> dict[str, PanelChart]:
    return {
        chart.public_name or name: PanelChart(panel, name)
        for panel in panels
        for name, chart in panel.charts.items()
        if chart.stands_alone(subject)
    }
