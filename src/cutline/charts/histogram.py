"""The score histogram: positives above the line and negatives below, coloured by the side of the threshold."""

from itertools import pairwise
from typing import Any

import altair as alt

from cutline.charts.feed import Feed, LiveFeed
from cutline.charts.marks import score_x
from cutline.charts.palette import FAINT, INK, RIGHT, WRONG

CELLS = ["false negatives", "true positives", "true negatives", "false positives"]
Y = alt.Y("y:Q", scale=alt.Scale(domain=[-1.32, 1.32], nice=False), axis=None)


def scores(feed: Feed) -> Any:
    return _histogram(feed, [(WRONG, RIGHT), (RIGHT, WRONG)], CELLS)


def zone(feed: Feed) -> Any:
    return _histogram(feed, [(WRONG, RIGHT), (FAINT, FAINT), (RIGHT, WRONG)], CELLS)


def confidence(feed: Feed) -> Any:
    return _histogram(
        feed, [(FAINT, FAINT), (RIGHT, WRONG)], ["no answer", "right answers", "no answer", "wrong answers"]
    )


def tolerance(feed: Feed) -> Any:
    return _histogram(feed, [(RIGHT, RIGHT), (WRONG, WRONG)], ["within", "beyond", "within", "beyond"])


def _histogram(feed: Feed, colours: list[tuple[str, str]], words: list[str]) -> Any:
    """`colours` has a pair, above and below the line, for each stretch that the thresholds part the axis into."""
    live, zoned = isinstance(feed, LiveFeed), len(colours) == 3
    # On the page the slider's track lies in the offset, and the halves are named beside the chart.
    axis = {"grid": False, "title": None, "offset": 19} if live else {"grid": False, "title": "Score"}
    cuts = [feed["lowCut"], feed["cut"]] if zoned else [feed["cut"]]
    bars = feed.chart("bins").transform_calculate(
        share=f"(datum.from - datum.beyond) / {feed['tallest']}[datum.side > 0 ? 0 : 1]",
        y=f"datum.side * max(0.02, {feed['rooted']} ? sqrt(datum.share) : datum.share)",
    )

    def drawn(stretch: int, start: str, end: str) -> Any:
        chosen = parted.transform_filter(f"datum.{start} < datum.{end}")
        place = {"x": score_x(feed, start, **axis), "x2": f"{end}:Q", "y": Y, "y2": alt.datum(0)}
        return chosen.mark_rect(color=_by_side(*colours[stretch])).encode(**place, tooltip=["Scores:N", "Rows:N"])

    parted = bars.transform_calculate(**{f"at{i}": _split(cut) for i, cut in enumerate(cuts)})
    edges = pairwise(["left", *(f"at{i}" for i in range(len(cuts))), "right"])
    lower, upper = (feed.chart(name).encode(x=score_x(feed, **axis)) for name in ("lower", "upper"))
    layers = [
        *(drawn(i, start, end) for i, (start, end) in enumerate(edges)),
        *(marker.mark_rule(color=INK, strokeWidth=2) for marker in [lower, upper][not zoned :]),
        _word(feed, lower, words[0], -1, 1),
        _word(feed, upper, words[1], 1, 1),
        _word(feed, lower, words[2], -1, -1),
        _word(feed, upper, words[3], 1, -1),
    ]
    if live:
        return alt.layer(*layers, usermeta={"colours": colours})  # The page colours the bars by itself.
    halves = feed.chart("halves").mark_text(x=-10, align="right", fontSize=12).encode(y=Y, text="name:N")
    note = alt.Title(scale_note(feed.values["rooted"]), fontWeight="normal", fontSize=11, anchor="end")
    return alt.layer(*layers, halves, title=note)


def _split(cut: str) -> str:
    """Where a cut parts a bar. One whose rows all lie on one side takes that side's colour whole."""
    inside = f"clamp({cut}[0], datum.left, datum.right)"
    above = f"{cut}[datum.side > 0 ? 1 : 2]"
    return f"{above} >= datum.from ? datum.left : {above} <= datum.beyond ? datum.right : {inside}"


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
