"""Sums over the classes at every shared threshold, for macro and weighted averages."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from cutline.counts.cells import Cells
from cutline.counts.ranked import Ranked
from cutline.counts.sweep import Sweep
from cutline.inputs.columns.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Stack:
    """Each score that passes the threshold changes one class's counts, so a sum over classes is a step function."""

    sweeps: list[Sweep]  # For each class, the rows that can be predicted as that class.
    fn: Any  # For each class, the false negatives and true negatives that no threshold changes.
    tn: Any
    _sums: dict[Hashable, tuple[Ranked, Any]] = field(default_factory=dict)

    def sum_over_classes(self, key: Hashable, term: Callable[[Cells], Any], thresholds: Any) -> Any:
        """Sum `term` over the classes at each threshold. The step function is cached under `key`."""
        if key not in self._sums:
            terms = [term(cells) for cells in self._cells]
            scores, order = self._merged
            steps = np.concatenate([values[:-1] - values[1:] for values in terms])[order]
            self._sums[key] = Ranked.in_order(scores, steps), sum(values[-1] for values in terms)
        ranked, constant = self._sums[key]
        return constant + ranked.at_least(thresholds)

    @cached_property
    def _stops(self) -> list[Floats]:
        return [np.union1d(sweep.positives.scores, sweep.negatives.scores) for sweep in self.sweeps]

    @cached_property
    def _merged(self) -> tuple[Floats, Ints]:
        scores = np.concatenate(self._stops)
        order = scores.argsort()
        return scores[order], order

    @cached_property
    def _cells(self) -> list[Cells]:
        """Each class's counts at each of its distinct scores, and at a threshold above all of them."""
        own = (sweep.at(np.append(stops, np.inf)) for sweep, stops in zip(self.sweeps, self._stops, strict=True))
        return [Cells(c.tp, c.fp, c.fn + fn, c.tn + tn) for c, fn, tn in zip(own, self.fn, self.tn, strict=True)]
