"""`chart`: one view as a plain Altair chart."""

from __future__ import annotations

from collections.abc import Sequence

from cutline.api.comparison import Comparison
from cutline.api.evaluation import Evaluation
from cutline.api.subjects import unwrap_subject
from cutline.charts.deferred import alt
from cutline.charts.feed import Style
from cutline.comparison.comparison import ComparedModels
from cutline.errors import Message, input_error, listed, nearest
from cutline.metrics.tables import METRICS, find_metric
from cutline.page.aliases import Aliases
from cutline.progress import shows_progress
from cutline.render.charts import altair_chart, chart_names
from cutline.render.missing_charts import why_no_chart
from cutline.tasks.task import ThresholdArgument


@shows_progress
def chart(
    ev: Evaluation | Comparison,
    view: str,
    threshold: ThresholdArgument = None,
    *,
    metrics: str | Sequence[str] | None = None,
    band: bool = False,
) -> alt.LayerChart | alt.HConcatChart:
    """One view as a plain Altair chart, to restyle, combine or save.

    `view` is "matrix" or, with scores, one of "scores", "thresholds", "roc", "pr", "gain", "lift", "calibration",
    "net_benefit" and "cost". Several classes have "confidence" and "answers", a regression "heatmap", "residuals" and
    "tolerance", and a comparison "roc", "pr", "net_benefit" and "tradeoff". A wrong name lists those that there are.

    `metrics` gives your words for the axes, as it does for a page: "sensitivity", "tpr" or "ppv". `band` adds a
    pointwise 95% confidence band to a ROC curve.

    >>> import cutline as cl
    >>> roc = cl.chart(cl.examples.fraud(), "roc", threshold=0.35).properties(title="Card fraud")
    """
    if not isinstance(ev, Evaluation | Comparison):
        raise input_error(
            "ev", f"got a {type(ev).__name__}.", "Pass the result of evaluate(), or an explorer's .evaluation."
        )
    subject = unwrap_subject(ev).at(threshold, None)
    names = chart_names(subject)
    if view not in names:
        part = "one of its .models" if isinstance(subject, ComparedModels) else "a label's .one_vs_rest()"
        fix = f"There are {listed(names)}." if names else f"Chart {part} instead."
        if reason := why_no_chart(subject, view):
            raise input_error("view", Message("there is no chart {!r} here, as ", view) + reason, value=view)
        raise input_error("view", f"there is no chart {view!r} here.{nearest(view, names)}", fix, value=view)
    if band and view != "roc":
        raise input_error("band", "only the ROC curve has a confidence band.", Message("Leave {band:name} out."))
    words = [metrics] if isinstance(metrics, str) else list(metrics or ())
    for word in words:
        find_metric(word, METRICS, "metrics")
    return altair_chart(subject, view, Style(Aliases.used_in(words), band))
