"""Choose one binary threshold in all resamples at once. The rules are those of `decision/search.py`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cutline.counts.cells import Cells
from cutline.decision.costs import CELLS
from cutline.decision.goals import Goal, Requirement, requirements_of, two_sided_level_of
from cutline.decision.search import COST_SCALE, SHORTFALL_TOLERANCE
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.intervals.wilson import z_for
from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric
from cutline.stability.cells import CellRows
from cutline.stability.draws import Draws
from cutline.stability.trials import Trials
from cutline.tasks.binary import Binary


@dataclass(frozen=True, eq=False)
class ResampledSweep:
    """A binary task's counts in each resample (the first axis) at each stop (the second)."""

    task: Binary
    cells: CellRows  # By ascending score.
    stops: Floats  # The last one flags nothing.
    draws: Draws

    @cached_property
    def drawn(self) -> dict[str, Any]:
        """The fields of the resamples."""
        fields = self._constants | self._sums(lambda values: self._at_least(self.draws.drawn * values))
        if two_sided_level_of(self.task.goal):
            squares = self._sums(lambda values: self._at_least(self.draws.squares * values))
            fields |= {f"{name}2": squares[name] for name in CELLS}
        return fields

    @cached_property
    def has_row_at(self) -> Mask:
        """Whether each resample has a row at each stop."""
        return np.asarray(np.diff(self._at_least(self.draws.drawn > 0)[0], append=0) < 0)

    def shortfall(self, requirements: Iterable[Requirement]) -> Any:
        level = two_sided_level_of(self.task.goal)

        def reached(limit: Requirement) -> Any:
            metric = BINARY[limit.metric]
            return limit.worse(*metric.interval(self.drawn, z_for(level))) if level else metric(self.drawn)

        return sum(limit.shortfall(reached(limit)) for limit in requirements if BINARY[limit.metric].formula)

    def choose(self, name: str) -> tuple[Ints, Mask]:
        metric = self.task.searched_metric(name)
        return choose_stops(
            metric, metric(self.drawn), self.shortfall(requirements_of(self.task.goal)), self.has_row_at
        )

    def left_out(self, chosen: Ints) -> dict[str, Any]:
        """The fields of the rows that each resample left out, at its chosen stop."""
        flagged = self.draws.left_out * self._is_flagged(chosen)
        return self._constants_at(chosen) | self._split(flagged, self.draws.left_out - flagged)

    def pooled(self, chosen: Ints, used: Mask) -> Cells:
        """Each cell's weight, divided by how often its rows were flagged when they were left out."""
        fields = self._split(*self._pooled_weights(chosen, used))
        return Cells(**{name: fields[name] for name in CELLS})

    def pooled_fields(self, chosen: Ints, used: Mask) -> dict[str, Any]:
        return self._constants | self._split(*self._pooled_weights(chosen, used))

    def _pooled_weights(self, chosen: Ints, used: Mask) -> tuple[Floats, Floats]:
        assert self.cells.weight is not None
        left_out = self.draws.left_out[used]
        flagged = left_out * self._is_flagged(chosen[used])
        totals = left_out.sum(axis=0)
        scale = np.divide(self.cells.weight, totals, out=np.zeros_like(totals), where=totals > 0)
        return flagged.sum(axis=0) * scale, (left_out - flagged).sum(axis=0) * scale

    def _is_flagged(self, chosen: Ints) -> Mask:
        assert self.cells.score is not None
        return np.asarray(self.cells.score >= self.stops[chosen, None])

    @cached_property
    def _constants(self) -> dict[str, Any]:
        """Prices, and whatever else a formula reads that no resample changes."""
        return Binary.from_rows(self.cells, None).at(goal=self._costs_and_beta).fields_at_each(self.stops)

    @property
    def _costs_and_beta(self) -> Goal | None:
        return self.task.goal and Goal(costs=self.task.goal.costs, beta=self.task.goal.beta)

    def _constants_at(self, chosen: Ints) -> dict[str, Any]:
        return {name: value[chosen] if np.ndim(value) else value for name, value in self._constants.items()}

    def _at_least(self, weights: Any) -> tuple[Any, Any]:
        """The sums over the cells at or above each stop, and over those below it."""
        assert self.cells.score is not None
        tails = np.zeros((len(weights), weights.shape[1] + 1))
        weights[:, ::-1].cumsum(axis=1, out=tails[:, -2::-1])
        above = tails[:, self.cells.score.searchsorted(self.stops)]
        return above, tails[:, :1] - above

    def _split(self, flagged: Floats, unflagged: Floats) -> dict[str, Any]:
        return self._sums(lambda values: (flagged @ values, unflagged @ values))

    def _sums(self, split: Any) -> dict[str, Any]:
        """The fields that are sums over rows. `split` sums one value for each cell over the flagged and the others."""
        sides = [1.0 * (self.cells.actual == code) for code in (0, 1)]
        (tp, fn), (fp, tn) = map(split, sides)
        fields = {"tp": tp, "fp": fp, "fn": fn, "tn": tn, "row_cost_positives": 0.0, "row_cost_negatives": 0.0}
        for (actual, predicted), price in self.task.prices.items():
            if isinstance(price, str) and predicted < 2:
                amounts = split(sides[actual] * self.cells.amounts(price))
                side = ("row_cost_positives", "row_cost_negatives")[actual]
                fields[side] = fields[side] + amounts[predicted]
                if (actual, predicted) == CELLS["fn"]:
                    fields |= {"amount_tp": amounts[0], "amount_total": amounts[0] + amounts[1]}
        return fields


def choose_stops(metric: Metric, values: Floats, shortfall: Any, has_row_at: Mask) -> tuple[Ints, Mask]:
    """Each resample's best stop or nearest miss, and whether it has one. A tie goes to the highest stop."""
    last = has_row_at.shape[1] - 1
    flag_nothing = np.minimum(last + 1 - has_row_at[:, ::-1].argmax(axis=1), last)
    allowed = has_row_at | (np.arange(last + 1) == flag_nothing[:, None])
    shortfall = np.where(allowed, shortfall, np.inf)
    least = shortfall.min(axis=1, keepdims=True)
    nearest = allowed & (shortfall <= least * (1 + SHORTFALL_TOLERANCE))
    merit = np.where(nearest, metric.merit(values), np.nan)
    top = np.fmax.reduce(merit, axis=1, keepdims=True)
    scale = np.where(np.isfinite(top), np.abs(top), 0)
    if metric.needs == "costs":
        scale = np.maximum(scale, np.abs(np.nan_to_num(values)).max(axis=1, keepdims=True) * COST_SCALE)
    best = np.where(np.isnan(top), nearest, merit >= top - 1e-13 * scale)
    is_defined = (~np.isnan(top) | (least > 0))[:, 0] & has_row_at.any(axis=1)
    return last - best[:, ::-1].argmax(axis=1), is_defined


def meet_limits(requirements: Iterable[Requirement], values: Mapping[str, Floats], resamples: int) -> Mask:
    """Limits on metrics that no threshold changes, such as ROC AUC, are not among `values`, and are passed over."""
    met = np.ones(resamples, bool)
    for limit in requirements:
        if limit.metric in values:
            met &= limit.shortfall(values[limit.metric]) == 0
    return met


def binary_trials(sweep: ResampledSweep, metric: str) -> Trials:
    task = sweep.task
    chosen, used = sweep.choose(metric)
    used &= sweep.draws.left_out.any(axis=1)
    fields, pooled = sweep.left_out(chosen), sweep.pooled_fields(chosen, used)
    metrics = [BINARY[name] for name in task.threshold_metrics]
    values = {one.name: one(fields)[used] for one in metrics}
    return Trials(
        sweep.stops[chosen[used], None],
        values,
        meet_limits(requirements_of(task.goal), values, int(used.sum())),
        # Net benefit depends on the threshold itself, which the pooled counts do not have.
        {one.name: float(one(pooled)) for one in metrics if "odds" not in one.reads},
    )
