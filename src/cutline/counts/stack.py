"""Several classes under one threshold: sums over the classes, at every threshold at once."""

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
    """A score that passes the threshold changes one class's cells, so a sum over classes is a sum of steps."""

    sweeps: list[Sweep]  # For each class, the rows that may be given it.
    fn: Any  # For each class, its own rows that are never given it, and the others that never are.
    tn: Any
    _sums: dict[Hashable, tuple[Ranked, Any]] = field(default_factory=dict)

    def summed(self, key: Hashable, term: Callable[[Cells], Any], thresholds: Any) -> Any:
        """The sum over the classes of `term`, whose steps are kept under `key`."""
        if key not in self._sums:
            terms = [term(cells) for cells in self._cells]
            scores, order = self._merged
            steps = np.concatenate([values[:-1] - values[1:] for values in terms])[order]
            self._sums[key] = Ranked.in_order(scores, steps), sum(values[-1] for values in terms)
        ranked, floor = self._sums[key]
        return floor + ranked.at_least(thresholds)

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
        """Each class's cells at its own distinct scores, and above them all."""
        own = (sweep.at(np.append(stops, np.inf)) for sweep, stops in zip(self.sweeps, self._stops, strict=True))
        return [Cells(c.tp, c.fp, c.fn + fn, c.tn + tn) for c, fn, tn in zip(own, self.fn, self.tn, strict=True)]
