"""The specs of the page's charts. They hold no data, so Altair writes them once, when the package is built."""

import json
from functools import cache
from typing import Any

from cutline.charts.feed import LiveChart, draw_live
from cutline.page.aliases import Aliases
from cutline.page.assets import STATIC
from cutline.panels.panel import Panel
from cutline.panels.registry import all_panels

FILE = STATIC / "specs.json"


def live_chart(panel: Panel[Any], name: str) -> LiveChart:
    """A panel that was added since the last build is drawn now."""
    stored = _stored().get(panel.name, {}).get(name)
    return LiveChart(**stored) if stored else draw_live(panel.charts[name].draw)


def page_spec(panel: Panel[Any], name: str, aliases: Aliases) -> dict[str, Any]:
    """A metric can be renamed only before compiling, since Vega's expressions may quote its title."""
    chart = live_chart(panel, name)
    renamed = aliases.rename_in_spec(chart.spec)
    return chart.compiled if chart.compiled and renamed == chart.spec else renamed


def write_specs() -> None:
    """The build hook calls this, and then has Deno compile each spec."""
    drawn = {
        panel.name: {name: draw_live(chart.draw)._asdict() for name, chart in panel.charts.items()}
        for panel in all_panels().values()
    }
    FILE.write_text(json.dumps(drawn), "utf-8")


@cache
def _stored() -> dict[str, dict[str, Any]]:
    return dict(json.loads(FILE.read_text("utf-8")))
