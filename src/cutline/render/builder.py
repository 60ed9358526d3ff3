"""A subject as the JSON page that the front end draws. `src/frontend/schema/page.ts` describes its shape."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import singledispatch
from typing import Any, TypeAlias

import numpy as np

from cutline.charts.feed import page_spec
from cutline.charts.formulas import describe_table
from cutline.comparison.comparison import ComparedModels
from cutline.errors import counted
from cutline.page import comparison, goal
from cutline.page.counts import tally
from cutline.page.options import Options
from cutline.page.slider.privacy import private_start
from cutline.page.summary import summary
from cutline.panels.catalogue import view
from cutline.panels.curves import CURVES
from cutline.progress import steps
from cutline.tasks.classifier import Classifier
from cutline.tasks.task import Task
from cutline.thresholds.kinds import encode

Subject: TypeAlias = Task | ComparedModels

FORMAT = 1
MIME_TYPE = "application/vnd.cutline.page"
MOST_PARTS = 20


def page(subject: Subject, options: Options, selection: list[int] | None = None) -> dict[str, Any]:
    described = describe(subject, options) | {"selection": selection}
    everyone = list(_subjects(described))
    views = dict.fromkeys(name for one in everyone for name in one["views"])
    return {
        "format": FORMAT,
        "tables": {
            name: describe_table(name) for name in dict.fromkeys(["binary", *(one["table"] for one in everyone)])
        },
        "specs": {name: page_spec(chart.draw) for one in views for name, chart in view(one).charts.items()},
        "curves": {
            name: {"title": one.title, "label": one.label, "figures": dict(one.figures)}
            for name, one in CURVES.items()
            if name in views
        },
        "subject": described,
    }


@singledispatch
def describe(task: Any, options: Options) -> dict[str, Any]:
    """One subject's share of a page."""
    views = options.views_of(task)

    subject = {
        "table": task.table_name,
        "title": None if task.name is None else str(task.name),
        "facts": facts(task),
        "doubts": task.warnings(),
        "summary": summary(task, options) if options.summary and "playground" not in views else None,
        "classes": [str(name) for name in task.labels],
        "binary": task.rows.binary,
        **({"noAnswer": True} if isinstance(task, Classifier) and task.rows.has_no_answer else {}),
        "weighted": task.rows.has_weights,
        "projected": task.projected_prevalence,
        "views": views,
        **options.headlines(task),
        "rows": {"absent": "withheld"},
        "watched": goal.watched(task, options),
        "metrics": [{"name": name, "baseline": value} for name, value in task.baseline().items()],
        "known": goal.describe_metrics(task, options.headline_of(task)),
        "goal": goal.describe_goal(task),
        "threshold": encode(task.threshold),
        "stated": task.explicit_threshold is not None,
        "tuned": task.is_tuned and not task.shares_threshold,
    }
    for name in steps(views, "view"):
        data = _parts if name == "one_vs_rest" else view(name).data
        subject |= data(task, options) if data else {}
    if "tally" not in subject:
        subject["tally"] = {"thresholds": [], "positions": [], **tally(task, None, options)}
    return dict(json_ready(subject))


@describe.register
def _(c: ComparedModels, options: Options) -> dict[str, Any]:
    thin = replace(options, columns=(), rows=0, summary=False, stops=max(options.stops // len(c.models), 300))
    models = [
        describe(task, replace(thin, views=tuple(set(options.views_of(task)) - {"rows", "lists", "one_vs_rest"})))
        for task in c.models.values()
    ]
    subject = {
        **{key: [] for key in ("classes", "headline", "watched", "metrics")},
        **dict.fromkeys(("binary", "weighted", "stated"), False),
        "table": models[0]["table"],
        "title": None,
        "facts": comparison.facts(c),
        "doubts": [f"{name}: {doubt}" for name, task in c.models.items() for doubt in task.warnings()],
        "summary": comparison.conclusion(c),
        "views": comparison.views_of(c),
        "threshold": None,
        "tally": {"thresholds": [], "positions": []},
        "comparison": comparison.describe_comparison(c, options),
    }
    return dict(json_ready(subject)) | {"nested": [{"code": code, "subject": one} for code, one in enumerate(models)]}


def facts(task: Task) -> list[str]:
    dropped = [f"{counted(task.dropped, 'row')} left out as ignored or incomplete"] if task.dropped else []
    return [*task.facts(), *dropped]


def part(task: Any, code: int, options: Options, threshold: float | None = None) -> dict[str, Any]:
    """One class against the rest: its slider and curves."""
    views = ("scores", "matrix", "metrics", "thresholds", "roc", "pr")
    binary = replace(task.one_vs_rest(task.labels[code]), goal=None)
    binary = private_start(binary) if options.private else binary.at(threshold)
    return describe(binary, Options(stops=options.stops, views=views, private=options.private))


def _parts(task: Task, options: Options) -> dict[str, Any]:
    """The classes with the lowest F1 against the rest, which share one page's worth of stops."""
    if (aucs := task.class_aucs()) is None:
        return {}
    weakest = np.argsort(task.per_class()["f1"].to_numpy(), kind="stable")[:MOST_PARTS].tolist()
    thin = replace(options, stops=min(options.stops, max(2 * options.stops // len(weakest), 300)))
    return {
        "areas": aucs,
        "nested": [{"code": code, "subject": part(task, code, thin)} for code in steps(weakest, "class")],
    }


def _subjects(subject: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield subject
    yield from (one["subject"] for one in subject.get("nested", []))


def json_ready(value: Any) -> Any:
    """Plain lists, dicts and numbers. What JSON has no word for, NaN and infinity, becomes None."""
    if isinstance(value, np.ndarray | np.generic):
        whole = value.dtype.kind in "biu" or (value.dtype.kind == "f" and np.isfinite(value).all())
        return value.tolist() if whole else json_ready(value.tolist())
    if isinstance(value, dict):
        return {key: json_ready(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_ready(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def to_json(value: Any) -> str:
    """Strict JSON that can stand inside a script element, whatever text it holds."""
    return json.dumps(value, allow_nan=False, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
