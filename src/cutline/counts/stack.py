"""Sums over the classes or labels at every shared threshold, for macro and weighted averages.

Each score that passes the threshold changes one class's counts, so a sum over classes is a step function.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from cutline.counts.cells import Cells
from cutline.counts.label_sweeps import LabelSweeps
from cutline.counts.ranked import Ranked, in_ascending_order
from cutline.counts.sweep import Sweep
from cutline.inputs.columns.arrays import BATCH, Floats, Ints, Mask, batches

THRESHOLDS_A_LABEL = 2_000  # A batch of thresholds is small for the cache, but worth a pass over the labels.

Terms: TypeAlias = Mapping[str, Callable[[Cells], Any]]


@dataclass(frozen=True, eq=False)
class ClassStack:
    """Each row has one score, which decides only whether it gets its top class. The step functions are cached."""

    scores: Floats  # Ascending. Of the rows with the same top class and score, one stands for all.
    # The counts of each row's top class just after that row is answered, and then each class's with no answer at all.
    cells: Cells
    before: Ints  # For each row, where `cells` has its top class's counts just before it is answered.
    _sums: dict[str, tuple[Ranked, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, scores: Floats, top: Ints, right: Mask, weight: Any, answering_all: Cells) -> "ClassStack":
        """The rows come by ascending score. `answering_all` has each class's counts when every row is answered."""
        classes = len(answering_all.tp)
        weight = 1.0 if weight is None else weight.astype(np.float64)
        # Each class's sums start from 0, so that a light class does not inherit a heavy one's rounding error.
        columns = pd.DataFrame({"tp": weight * right, "fp": weight * ~right, "score": scores})[::-1]
        by_class = columns.groupby(top[::-1], sort=False)
        sums = by_class[["tp", "fp"]].cumsum()
        # A class's tied rows make one step, since every step adds a rounding error to the sums.
        kept = by_class["score"].shift(-1).to_numpy()[::-1] != scores
        scores, top = scores[kept], top[kept]
        rows, code = len(scores), np.append(top, np.arange(classes))
        tp, fp = (np.append(sums[name].to_numpy()[::-1][kept], np.zeros(classes)) for name in ("tp", "fp"))
        previous = pd.Series(np.arange(rows)).groupby(top, sort=False).shift(-1, fill_value=-1).to_numpy()

        def unanswered(answered: Floats) -> Floats:
            totals = np.zeros(classes)
            np.maximum.at(totals, code, answered)
            return np.asarray(totals[code] - answered)

        cells = Cells(tp, fp, unanswered(tp) + answering_all.fn[code], unanswered(fp) + answering_all.tn[code])
        return cls(scores, cells, np.where(previous < 0, rows + code[:rows], previous))

    def sums(self, terms: Terms, thresholds: Floats) -> dict[str, Any]:
        """Sum each term over the classes at each threshold. A name must always stand for the same term."""
        rows = len(self.scores)
        for name in terms.keys() - self._sums.keys():
            values = terms[name](self.cells)
            self._sums[name] = Ranked.in_order(self.scores, values[:rows] - values[self.before]), values[rows:].sum()
        return {name: self._sums[name][1] + self._sums[name][0].at_least(thresholds) for name in terms}


@dataclass(frozen=True, eq=False)
class LabelStack:
    """Each row has a score for every label. A step function would be as large as all the scores, so none is kept."""

    sweeps: LabelSweeps

    def sums(self, terms: Terms, thresholds: Floats) -> dict[str, Any]:
        """Sum each term over the labels at each threshold."""
        ascending, given_order = in_ascending_order(thresholds)
        sums = {name: np.zeros(len(thresholds)) for name in terms}
        if terms and len(thresholds):
            parts = batches(len(thresholds), max(BATCH, THRESHOLDS_A_LABEL * len(self.sweeps)))
            for sweep, batch in self._sweeps_and_batches(parts):
                ends = _ends_of_runs(sweep, ascending[batch])
                cells = sweep.at(ascending[batch][ends])
                for name, term in terms.items():
                    values = term(cells)
                    sums[name][batch][ends] += values - np.concatenate([values[1:], [0]])
            # The sums start from the highest threshold, so that those which are 0 there have no rounding residue.
            for steps, batch in product(sums.values(), parts):
                steps[batch][::-1].cumsum(out=steps[batch][::-1])
        return {name: values[given_order] for name, values in sums.items()}

    def _sweeps_and_batches(self, parts: list[slice]) -> Iterator[tuple[Sweep, slice]]:
        """Every pair. Going batch by batch suits the cache, but going sweep by sweep makes each sweep only once."""
        if self.sweeps.are_kept:
            return ((sweep, batch) for batch in parts for sweep in self.sweeps)
        return ((sweep, batch) for sweep in self.sweeps for batch in parts)


def _ends_of_runs(sweep: Sweep, ascending: Floats) -> Ints | slice:
    """The last position of each run of thresholds that have the same counts. With few thresholds, it is all of them."""
    sides = (side.scores for side in sweep.sides)
    between = [scores[slice(*scores.searchsorted(ascending[[0, -1]]))] for scores in sides]
    if sum(map(len, between)) >= len(ascending):
        return slice(None)
    scores = np.concatenate([*between, ascending[-1:]])
    scores.sort(kind="stable")  # A stable sort merges the sorted runs in one pass.
    ends = ascending.searchsorted(scores, "right") - 1
    return np.asarray(ends[np.diff(ends, append=len(ascending)) > 0])
