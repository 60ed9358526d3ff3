"""Find the period in which the clearest large change in the share of positives starts."""

from typing import Any, NamedTuple

import numpy as np

from cutline.breakdown.tails import cautious_sizes
from cutline.breakdown.time import FALSE_ALARMS, pooled_before
from cutline.decision.gaps import PartValues
from cutline.formatting import percent
from cutline.intervals.extremes import likelihood_interval
from cutline.intervals.wilson import z_for
from cutline.metrics.metric import Metric
from cutline.metrics.zone import NEGATIVES, POSITIVES
from cutline.tasks.task import Task

LEAST_ODDS_RATIO = 1.5  # With many rows any change is significant, so the odds must also change by this factor.
PREVALENCE = {
    "binary": Metric.share("prevalence", "Share of positives", "tp fn", "fp tn", ""),
    "zone": Metric.share("prevalence", "Share of positives", POSITIVES, NEGATIVES, ""),
}


class PrevalenceShift(NamedTuple):
    period: Any
    share: float
    before: float  # In all the earlier periods together.

    @property
    def sentence(self) -> str:
        change = "rises" if self.share > self.before else "falls"
        share, before = percent(self.share), percent(self.before)
        return f"The share of positives {change} to {share} in {self.period}, from {before} before."


def prevalence_shift(task: Task, kind: str) -> PrevalenceShift | None:
    """Each period of a binary task is tested against the earlier ones together, with Bonferroni's correction."""
    periods, metric = task.parts(kind), PREVALENCE.get(task.table_name)
    if metric is None or len(periods) < 2:
        return None
    fields = PartValues(periods, []).fields
    shares, sizes = metric(fields), cautious_sizes(metric, fields)
    z = z_for(1 - FALSE_ALARMS / (len(periods) - 1))
    with np.errstate(divide="ignore", invalid="ignore"):
        own, before = likelihood_interval(shares, sizes, z), pooled_before(shares, sizes, z)
        change = shares - before.value
        margin_up = np.hypot(shares - own.low, before.high - before.value)
        margin_down = np.hypot(own.high - shares, before.value - before.low)
        evidence = np.abs(change) / np.where(change > 0, margin_up, margin_down)
        odds_ratio = shares * (1 - before.value) / (before.value * (1 - shares))
        is_shift = (evidence > 1) & (np.maximum(odds_ratio, 1 / odds_ratio) >= LEAST_ODDS_RATIO)
    if not is_shift.any():
        return None
    start = int(np.where(is_shift, evidence, 0).argmax())
    while is_shift[start - 1] and change[start - 1] * change[start] > 0:  # The first period is never a shift.
        start -= 1
    earlier = metric({cell: fields[cell][:start].sum() for cell in metric.reads})
    return PrevalenceShift(list(periods)[start], float(shares[start]), float(earlier))
