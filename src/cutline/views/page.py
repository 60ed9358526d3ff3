"""An evaluation as the JSON page that the front end draws. `src/frontend/page.ts` describes its shape."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cutline.errors import counted
from cutline.tasks.evaluation import Evaluation
from cutline.views import curves, histogram
from cutline.views.feed import Feed, page_spec
from cutline.views.formulas import describe_table
from cutline.views.options import Options
from cutline.views.rows import rows
from cutline.views.slider import slider
from cutline.views.tally import tally

FORMAT = 1
MIME_TYPE = "application/vnd.cutline.page"
MOST_PARTS = 20


def page(ev: Evaluation, options: Options, selection: list[int] | None = None) -> dict[str, Any]:
    subject = describe(ev, options) | {"selection": selection}
    views = [view for one in _subjects(subject) for view in one["views"]]
    return {
        "format": FORMAT,
        "tables": {name: describe_table(name) for name in dict.fromkeys(["binary", ev.task])},
        "specs": {view: page_spec(CHARTS[view]) for view in views if view in CHARTS},
        "subject": subject,
    }


def describe(ev: Evaluation, options: Options) -> dict[str, Any]:
    """One evaluation's share of a page."""
    baseline, fixed = ev.baseline(), ev._of_curve()
    subject: dict[str, Any] = {
        "table": ev.task,
        "title": None if ev.name is None else str(ev.name),
        "facts": facts(ev),
        "doubts": ev._doubts(),
        "classes": [str(name) for name in ev.labels],
        "binary": ev._rows.binary,
        "weighted": ev._rows.weight is not None and ev._rows.source is not None,
        "views": ev._views,
        "headline": options.metrics or ev._headline,
        "metrics": [{"name": name, "baseline": baseline[name], "value": fixed.get(name)} for name in ev._table],
        "threshold": ev.threshold,
        "stated": ev._stated is not None,
    }
    for view in ev._views:
        subject |= DATA[view](ev, options) if view in DATA else {}
    if "tally" not in subject:
        subject["tally"] = {"thresholds": [], "positions": [], **tally(ev, None)}
    described: dict[str, Any] = plainly(subject)
    return described


def facts(ev: Evaluation) -> list[str]:
    dropped = [f"{counted(ev.dropped, 'row')} with gaps left out"] if ev.dropped else []
    return [*ev._facts(), *dropped]


def part(ev: Evaluation, code: int, options: Options, threshold: float | None = None) -> dict[str, Any]:
    """One class against the rest: its slider and curves, without rows."""
    subject = describe(ev.one_vs_rest(ev.labels[code]).at(threshold), Options(rows=0, stops=options.stops))
    return subject | {"views": [view for view in subject["views"] if view not in ("rows", "all_metrics")]}


def _parts(ev: Evaluation, options: Options) -> dict[str, Any]:
    """The classes with the lowest F1 against the rest, which share one page's worth of stops."""
    if (areas := ev._class_areas()) is None:
        return {}
    weakest = np.argsort(ev.per_class()["f1"].to_numpy(), kind="stable")[:MOST_PARTS].tolist()
    thin = replace(options, stops=min(options.stops, max(2 * options.stops // len(weakest), 300)))
    return {"areas": areas, "parts": [{"code": code, "subject": part(ev, code, thin)} for code in weakest]}


def _subjects(subject: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield subject
    yield from (one["subject"] for one in subject.get("parts", []))


DATA: dict[str, Callable[[Any, Options], dict[str, Any]]] = {"scores": slider, "rows": rows, "one_vs_rest": _parts}
CHARTS: dict[str, Callable[[Feed], Any]] = {
    "scores": histogram.scores,
    "thresholds": curves.thresholds,
    "roc": curves.roc,
    "pr": curves.pr,
}


def plainly(value: Any) -> Any:
    """Plain lists, dicts and numbers. What JSON has no word for, NaN and infinity, becomes None."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if np.isfinite(value).all() else plainly(value.tolist())
    if isinstance(value, dict):
        return {key: plainly(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plainly(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def to_json(value: Any) -> str:
    """Strict JSON that can stand inside a script element, whatever text it holds."""
    return json.dumps(value, allow_nan=False, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
