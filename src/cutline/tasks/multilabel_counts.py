"""What a multi-label task counts from its rows. Each result is cached, and shared by the task's copies."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cutline.counts.cells import Cells
from cutline.counts.label_sweeps import LabelSweeps
from cutline.counts.outcome import Outcome
from cutline.counts.stack import LabelStack
from cutline.counts.sweep import Sweep
from cutline.counts.whole_rows import WholeRows
from cutline.inputs.columns.arrays import Floats, Ints, row_batches
from cutline.inputs.indicator_matrix import IndicatorMatrix
from cutline.inputs.label_sets import LabelSets
from cutline.inputs.probabilities import are_probabilities
from cutline.intervals.bootstrap import resample_bundles
from cutline.intervals.delong import standard_error_of
from cutline.intervals.design_effect import ProductSweep, cell_products
from cutline.metrics.auc import roc_auc
from cutline.metrics.averages import auc_influences
from cutline.metrics.peak_f1_and_equal_error import peak_f1_threshold
from cutline.progress import steps
from cutline.tasks.binary import Binary
from cutline.tasks.binary_curve import ScoreCurve

LABELS_A_BATCH = 50  # The resamples are split into a batch for every so many labels, to save memory.


@dataclass(frozen=True, eq=False)
class MultilabelCounts:
    rows: LabelSets

    def binary(self, code: int) -> Binary:
        rows, name = self.rows.one_vs_rest(code), str(self.rows.classes.names[code])
        if rows.score is None:
            return Binary.from_rows(rows, name)
        return Binary(rows, name, None, ScoreCurve(rows, rows.score, self.sweeps[code]))

    @cached_property
    def sweeps(self) -> LabelSweeps:
        rows = self.rows
        return LabelSweeps(rows.actual, self.score, rows.weight, len(rows.source.index) if rows.source else rows.size)

    @property
    def score(self) -> Floats:
        assert self.rows.score is not None
        return self.rows.score

    @cached_property
    def total(self) -> Any:
        return len(self.rows.actual) if self.rows.weight is None else self.rows.weight.sum()

    @cached_property
    def probabilities(self) -> bool:
        return self.rows.score is None or are_probabilities(float(self.score.min()), float(self.score.max()))

    def predicted(self, thresholds: Floats | None, rows: Ints) -> IndicatorMatrix:
        """The labels that are predicted for these rows."""
        if self.rows.predicted is not None:
            return self.rows.predicted[rows]
        assert thresholds is not None
        taken = (self.score[rows[batch]] for batch in row_batches(len(rows), len(thresholds)))
        return IndicatorMatrix.where(np.concatenate([score >= thresholds for score in taken]))

    def outcome(self, thresholds: Floats | None) -> Outcome:
        rows = self.rows
        if rows.predicted is not None:
            return Outcome.of(rows.actual, rows.predicted, rows.weight)
        assert thresholds is not None
        return Outcome.of_scores(rows.actual, self.score, thresholds, rows.weight)

    @cached_property
    def no_labels(self) -> Outcome:
        """The outcome of never predicting any label."""
        return Outcome.without_predictions(self.rows.actual, self.rows.weight)

    def fields(self, outcome: Outcome) -> dict[str, Any]:
        rows = self.rows
        fields = {name: cell.sum() for name, cell in outcome.cells.counts().items()}
        for suffix, weight in {"": rows.weight, "2": rows.squared}.items():
            fields[f"inexact{suffix}"], fields[f"exact{suffix}"] = np.bincount(outcome.exact, weight, 2)
        if rows.cluster is not None:
            fields |= cell_products(("inexact", "exact"), outcome.exact, rows.weight, rows.cluster)
        return fields | {"total": self.total, "row_f1": rows.weighted(outcome.row_f1).sum()}

    def resample(self, outcome: Outcome, seed: int) -> Iterator[tuple[Cells, dict[str, Any]]]:
        """Yield batches of resampled counts and fields. Whole rows are drawn, because a row's labels are correlated."""
        bundle, times = resample_bundles(len(self.rows.actual), seed, self.rows.cluster)
        by_row = [np.bincount(bundle, values) for values in (self.rows.weight, self.rows.weighted(outcome.row_f1))]
        sums = [*outcome.bundled(bundle, times.shape[1]), *by_row]
        for batch in np.array_split(times, min(1 + len(self.rows.classes) // LABELS_A_BATCH, 20)):
            tp, fp, fn, total, row_f1 = (batch @ values for values in sums)
            cells = Cells(tp, fp, fn, total[:, None] - tp - fp - fn)
            yield (
                cells,
                {name: cell.sum(-1) for name, cell in cells.counts().items()} | {"total": total, "row_f1": row_f1},
            )

    def best_constant_rows(self) -> dict[str, float]:
        """The best exact match and F1 by row that predicting the same labels for every row can reach."""
        rows, actual = self.rows, self.rows.actual
        labels = actual.shape[1]
        keys = np.zeros(len(actual), np.uint64)  # Hash each set of labels as a sum of random numbers.
        np.add.at(
            keys, actual.row, np.random.default_rng(0).integers(2**64, size=labels, dtype=np.uint64)[actual.label]
        )
        exact = np.bincount(pd.factorize(keys)[0], rows.weight).max()
        place, sizes = pd.factorize(actual.sizes[actual.row])
        weight = None if rows.weight is None else rows.weight[actual.row]
        by_size = np.bincount(place * labels + actual.label, weight, len(sizes) * labels).reshape(-1, labels)
        row_f1 = max(self.fields(self.no_labels)["row_f1"], _best_constant_row_f1(sizes, by_size))
        return {"exact_match": exact / self.total, "f1_samples": row_f1 / self.total}

    @cached_property
    def aucs(self) -> Floats | None:
        if self.rows.score is None:
            return None
        return np.array([roc_auc(self.sweeps[code]) for code in steps(range(len(self.sweeps)), "label")])

    @cached_property
    def influences(self) -> dict[str, Floats]:
        assert self.aucs is not None
        return auc_influences(
            ((self.rows.actual.column(code), score) for code, score in enumerate(self.score.T)),
            self.aucs,
            self.no_labels.cells,
            self.rows.weight,
            self.rows.cluster,
        )

    def auc_standard_error(self, over: str) -> float:
        return standard_error_of(self.rows, self.influences[over])

    @cached_property
    def sweep(self) -> Sweep:
        """The scores of all labels, pooled."""
        return self.sweeps.pooled()

    @cached_property
    def peak_f1_threshold(self) -> float:
        return peak_f1_threshold(self.sweep)

    @cached_property
    def stack(self) -> LabelStack:
        return LabelStack(self.sweeps)

    @cached_property
    def whole_rows(self) -> WholeRows:
        return WholeRows(self.rows.actual, self.score, self.rows.weight, self.rows.squared)

    @cached_property
    def products(self) -> ProductSweep:
        """The products of the exact and inexact counts within clusters, which the rows must have."""
        assert self.rows.cluster is not None
        all_found, with_false_label = self.whole_rows.limits
        moves = [(all_found, 1), (with_false_label, 0)]
        return ProductSweep.of(("inexact", "exact"), 0, moves, self.rows.weight, self.rows.cluster)


def _best_constant_row_f1(sizes: Ints, by_size: Any) -> float:
    """The highest sum of the rows' F1 for any one set of labels. `by_size` counts each label in the rows of each size.

    Among sets of k labels, each adds its own share of F1, so the best set has the k largest shares. Those shares also
    bound the sum for every other k, so that few need to be tried.
    """
    if not len(sizes):
        return 0.0
    counts, ends = np.arange(1, by_size.shape[1] + 1), np.array([[sizes.min()], [sizes.max()]])
    best, bounds = 0.0, np.full(len(counts), np.inf)
    while bounds.max() > best:
        k = counts[bounds.argmax()]
        sums = np.sort(2 / (sizes + k) @ by_size)[::-1].cumsum()
        best = max(best, sums[k - 1])
        bounds = np.minimum(bounds, sums * ((ends + k) / (ends + counts)).max(axis=0))
    return float(best)
