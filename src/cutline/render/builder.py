"""Builds the JSON page that the front end draws. `cutline.page.schema` describes its shape."""

import json
import math
from dataclasses import replace
from typing import Any

import numpy as np

from cutline.charts.formulas import describe_table
from cutline.comparison.comparison import ComparedModels
from cutline.errors import counted
from cutline.formatting import count_text
from cutline.page import goal, schema
from cutline.page.comparison import comparison_facts, comparison_summary, describe_models, first_model
from cutline.page.counts import tally_at_threshold
from cutline.page.options import Options
from cutline.page.rows.pictures import held_pictures
from cutline.page.summary import summary
from cutline.page.wording import cluster_facts
from cutline.panels.comparison.model import each_model
from cutline.panels.conditions import has_real_rows
from cutline.panels.multiclass.one_vs_rest import one_class
from cutline.panels.panel import ComparisonContent, Number, Panel, Subject, TabContent
from cutline.panels.registry import all_panels, panels_for
from cutline.progress import steps
from cutline.render.focus import PartPages
from cutline.render.size_limit import TaskPage, limit_size
from cutline.render.specs import page_spec
from cutline.tasks.classifier import Classifier
from cutline.tasks.task import Task
from cutline.thresholds.kinds import encode

FORMAT = 1
MIME_TYPE = "application/vnd.cutline.page"


def page(subject: Subject, options: Options, selection: list[int] | None = None) -> schema.Page:
    described = describe(subject, options)
    described["selection"] = None if selection is None else (selection[0], selection[1])
    subjects = [described, *(nested["subject"] for nested in described.get("nested", []))]
    if not options.live:
        limit_size(described, _task_pages(subject, described, options))
    panels = [all_panels()[name] for name in dict.fromkeys(name for one in subjects for name in one["views"])]
    tables = dict.fromkeys(["binary", *(one["table"] for one in subjects)])
    built: schema.Page = {
        "format": FORMAT,
        "tables": {name: describe_table(name, options.aliases) for name in tables},
        "specs": {name: page_spec(panel, name, options.aliases) for panel in panels for name in panel.charts},
        "curves": {
            panel.name: {"title": curve.title, "label": curve.label, "figures": dict(curve.figures)}
            for panel in panels
            if (curve := panel.curve)
        },
        "subject": described,
    }
    if options.gallery and options.picture_budget:
        built["pictures"] = held_pictures(described, options.gallery, options.picture_budget)
    return built


def _task_pages(subject: Subject, described: schema.Subject, options: Options) -> list[TaskPage]:
    if isinstance(subject, ComparedModels):
        pairs = zip(each_model(subject, options), described.get("nested", []), strict=False)  # A page may hold none.
        return [TaskPage(model.task, nested["subject"], model.options) for model, nested in pairs]
    return [TaskPage(subject, described, options)]


def describe(subject: Subject, options: Options) -> schema.Subject:
    """The subject's part of a page: the fields that every page has, and the data of each of its panels."""
    panels = panels_for(subject, options)
    names = [panel.name for panel in panels]
    if isinstance(subject, ComparedModels):
        described = _describe_comparison(subject, names, options)
    else:
        described = _describe_task(subject, names, options)
        if not any(panel.has_slider for panel in panels):
            described["tally"] = tally_at_threshold(subject, None, options)
    nested: list[schema.Nested] = []
    for panel in steps(panels, "panel"):
        described = _with_content(described, panel, subject, options)
        for inner in panel.nested(subject, options) if panel.nested else ():
            inner_options = replace(inner.options, private=options.private)  # No panel can opt out of privacy.
            nested.append({"code": inner.code, "subject": describe(inner.task, inner_options)})
    ready: schema.Subject = json_ready(described)
    if ready.get("breakdowns") and isinstance(subject, Task):
        ready["focus"] = json_ready(PartPages(subject, ready, options).held())
    if nested:
        ready["nested"] = nested
    return ready


def describe_class(task: Task, code: int, options: Options, threshold: float | None) -> schema.Subject:
    """One class against the rest, for a widget that asks for a class that its page does not hold."""
    nested = one_class(task, code, options, threshold)
    return describe(nested.task, nested.options)


def facts(task: Task, options: Options) -> list[str]:
    dropped = [f"{counted(task.dropped, 'row')} left out as ignored or incomplete"] if task.dropped else []
    weights = []
    if task.has_weighted_counts and task.rows.weight is not None:
        weights.append(f"counts are sums of weights, {count_text(float(f'{task.rows.weight.sum():.12g}'))} in all")
    size, *others = task.all_facts()
    return [size, *task.rows.selection_facts(options.private), *others, *weights, *cluster_facts(task.rows), *dropped]


def warnings_of(subject: Subject) -> list[str]:
    """The warnings that a page repeats. In a comparison, each starts with its model's name."""
    if isinstance(subject, ComparedModels):
        return [f"{name}: {warning}" for name, task in subject.models.items() for warning in task.warnings()]
    return subject.warnings()


def _describe_task(task: Task, panel_names: list[str], options: Options) -> schema.Subject:
    headline, withholding = options.headlines(task)
    described: schema.Subject = {
        "table": task.table_name,
        "title": None if task.name is None else str(task.name),
        "facts": facts(task, options),
        "doubts": warnings_of(task),
        "summary": summary(task, options) if options.summary and has_real_rows(task) else None,
        "classes": [str(name) for name in task.labels],
        "binary": task.rows.binary,
        "weighted": task.rows.has_weights,
        "projected": task.projected_prevalence,
        "views": panel_names,
        "headline": headline,
        "rows": {"absent": "withheld"},
        "watched": goal.watched(task, options),
        "metrics": [{"name": str(name), "baseline": value} for name, value in task.baseline().items()],
        "known": goal.describe_metrics(task, options.headline_of(task)),
        "goal": goal.describe_goal(task),
        "threshold": encode(task.threshold),
        "stated": task.explicit_threshold is not None,
        "tuned": task.is_tuned and not task.shares_threshold,
        "tally": {"thresholds": [], "positions": []},
    }
    if task.rows.cluster is not None:
        described["clustered"] = True
    if withholding:
        described["withholding"] = withholding
    if isinstance(task, Classifier) and task.rows.has_no_answer:
        described["noAnswer"] = True
    return described


def _describe_comparison(comparison: ComparedModels, panel_names: list[str], options: Options) -> schema.Subject:
    return {
        "table": first_model(comparison).table_name,
        "title": None,
        "facts": comparison_facts(comparison, options),
        "doubts": warnings_of(comparison),
        "summary": comparison_summary(comparison, options),
        "classes": [],
        "binary": False,
        "weighted": False,
        "views": panel_names,
        "headline": [],
        "watched": [],
        "metrics": [],
        "threshold": None,
        "stated": False,
        "tally": {"thresholds": [], "positions": []},
        "comparison": describe_models(comparison, options),
    }


def _with_content(described: schema.Subject, panel: Panel[Any], subject: Subject, options: Options) -> schema.Subject:
    content = panel.content(subject, options)
    if isinstance(content, TabContent):
        described.setdefault("tabs", {})[panel.name] = _describe_tab(panel, content)
    elif isinstance(content, ComparisonContent):
        comparison = described["comparison"]
        comparison["pairs"] = [*comparison["pairs"], *content.pairs]
        comparison["curves"] = [*comparison["curves"], *content.curves]
        comparison["tradeoffs"] = [*comparison["tradeoffs"], *content.tradeoffs]
    else:
        described = {**described, **content}
    return described


def _describe_tab(panel: Panel[Any], content: TabContent) -> schema.TabData:
    assert panel.tab is not None
    table = content.table
    return {
        "title": panel.tab.title,
        "note": panel.tab.note,
        "caption": table.caption,
        "columns": list(table.columns),
        "rows": [
            [{"value": cell.value, "text": cell.text} if isinstance(cell, Number) else cell for cell in row]
            for row in table.rows
        ],
        "charts": {name: chart.caption_for(content.values) or panel.tab.title for name, chart in panel.charts.items()},
        "values": content.values,
    }


def json_ready(value: Any) -> Any:
    """Convert to plain lists, dicts and numbers. NaN and infinity, which JSON lacks, become None."""
    if type(value) in (str, int, bool):  # Most values are, and a page can hold a million.
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, np.ndarray | np.generic):
        is_finite = value.dtype.kind in "biu" or (value.dtype.kind == "f" and np.isfinite(value).all())
        return value.tolist() if is_finite else json_ready(value.tolist())
    if isinstance(value, dict):
        return {key: json_ready(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [item if type(item) in (str, int) else json_ready(item) for item in value]
    return value


def to_json(value: Any) -> str:
    """Strict JSON that is safe inside a script element, whatever text it holds."""
    return json.dumps(value, allow_nan=False, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
