"""The colours and the look that all charts share."""

import re
from typing import Any

COLOURS = {
    "ink": "#1c2430",
    "muted": "#5b6678",
    "grid": "#e8ebef",
    "faint": "#98a2b0",
    "paper": "#ffffff",
    "right": "#1f5fa8",
    "wrong": "#c2491d",
    "amber": "#9a6700",
    "good": "#1a7f45",
    "violet": "#8250c4",
    "teal": "#0e7c86",
}
INK, MUTED, GRID, FAINT, PAPER, RIGHT, WRONG, AMBER, GOOD, VIOLET, TEAL = COLOURS.values()
MODELS = [RIGHT, AMBER, VIOLET, TEAL, WRONG, INK]

CONFIG: dict[str, Any] = {
    "font": "Inter, system-ui, 'Segoe UI', Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "domain": False,
        "ticks": False,
        "gridColor": GRID,
        "labelColor": MUTED,
        "labelFontSize": 12,
        "labelPadding": 6,
        "titleColor": MUTED,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
    },
    "legend": {"labelColor": MUTED, "titleColor": MUTED, "labelFontSize": 12, "titleFontWeight": "normal"},
    "text": {"color": MUTED, "fontSize": 11},
    "line": {"strokeWidth": 2, "strokeJoin": "round"},
}


def themed(text: str) -> str:
    """A spec's JSON with each colour as the CSS variable that follows the theme."""
    for name, colour in COLOURS.items():
        text = re.sub(f"(?<=[\"']){colour}(?=[\"'])", f"var(--cl-{name}, {colour})", text)
    return text
