"""The reliability diagram: how often the rows in each range of scores turn out as claimed."""

from typing import Any

import altair as alt

from cutline.charts.feed import Feed
from cutline.charts.marks import DOT, GUIDE, once, share_x, share_y
from cutline.charts.palette import RIGHT
from cutline.formatting import count_text, percent
from cutline.page.options import Options
from cutline.tasks.task import Task


def calibration(task: Task, options: Options) -> dict[str, Any]:
    found = task.calibration()
    numbers = {"brier": found.brier, "log_loss": found.log_loss, "ece": found.ece}
    bins = found.bins.round({"score": 2}) if options.private else found.bins  # The mean of one row is its score.
    texts = {
        "Rows": bins["count"].map(count_text),
        "Score": bins["score"].map(percent),
        "Observed": bins["observed"].map(percent),
    }
    return {"calibration": numbers | {"reliability": bins.assign(**texts).to_dict("records")}}


def reliability(feed: Feed) -> Any:
    x, y = share_x("score", "Mean score"), share_y("observed", "Share that came true")
    bins = feed.chart("reliability").encode(x=x)
    return alt.layer(
        once(score=0, observed=0, end=1).mark_rule(**GUIDE).encode(x=x, y=y, x2="end:Q", y2="end:Q"),
        bins.mark_rule(color=RIGHT, opacity=0.5, strokeWidth=2).encode(
            y=share_y("low", "Share that came true"), y2="high:Q"
        ),
        bins.mark_line(color=RIGHT).encode(y=y),
        bins.mark_point(color=RIGHT, **DOT).encode(y=y, tooltip=["Rows:N", "Score:N", "Observed:N"]),
    )
