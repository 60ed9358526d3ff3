"""A page's starting state as HTML with no script, for mail previews and viewers that have no widgets."""

import math
from typing import Any

import jinja2
import numpy as np
import vl_convert
from markupsafe import Markup

from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric
from cutline.tasks.evaluation import Evaluation
from cutline.tasks.results import count_text
from cutline.views.charts import feed_of, size
from cutline.views.feed import page_spec
from cutline.views.histogram import scale_note
from cutline.views.options import Options
from cutline.views.page import CHARTS, describe, facts

MOST_IN_MATRIX = 30
MOST_LISTED = 100
CAPTIONS = {
    "scores": "Scores: actually {0} above the line, actually {1} below. {2}",
    "thresholds": "Metrics by threshold",
    "roc": "ROC",
    "pr": "Precision–recall",
}

TEMPLATE = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string("""\
<div class="cutline-plain tex2jax_ignore mathjax_ignore">
{% if title %}<p><b>{{ title }}</b></p>{% endif %}
{% for line in lines %}<p>{{ line }}</p>{% endfor %}
{% for caption, table in tables.items() %}
<table><caption>{{ caption }}</caption>
<thead><tr>{% for cell in table[0] %}<th scope="col">{{ cell }}</th>{% endfor %}</tr></thead><tbody>
{% for row in table[1:] %}
<tr><th scope="row">{{ row[0] }}</th>{% for cell in row[1:] %}<td>{{ cell }}</td>{% endfor %}</tr>
{% endfor %}
</tbody></table>
{% endfor %}
{% if charts %}<div class="cl-plain-charts">
{% for caption, svg in charts %}<figure><figcaption>{{ caption }}</figcaption>{{ svg }}</figure>{% endfor %}
</div>{% endif %}
</div>""")


def plain_html(ev: Evaluation, *, titled: bool = True, charts: bool = False) -> str:
    values, baseline = ev.metrics(), ev.baseline()
    lines = [" · ".join(facts(ev)), *(f"Warning: {doubt}" for doubt in ev._doubts())]
    if ev.threshold is not None:
        lines.append(f"Threshold: {ev.threshold!r}")
    metrics = [[m.title, value_text(m, values[name]), value_text(m, baseline[name])] for name, m in ev._table.items()]
    tables = _matrix(ev) | {"Metrics": [["Metric", "Value", "Baseline"], *metrics]} | _classes(ev)
    return TEMPLATE.render(title=titled and ev.name, lines=lines, tables=tables, charts=charts and _charts(ev))


def value_text(metric: Metric, value: float) -> str:
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞"
    if not metric.percent:
        return f"{value:,.3f}"
    # 99.96% is not "100.0%".
    digits = next((n for n in range(1, 7) if value in (0, 1) or 0 < round(value * 100, n) < 100), 1)
    return f"{value:.{digits}%}"


def _matrix(ev: Evaluation) -> dict[str, list[list[Any]]]:
    if len(ev.labels) <= MOST_IN_MATRIX:
        counts = ev.matrix().counts
        rows = [[name, *map(count_text, row)] for name, row in zip(counts.index, counts.to_numpy(), strict=True)]
        return {"Confusion matrix": [["Actual ↓ Predicted →", *counts.columns], *rows]}
    pairs, names = ev._pairs(ev.threshold), ev.labels
    wrong = np.flatnonzero((pairs.actual != pairs.predicted) & (pairs.predicted < len(names)))
    worst = wrong[np.argsort(-pairs.count[wrong], kind="stable")[:20]]
    rows = [[names[pairs.actual[i]], names[pairs.predicted[i]], count_text(pairs.count[i])] for i in worst]
    return {"Commonest mistakes": [["Actual", "Predicted", "Rows"], *rows]}


def _classes(ev: Evaluation) -> dict[str, list[list[Any]]]:
    if "classes" not in ev._views:
        return {}
    table, caption = ev.per_class(), "Classes"
    if len(table) > MOST_LISTED:
        table, caption = table.nsmallest(MOST_LISTED, "f1"), f"The {MOST_LISTED} classes with the lowest F1"
    shown = [BINARY[name] for name in ("precision", "recall", "f1")]
    rows = [
        [name, count_text(row["support"]), *(value_text(metric, row[metric.name]) for metric in shown)]
        for name, row in table.iterrows()
    ]
    return {caption: [["Class", "Rows", *(metric.title for metric in shown)], *rows]}


def _charts(ev: Evaluation) -> list[tuple[str, Markup]]:
    views = [view for view in ev._views if view in CAPTIONS]
    if not views:
        return []
    values = feed_of(describe(ev, Options(rows=0, stops=300))).values
    return [(CAPTIONS[view].format(*ev.labels, scale_note(values["rooted"])), _svg(view, values)) for view in views]


def _svg(view: str, values: dict[str, Any]) -> Markup:
    spec = dict(page_spec(CHARTS[view]))
    spec["width"], spec["height"] = size(view)
    spec["params"] = [{"name": param["name"], "value": values[param["name"]]} for param in spec["params"]]
    spec["datasets"] = {name: values[name] for name in ("stops", "marker", "peak", "bins")}
    return Markup(vl_convert.vegalite_to_svg(spec | {"background": None}, config={"aria": False}))
