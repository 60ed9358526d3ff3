"""The score histogram: positives above the line and negatives below, coloured by the side of the threshold."""

from typing import Any

import altair as alt

from cutline.views.feed import Feed, LiveFeed
from cutline.views.marks import score_x
from cutline.views.palette import INK, RIGHT, WRONG

Y = alt.Y("y:Q", scale=alt.Scale(domain=[-1.32, 1.32], nice=False), axis=None)


def scores(feed: Feed) -> Any:
    live = isinstance(feed, LiveFeed)
    # On the page the slider's track lies in the offset, and the halves are named beside the chart.
    axis = {"grid": False, "title": None, "offset": 19} if live else {"grid": False, "title": "Score"}
    cut, tallest = feed["cut"], feed["tallest"]
    bars = (
        feed.chart("bins")
        .transform_calculate(flagged=f"datum.side > 0 ? {cut}[1] : {cut}[2]")
        .transform_calculate(
            # A bar whose rows all lie on one side of the threshold takes that side's colour whole.
            split="datum.flagged >= datum.from ? datum.left : datum.flagged <= datum.beyond ? datum.right"
            f" : clamp({cut}[0], datum.left, datum.right)",
            share=f"(datum.from - datum.beyond) / {tallest}[datum.side > 0 ? 0 : 1]",
            y=f"datum.side * max(0.02, {feed['rooted']} ? sqrt(datum.share) : datum.share)",
        )
        .encode(y=Y, y2=alt.datum(0), tooltip=["Scores:N", "Rows:N"])
    )
    marker = feed.chart("marker").encode(x=score_x(feed, **axis))
    layers = [
        bars.mark_rect(color=_by_side(WRONG, RIGHT)).encode(x=score_x(feed, "left", **axis), x2="split:Q"),
        bars.mark_rect(color=_by_side(RIGHT, WRONG)).encode(x=score_x(feed, "split", **axis), x2="right:Q"),
        marker.mark_rule(color=INK, strokeWidth=2),
        _word(feed, marker, "false negatives", -1, 1),
        _word(feed, marker, "true positives", 1, 1),
        _word(feed, marker, "true negatives", -1, -1),
        _word(feed, marker, "false positives", 1, -1),
    ]
    if live:
        return alt.layer(*layers)
    halves = feed.chart("halves").mark_text(x=-10, align="right", fontSize=12).encode(y=Y, text="name:N")
    note = alt.Title(scale_note(feed.values["rooted"]), fontWeight="normal", fontSize=11, anchor="end")
    return alt.layer(*layers, halves, title=note)


def scale_note(rooted: bool) -> str:
    return f"Each half has its own {'square-root ' * rooted}scale"


def _by_side(above: str, below: str) -> alt.ExprRef:
    return alt.ExprRef(f"datum.side > 0 ? '{above}' : '{below}'")


def _word(feed: Feed, marker: Any, text: str, right: int, up: int) -> Any:
    """A cell's name beside the threshold's line, while there is room for it."""
    room = f"abs(datum.position - {feed['domain']}[{int(right > 0)}]) / span({feed['domain']})"
    shown = alt.ExprRef(f"{room} > 0.15 ? 1 : 0")
    word = marker.mark_text(text=text, fontSize=12, align="left" if right > 0 else "right", dx=7 * right, opacity=shown)
    return word.transform_calculate(y=str(1.19 * up)).encode(y=Y)
