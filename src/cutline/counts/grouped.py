"""A binary task's counts and curve metrics in all its groups at once, as arrays with one entry for each group."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cutline.counts.cells import Cells
from cutline.counts.order import sorted_with_order
from cutline.inputs.columns.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Grouped:
    """Rows with dense group codes: each of `range(size)` occurs."""

    group: Ints
    size: int
    positive: Mask
    score: Floats

    def cells(self, threshold: float, weight: Floats | Ints | None) -> Cells:
        cell = 4 * self.group.astype(np.int32) + (
            self.positive.view(np.int8) + 2 * (self.score >= threshold).view(np.int8)
        )
        tn, fn, fp, tp = np.bincount(cell, weight, 4 * self.size).reshape(-1, 4).T
        return Cells(tp, fp, fn, tn)

    def curve_metrics(self, weight: Floats | Ints | None) -> dict[str, Floats]:
        """The same as `ScoreCurve.metrics` of each group's own rows."""
        group, tp, fp = self._curves(weight)
        starts = np.flatnonzero(np.diff(group, prepend=-1))
        last = np.append(starts[1:], len(group)) - 1
        positives, negatives = tp[last], fp[last]
        tp_before, fp_before = np.roll(tp, 1), np.roll(fp, 1)
        tp_before[starts] = fp_before[starts] = 0
        gained, own_positives, own_negatives = tp - tp_before, positives[group], negatives[group]

        outscored = np.add.reduceat(gained * (own_negatives - (fp + fp_before) / 2), starts)
        precisions = np.add.reduceat(gained * tp / (tp + fp), starts)
        # FPR + recall rises from 0 to 2 along each curve, and is 1 where the two error rates are equal.
        before_crossing = fp * own_positives + tp * own_negatives < own_positives * own_negatives
        crossing = starts + np.add.reduceat(before_crossing, starts, dtype=np.intp)
        with np.errstate(divide="ignore", invalid="ignore"):
            x0, x1 = fp_before[crossing] / negatives, fp[crossing] / negatives
            y0, y1 = tp_before[crossing] / positives, tp[crossing] / positives
            return {
                "roc_auc": np.minimum(outscored / (positives * negatives), 1),
                "average_precision": np.minimum(precisions / positives, 1),
                "eer": x0 + (x1 - x0) * (1 - x0 - y0) / (x1 - x0 + y1 - y0),
                "peak_f1": np.maximum.reduceat(2 * tp / (tp + fp + own_positives), starts),
            }

    def _curves(self, weight: Floats | Ints | None) -> tuple[Ints, Floats, Floats]:
        """The group and its true and false positives at each distinct score of each group, from the highest down."""
        order = sorted_with_order(self.score)[1][::-1]
        order = order[self.group[order].argsort(kind="stable")]
        group, score, positive = self.group[order], self.score[order], self.positive[order]
        ends = np.flatnonzero(np.append((group[1:] != group[:-1]) | (score[1:] != score[:-1]), True))
        weights: Any = 1.0 if weight is None else weight[order].astype(np.float64)
        # Each group's sum starts from 0, so that a light group does not inherit a heavy one's rounding error.
        sums = pd.DataFrame({"tp": weights * positive, "fp": weights * ~positive}).groupby(group, sort=False).cumsum()
        return group[ends], sums["tp"].to_numpy()[ends], sums["fp"].to_numpy()[ends]
