"""The score histogram: positives above the line and negatives below, coloured by their side of the threshold."""

from itertools import pairwise
from typing import Any

from cutline.charts.deferred import alt
from cutline.charts.feed import ChartValues, Feed, LiveFeed
from cutline.charts.marks import score_x
from cutline.charts.palette import INK, RIGHT, WRONG
from cutline.charts.sweep import sweep_values
from cutline.page import schema
from cutline.tasks.task import Task

SIZE = (720, 150)
CELL_NAMES = ["false negatives", "true positives", "true negatives", "false positives"]


def scores(feed: Feed) -> Any:
    """The histogram of a task with one threshold, under which a row is negative."""
    return draw(feed, [(WRONG, RIGHT), (RIGHT, WRONG)], CELL_NAMES)


def draw(feed: Feed, colours: list[tuple[str, str]], corner_names: list[str]) -> Any:
    """The thresholds divide the axis into two or three ranges. Each has a colour above the line and one below it.

    `corner_names` label the top left, top right, bottom left and bottom right.
    """
    is_live, has_zone = isinstance(feed, LiveFeed), len(colours) == 3
    # On the live page the slider's track fills the offset, and the halves are named beside the chart.
    axis = {"grid": False, "title": None, "offset": 19} if is_live else {"grid": False, "title": "Score"}
    thresholds = [feed["lowCut"], feed["cut"]] if has_zone else [feed["cut"]]
    bars = (
        feed.chart("bins")
        .transform_calculate(
            share=f"(datum.from - datum.beyond) / {feed['tallest']}[datum.side > 0 ? 0 : 1]",
            y=f"datum.side * max(0.02, {feed['rooted']} ? sqrt(datum.share) : datum.share)",
        )
        .transform_calculate(**{f"at{i}": _split_position(threshold) for i, threshold in enumerate(thresholds)})
    )
    edges = ["left", *(f"at{i}" for i in range(len(thresholds))), "right"]
    layers = [
        bars.transform_filter(f"datum.{start} < datum.{end}")
        .mark_rect(color=alt.ExprRef(f"datum.side > 0 ? '{above}' : '{below}'"))
        .encode(
            x=score_x(feed, start, **axis), x2=f"{end}:Q", y=_height(), y2=alt.datum(0), tooltip=["Scores:N", "Rows:N"]
        )
        for (start, end), (above, below) in zip(pairwise(edges), colours, strict=True)
    ]
    lower, upper = (feed.chart(name).encode(x=score_x(feed, **axis)) for name in ("lower", "upper"))
    markers = [lower, upper] if has_zone else [upper]
    layers += [marker.mark_rule(color=INK, strokeWidth=2) for marker in markers]
    layers += [
        _corner_label(feed, lower, corner_names[0], x_sign=-1, y_sign=1),
        _corner_label(feed, upper, corner_names[1], x_sign=1, y_sign=1),
        _corner_label(feed, lower, corner_names[2], x_sign=-1, y_sign=-1),
        _corner_label(feed, upper, corner_names[3], x_sign=1, y_sign=-1),
    ]
    if is_live:
        return alt.layer(*layers, usermeta={"colours": colours})  # The page colours the bars itself.
    half_names = feed.chart("halves").mark_text(x=-10, align="right", fontSize=12).encode(y=_height(), text="name:N")
    note = alt.Title(_scale_note(feed.values), fontWeight="normal", fontSize=11, anchor="end")
    return alt.layer(*layers, half_names, title=note)


def values(task: Task, described: schema.Subject) -> ChartValues:
    """`lowCut` and `cut` hold a threshold's position, and each half's count of rows at or above it."""
    slider, sweep = described["slider"], sweep_values(task, described)
    upper_half, lower_half = slider["halves"]
    low, high = sweep["marker"][0], sweep["marker"][-1]
    return sweep | {
        "bins": slider["bins"],
        "tallest": slider["tallest"],
        "rooted": slider["rooted"],
        "halves": [{**upper_half, "y": 0.5}, {**lower_half, "y": -0.5}],
        "lower": [low],
        "upper": [high],
        "lowCut": [low["position"], low[upper_half["field"]], low[lower_half["field"]]],
        "cut": [high["position"], high[upper_half["field"]], high[lower_half["field"]]],
    }


def caption(values: ChartValues, *more: str) -> str:
    above, below = (half["name"] for half in values["halves"])
    return " ".join([f"Scores. Above the line: {above}. Below it: {below}.", *more, _scale_note(values)])


def _scale_note(values: ChartValues) -> str:
    return "Each half has its own square-root scale" if values["rooted"] else "Each half has its own scale"


def _split_position(threshold: str) -> str:
    """Where a threshold divides a bar. A bar whose rows all lie on one side has only that side's colour."""
    inside = f"clamp({threshold}[0], datum.left, datum.right)"
    rows_above = f"{threshold}[datum.side > 0 ? 1 : 2]"
    return f"{rows_above} >= datum.from ? datum.left : {rows_above} <= datum.beyond ? datum.right : {inside}"


def _corner_label(feed: Feed, marker: Any, text: str, x_sign: int, y_sign: int) -> Any:
    """A cell's name beside the threshold's line. It is hidden when the line is too near the end of the axis."""
    end, align = (1, "left") if x_sign > 0 else (0, "right")
    space = f"abs(datum.position - {feed['domain']}[{end}]) / span({feed['domain']})"
    opacity = alt.ExprRef(f"{space} > 0.15 ? 1 : 0")
    label = marker.mark_text(text=text, fontSize=12, align=align, dx=7 * x_sign, opacity=opacity)
    return label.transform_calculate(y=str(1.19 * y_sign)).encode(y=_height())


def _height() -> Any:
    return alt.Y("y:Q", scale=alt.Scale(domain=[-1.32, 1.32], nice=False), axis=None)
