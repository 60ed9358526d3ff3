"""Repeat a multi-label choice. Whole rows are drawn, and each label's counts follow from the same draws."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cutline.counts.cells import Cells
from cutline.decision.costs import CELLS
from cutline.decision.goals import Goal, class_requirements_of, requirements_of
from cutline.inputs.columns.arrays import Floats, Ints
from cutline.metrics.averages import class_weights, values_of
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric
from cutline.metrics.multilabel import MULTILABEL
from cutline.progress import steps
from cutline.stability.cells import candidate_stops, merge_rows
from cutline.stability.draws import RESAMPLES, Units, draw_all
from cutline.stability.sweeps import ResampledSweep, choose_stops, meet_limits
from cutline.stability.trials import Trials
from cutline.tasks.binary import Binary
from cutline.tasks.multilabel import Multilabel

WHOLE_ROW_METRICS = ("exact_match", "f1_samples")  # No label's counts give these.
LABEL_STOPS = 400


def per_label_trials(
    task: Multilabel, metric: str | None, goal: Goal | None, chosen: Sequence[float], seed: int
) -> Trials:
    """`goal` applies to each label, and `task` has only its costs."""
    units, thresholds, left_out, pooled = Units.of(task.rows, seed), [], [], []
    met, used = np.ones(RESAMPLES, bool), (units.times == 0).any(axis=1)
    is_required = bool(task.prices) or (goal is not None and goal.each == "class")
    for code in steps(range(len(task.labels)), "label"):
        label = replace(task.counts.binary(code), goal=goal and replace(goal, each=None))
        stops = np.append(candidate_stops(label.sweep, [chosen[code]], LABEL_STOPS), label.sweep.flag_nothing)
        sweep = _label_sweep(label, stops, units)
        picks, is_defined = sweep.choose(metric or label.objective)
        # As in `best`, a label that no row has is never predicted.
        picks[~is_defined | ((sweep.drawn["tp"][:, 0] == 0) & (not is_required))] = len(stops) - 1
        fields = sweep.left_out(picks)
        if label.sweep.positives.total or is_required:
            values = {name: BINARY[name](fields) for name in label.threshold_metrics}
            met &= meet_limits(requirements_of(label.goal), values, RESAMPLES)
        thresholds.append(stops[picks])
        left_out.append(Cells(*(fields[name] for name in CELLS)))
        pooled.append(sweep.pooled(picks, used))
    values = {name: each[used] for name, each in _values(task, left_out).items()}
    expected = {name: float(value) for name, value in _values(task, pooled).items()}
    return Trials(np.column_stack(thresholds)[used], values, met[used], expected)


def shared_trials(task: Multilabel, metric: str, chosen: float, seed: int) -> Trials:
    """The labels are gone through twice, to choose and then to measure, so that only one is held at a time."""
    units = Units.of(task.rows, seed)
    stops = np.append(candidate_stops(task.sweep, [chosen], LABEL_STOPS), task.sweep.flag_nothing)

    def sweeps() -> Iterator[ResampledSweep]:
        goal = task.goal and Goal(confidence=task.goal.confidence)
        for code in steps(range(len(task.labels)), "label"):
            yield _label_sweep(replace(task.counts.binary(code), goal=goal), stops, units)

    picks, used = _choose_shared(task, MULTILABEL[metric], sweeps())
    used &= (units.times == 0).any(axis=1)
    met, left_out, pooled = np.ones(RESAMPLES, bool), [], []
    of_each = class_requirements_of(task.goal)
    for sweep in sweeps():
        fields = sweep.left_out(picks)
        met &= meet_limits(of_each, {limit.metric: BINARY[limit.metric](fields) for limit in of_each}, RESAMPLES)
        left_out.append(Cells(*(fields[name] for name in CELLS)))
        pooled.append(sweep.pooled(picks, used))
    values = _values(task, left_out)
    met &= meet_limits(requirements_of(task.goal), values, RESAMPLES)
    expected = {name: float(value) for name, value in _values(task, pooled).items()}
    return Trials(stops[picks[used], None], {name: each[used] for name, each in values.items()}, met[used], expected)


def _label_sweep(label: Binary, stops: Floats, units: Units) -> ResampledSweep:
    merged = merge_rows(label, stops, with_groups=False, by_row=True)
    return ResampledSweep(label, merged.cells, stops, draw_all(merged, label.rows, units, 0))


def _choose_shared(task: Multilabel, metric: Metric, sweeps: Iterator[ResampledSweep]) -> tuple[Ints, Any]:
    limits = [limit for limit in requirements_of(task.goal) if MULTILABEL[limit.metric].formula]
    needed = {one.name: one for one in [metric, *(MULTILABEL[limit.metric] for limit in limits)]}
    averages: dict[str, Any] = {name: [0.0, 0.0] for name, one in needed.items() if one.over in ("macro", "weighted")}
    fields: dict[str, Any] = dict.fromkeys(CELLS, 0.0)
    shortfall: Any = 0
    has_row_at: Any = False
    for sweep in sweeps:
        cells = Cells(*(sweep.drawn[name] for name in CELLS))
        fields = {name: fields[name] + counts for name, counts in cells.counts().items()}
        for name, sums in averages.items():
            weights = class_weights(cells, str(needed[name].over))
            averages[name] = [sums[0] + np.nan_to_num(needed[name](cells)) * weights, sums[1] + weights]
        shortfall = shortfall + sweep.shortfall(class_requirements_of(task.goal))
        has_row_at = has_row_at | sweep.has_row_at
    fields |= task.price_fields | {"total": sum(fields.values()) / len(task.labels)}
    with np.errstate(invalid="ignore"):
        values = {name: np.divide(*averages[name]) if name in averages else one(fields) for name, one in needed.items()}
    shortfall = shortfall + sum(limit.shortfall(values[limit.metric]) for limit in limits)
    return choose_stops(metric, values[metric.name], shortfall, np.asarray(has_row_at))


def _values(task: Multilabel, by_label: Sequence[Cells]) -> dict[str, Any]:
    cells = Cells(*(np.stack([label.counts()[name] for label in by_label], axis=-1) for name in CELLS))
    fields = {name: counts.sum(axis=-1) for name, counts in cells.counts().items()}
    metrics = [MULTILABEL[name] for name in task.threshold_metrics if name not in WHOLE_ROW_METRICS]
    return values_of(metrics, cells, fields | task.price_fields | {"total": task.counts.total})
