"""A page's starting state as HTML with no script, for mail previews and viewers that have no widgets."""

import json
from typing import Any

import jinja2
import numpy as np
import vl_convert
from markupsafe import Markup

from cutline.charts.feed import page_spec
from cutline.charts.histogram import scale_note
from cutline.comparison.comparison import ComparedModels
from cutline.formatting import count_text
from cutline.metrics.binary import BINARY
from cutline.page import comparison
from cutline.page.options import Options
from cutline.page.summary import summary
from cutline.page.wording import amount, roughly, value_text
from cutline.panels.catalogue import CHARTED
from cutline.panels.panel import Chart
from cutline.render.builder import Subject, facts
from cutline.render.charts import chart_values, charts_of
from cutline.tasks.task import Task
from cutline.thresholds.kinds import as_python, in_brief

MOST_IN_MATRIX = 30
MOST_LISTED = 100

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


def static_html(subject: Subject, options: Options, *, titled: bool = True, charts: bool = False) -> str:
    """With `charts`, as in a report, it opens with the summary too."""
    drawn = charts and _charts(subject, options.private)
    if isinstance(subject, ComparedModels):
        lines = [" · ".join(comparison.facts(subject)), *_sentences(comparison.conclusion(subject))]
        return TEMPLATE.render(lines=lines, tables={"Models": _models(subject, options)}, charts=drawn)
    task, opening = subject, summary(subject, options) if charts or subject.goal else None
    values, baseline = task.metrics(), task.baseline()
    lines = [" · ".join(facts(task)), *(f"Warning: {doubt}" for doubt in task.warnings())]
    if task.threshold is not None:
        lines.append(f"Threshold: {as_python(task.threshold)}{task.threshold_note}")
    lines += _sentences(opening) if opening else []
    metrics = [
        [metric.title, *(value_text(metric, of[name], task.limits_on(name)) for of in (values, baseline))]
        for name, metric in task.metric_table.items()
    ]
    tables = {"The threshold on both sets of rows": opening["table"]} if opening and opening["table"] else {}
    tables |= _matrix(task) | {"Metrics": [["Metric", "Value", "Baseline"], *metrics]} | _classes(task)
    return TEMPLATE.render(title=titled and task.name, lines=lines, tables=tables, charts=drawn)


def _sentences(opening: dict[str, Any]) -> list[str]:
    verdict = opening["verdict"]
    return [*([f"{verdict['title']} {verdict['text']}"] if verdict else []), *opening["lines"]]


def _matrix(task: Task) -> dict[str, list[list[Any]]]:
    if "matrix" not in task.views:
        return {}
    if len(task.labels) <= MOST_IN_MATRIX:
        counts = task.matrix().counts
        rows = [[name, *map(count_text, row)] for name, row in zip(counts.index, counts.to_numpy(), strict=True)]
        return {"Confusion matrix": [["Actual ↓ Predicted →", *counts.columns], *rows]}
    worst = task.confusions().head(20).itertuples(index=False)
    rows = [[actual, predicted, count_text(count)] for actual, predicted, count, *_ in worst]
    return {"Commonest mistakes": [["Actual", "Predicted", "Rows"], *rows]}


def _classes(task: Task) -> dict[str, list[list[Any]]]:
    if "classes" not in task.views:
        return {}
    table, caption = task.per_class(), "Each against the rest"
    if len(table) > MOST_LISTED:
        table, caption = table.nsmallest(MOST_LISTED, "f1"), f"The {MOST_LISTED} with the lowest F1"
    shown = [BINARY[name] for name in ("precision", "recall", "f1")]
    rows = [
        [name, count_text(row["support"]), *(value_text(metric, row[metric.name]) for metric in shown)]
        for name, row in table.iterrows()
    ]
    return {caption: [["Class", "Rows", *(metric.title for metric in shown)], *rows]}


def _models(c: ComparedModels, options: Options) -> list[list[Any]]:
    table, first = c.table(), next(iter(c.models.values()))
    metrics = [
        first.metric_table[name] for name in dict.fromkeys([c.primary, *options.headline_of(first)]) if name in table
    ]
    goal = ["Goal"] * bool(first.limited_metrics)
    rows = [
        [name, in_brief(task.threshold, roughly)]
        + [value_text(metric, table[metric.name][name], task.limits_on(metric.name)) for metric in metrics]
        + ["" if np.isnan(value) else amount(value) for value in c.secondary.loc[name].to_numpy()]
        + ["met" if table["meets_goal"][name] else "missed" for _ in goal]
        for name, task in c.models.items()
    ]
    return [["Model", "Threshold", *(metric.title for metric in metrics), *c.secondary.columns, *goal], *rows]


def _charts(subject: Subject, private: bool) -> list[tuple[str, Markup]]:
    charts = [chart for chart in charts_of(subject).values() if chart.caption]
    values = chart_values(subject, Options(rows=0, stops=300, views=CHARTED, private=private)) if charts else {}
    halves = [half["name"] for half in values.get("halves", [])]
    note = scale_note(values.get("rooted", False))
    return [(chart.caption.format(*halves, note), _svg(chart, values)) for chart in charts]


def _svg(chart: Chart, values: dict[str, Any]) -> Markup:
    spec = dict(page_spec(chart.draw))
    spec["width"], spec["height"] = chart.size
    spec["padding"] = {"left": 5, "top": 5, "bottom": 5, "right": 20}  # The reader's font may be wider than ours.
    spec["params"] = [{"name": param["name"], "value": values[param["name"]]} for param in spec["params"]]
    spec["datasets"] = {name: rows for name, rows in values.items() if f'{{"name": "{name}"}}' in json.dumps(spec)}
    return Markup(vl_convert.vegalite_to_svg(spec | {"background": None}, config={"aria": False}))
