"""Each chart with its data, as plain Altair."""

from typing import Any

import numpy as np
import pandas as pd

from cutline.comparison.comparison import ComparedModels
from cutline.decision.goals import requirements_of, two_sided_level_of
from cutline.intervals.wilson import z_for
from cutline.page.comparison import views_of
from cutline.page.options import Options
from cutline.panels import catalogue
from cutline.panels.panel import Chart
from cutline.render.builder import Subject, describe, json_ready
from cutline.tasks.task import Task
from cutline.thresholds.apply import ends, is_per_label


def chart_names(subject: Subject) -> list[str]:
    return ["matrix"] * (isinstance(subject, Task) and "matrix" in subject.views) + list(charts_of(subject))


def charts_of(subject: Subject) -> dict[str, Chart]:
    views = views_of(subject) if isinstance(subject, ComparedModels) else Options().views_of(subject)
    by_label = isinstance(subject, Task) and is_per_label(subject.threshold)  # No one threshold to mark.
    found = {name.removesuffix("_overlay"): one for view in views for name, one in catalogue.view(view).charts.items()}
    return {
        name: one
        for name, one in found.items()
        if not (name == "cost" and "scores" not in views) and not (by_label and name in ("scores", "thresholds"))
    }


def chart_values(task: Any, options: Options) -> dict[str, Any]:
    """What the page hands its charts, for the state that it starts in."""
    subject = describe(task, options)
    values: dict[str, Any] = (
        subject.get("comparison", {}) | subject.get("calibration", {}) | subject.get("residuals", {})
    )
    values |= {"chosen": [], "tolerance": subject["threshold"]}
    if "slider" not in subject:
        return values
    tally, slider = subject["tally"], subject["slider"]
    thresholds = np.array(tally["thresholds"])
    fields, flagged = task.fields_at_each(thresholds), task.sweep.at(thresholds)
    fields = {
        half["field"]: side for half, side in zip(slider["halves"], (flagged.tp, flagged.fp), strict=True)
    } | fields
    stops = pd.DataFrame({"threshold": thresholds, "position": tally["positions"], **fields}).to_dict("records")
    marked = [stops[tally["thresholds"].index(at)] for at in ends(task.threshold)] or stops[:1]
    peak = [stop for stop in stops if stop["threshold"] == slider["peak"]]
    values |= slider | slider["axis"] | {"stops": stops, "marker": marked, "peak": peak}
    values |= {"lower": marked[:1], "upper": marked[-1:]}
    values["halves"] = [half | {"y": y} for half, y in zip(slider["halves"], (0.5, -0.5), strict=True)]
    for name, stop in {"lowCut": marked[0], "cut": marked[-1]}.items():
        values[name] = [stop["position"], *(stop[half["field"]] for half in slider["halves"])]
    values["met"] = _runs(task, thresholds, np.array(tally["positions"])) if len(marked) == 1 else []
    if "gain" in task.views:
        lifts = task.metric_table["precision"](fields) / (
            task.baseline()["precision"] or np.nan
        )  # It is 0 without positives.
        values["highestLift"] = np.fmax.reduce(np.append(lifts, 1))
    if "cost" in charts_of(task):
        costs, constant = task.metric_table["cost"](fields), task.baseline()["cost"]
        values |= {
            "cheapest": [stops[-1 - costs[::-1].argmin()]],
            "constant": constant,
            "costs": _span(costs, constant),
        }
    return dict(json_ready(values))


def _span(costs: Any, constant: float) -> list[float]:
    """The cost axis. It leaves out costs far above the constant answer's, which would flatten the minimum."""
    low = min(costs.min(), 0)
    return [low, min(costs.max(), low + 1.5 * (constant - low) if constant > low else np.inf)]


def _runs(task: Task, thresholds: Any, positions: Any) -> list[dict[str, float]]:
    """The stretches of the axis on which the goal is met."""
    if task.goal is None or not requirements_of(task.goal):
        return []
    met, level = np.ones(len(positions), bool), two_sided_level_of(task.goal)
    for one in requirements_of(task.goal):
        metric = task.metric_table[one.metric]
        if level and not metric.bounds:
            return []
        reached = (
            task.values_at_each([one.metric], thresholds)[one.metric]
            if metric.formula
            else task.curve_metrics()[one.metric]
        )
        met &= (
            one.shortfall(one.worse(*task.bounds_at_each(metric, thresholds, z_for(level))) if level else reached) == 0
        )
    edges = np.flatnonzero(np.diff(met, prepend=False, append=False)).reshape(-1, 2)
    return [{"start": positions[start], "end": positions[end - 1]} for start, end in edges]
