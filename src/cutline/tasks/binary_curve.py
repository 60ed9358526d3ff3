"""What a binary task computes from its sorted scores. Each result is cached, and shared by the task's copies."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cutline.counts.cells import Cells
from cutline.counts.ranked import Ranked
from cutline.counts.sweep import Sweep
from cutline.decision.costs import CELLS, OPEN_CELLS, Prices
from cutline.inputs.columns.arrays import Floats
from cutline.inputs.predictions import Predictions
from cutline.intervals.bootstrap import HEAVIER, resample, resample_clusters, unseen_negative
from cutline.intervals.clusters import ClusteredCells, effective_clusters
from cutline.intervals.delong import delong_error, influence, standard_error_of
from cutline.intervals.design_effect import ProductSweep, cell_products
from cutline.intervals.methods import Normal, Resampled, Share, Uncertainty
from cutline.metrics import auc
from cutline.metrics.binary import BINARY
from cutline.metrics.peak_f1_and_equal_error import peak_f1_threshold
from cutline.thresholds.kinds import Single, Zone

# Predicted labels are counted as scores with a threshold of 0.5. No answer gets a score in a zone below that.
LABEL_SCORES = np.array([1.0, 0.0, 0.25])
LABEL_THRESHOLD = Single(0.5)
LABEL_ZONE = Zone(0.25, 0.5)
MIN_SIZE_FOR_DELTA_METHOD = 5


@dataclass(frozen=True, eq=False)
class ScoreCurve:
    rows: Predictions
    score: Floats
    sweep: Sweep
    finer: Sweep | None = None  # A lazy table may use narrower bins for the AUC than for the thresholds.
    _ranked: dict[tuple[int, str], Ranked] = field(default_factory=dict)
    _draws: dict[int, dict[str, Floats]] = field(default_factory=dict)

    @classmethod
    def of(cls, rows: Predictions) -> "ScoreCurve":
        score = LABEL_SCORES[rows.predicted] if rows.score is None else rows.score
        return cls(rows, score, Sweep.of(rows.actual == 0, score, rows.weight))

    @property
    def finest(self) -> Sweep:
        return self.finer or self.sweep

    @cached_property
    def squares(self) -> Sweep:
        """The sums of squared weights."""
        squared = self.rows.squared
        return self.sweep if squared is None else Sweep(self._ranked_sums(0, squared), self._ranked_sums(1, squared))

    @cached_property
    def products(self) -> ProductSweep:
        """The products of the cells' counts within clusters, which the rows must have."""
        rows = self.rows
        assert rows.cluster is not None
        flagged = 2 * rows.actual
        return ProductSweep.of(
            ("tp", "fn", "fp", "tn"), flagged + 1, [(self.score, flagged)], rows.weight, rows.cluster
        )

    @cached_property
    def roc_auc(self) -> float:
        return auc.roc_auc(self.finest)

    @cached_property
    def peak_f1_threshold(self) -> float:
        return peak_f1_threshold(self.sweep)

    @cached_property
    def metrics(self) -> dict[str, float]:
        return {
            "roc_auc": self.roc_auc,
            "average_precision": auc.average_precision(self.finest),
            "eer": auc.eer(self.finest),
            "peak_f1": float(BINARY["f1"](self.sweep.at(self.peak_f1_threshold))),
        }

    def cost_fields(self, prices: Prices, threshold: Any) -> dict[str, Any]:
        """The cost fields. Constant costs and each class's summed amounts stay separate, so the page can edit them."""
        fields: dict[str, Any] = dict.fromkeys(
            ["row_cost_positives", "row_cost_negatives", "amount_tp", "amount_total"], 0.0
        )
        for name, (actual, predicted) in CELLS.items():
            price = prices.get((actual, predicted), 0)
            fields[f"price_{name}"] = 0.0 if isinstance(price, str) else float(price)
            if isinstance(price, str):
                amounts = self._amounts(actual, price)
                flagged, side = amounts.at_least(threshold), ("row_cost_positives", "row_cost_negatives")[actual]
                fields[side] = fields[side] + (amounts.total - flagged if predicted else flagged)
                if name == "fn":
                    fields |= {"amount_tp": flagged, "amount_total": amounts.total}
        return fields

    def zone_cost_fields(self, prices: Prices, threshold: Any) -> dict[str, Any]:
        """`row_cost_zone` is the change in the amounts if the rows at or above go from negative to unanswered."""
        # The positives' share of it is kept too, so that the page can project each class to another prevalence.
        fields: dict[str, Any] = {"row_cost_zone": 0.0, "row_cost_zone_positives": 0.0}
        for name, cell in OPEN_CELLS.items():
            price = prices.get(cell, 0)
            fields[f"price_{name}"] = 0.0 if isinstance(price, str) else float(price)
        for (actual, predicted), price in prices.items():
            if predicted and isinstance(price, str):
                amounts = self._amounts(actual, price).at_least(threshold)
                for name in ("row_cost_zone",) if actual else ("row_cost_zone", "row_cost_zone_positives"):
                    fields[name] = fields[name] + (-amounts if predicted == 1 else amounts)
        return fields

    def amount_uncertainty(self, column: str, threshold: float) -> Uncertainty:
        """The share of the amount caught is recall, with each row weighted by its amount too."""
        rows, positive = self.rows, self.rows.actual == 0
        amounts, caught = rows.amounts(column), self.score[positive] >= threshold
        squares = amounts**2 * (1 if (squared := rows.squared) is None else squared)
        (b, a), (b2, a2) = (np.bincount(caught, sums[positive], 2) for sums in (rows.weighted(amounts), squares))
        if rows.cluster is None:
            return Share((a, b, a2, b2))
        products = cell_products(("b", "a"), caught, rows.weighted(amounts)[positive], rows.cluster[positive])
        return Share((a, b, a2, b2), products=products)

    def uncertainty(self, name: str, seed: int) -> Uncertainty:
        """The uncertainty of one of `metrics`."""
        if name == "roc_auc" and (known := self._auc_uncertainty):
            return known
        if seed not in self._draws:
            self._draws[seed] = resample_curve(self._resampled_bins(seed), self.metrics)
        return Resampled(self._draws[seed][name])

    def recall_band(self, rates: Floats, level: float) -> tuple[Floats, Floats]:
        """A pointwise bootstrap interval of the recall at each of these false positive rates."""
        cells = self._resampled_bins(0)
        curves = zip(BINARY["fpr"](cells)[1:], BINARY["recall"](cells)[1:], strict=True)
        draws = np.array([np.interp(rates, fpr, recall) for fpr, recall in curves])
        defined = draws[~np.isnan(draws).any(axis=1)]  # A resample may lack one of the classes.
        if not len(defined):
            return np.full_like(rates, np.nan), np.full_like(rates, np.nan)
        low, high = np.quantile(defined, [(1 - level) / 2, (1 + level) / 2], axis=0)
        return low, high

    def _resampled_bins(self, seed: int) -> Cells:
        return resample_bins(self.sweep, self.squares, seed, self.rows.prevalence is not None, self.rows)

    @cached_property
    def _auc_uncertainty(self) -> Uncertainty | None:
        value = self.roc_auc
        if self.rows.weight is not None and 1e-12 < value < 1 - 1e-12:
            # As for a proportion, the normal approximation needs several rows on each side.
            if self._smaller_class() * min(value, 1 - value) < MIN_SIZE_FOR_DELTA_METHOD:
                return None
            return Normal(self._influence_error(), "delta method", on_logit_scale=True)
        if self.rows.weight is None:
            error = delong_error(self.sweep) if self.rows.cluster is None else self._influence_error()
            if error > 0:
                return Normal(error, "DeLong")
        # The rows show no variance. Pairs that share no row are independent, and the smaller class limits their number.
        pairs = self._smaller_class()
        right, wrong = value * pairs, (1 - value) * pairs
        return Share((right, wrong, right, wrong), "Wilson on disjoint pairs")

    def _smaller_class(self) -> float:
        """The effective number of rows, or of clusters, in the class that has fewer."""
        if (cluster := self.rows.cluster) is not None:
            weight, positive = self.rows.weighted(np.ones(len(cluster))), self.rows.actual == 0
            return min(effective_clusters(weight[own], cluster[own]) for own in (positive, ~positive))
        sums, squares = self.sweep.at(-np.inf), self.squares.at(-np.inf)
        return float(min(sums.tp**2 / squares.tp, sums.fp**2 / squares.fp))

    def _influence_error(self) -> float:
        rows = self.rows
        return standard_error_of(rows, influence(rows.actual == 0, self.score, rows.weight, rows.cluster))

    def _amounts(self, actual: int, column: str) -> Ranked:
        if (actual, column) not in self._ranked:
            amounts = self.rows.weighted(self.rows.amounts(column))
            self._ranked[actual, column] = self._ranked_sums(actual, amounts)
        return self._ranked[actual, column]

    def _ranked_sums(self, actual: int, values: Any) -> Ranked:
        """Sort one class's `values` by score, reusing the order of its weights if it has any."""
        side = self.sweep.negatives if actual else self.sweep.positives
        if side.rows is None:
            return Ranked.of(self.score, values, self.rows.actual == actual)
        return Ranked.in_order(side.scores, values[side.rows])


def resample_bins(sweep: Sweep, squares: Sweep, seed: int, projected: bool, rows: Predictions | None = None) -> Cells:
    """The cells at the edges of at most 600 bins of scores: a row for the original data, and one for each resample.

    If `rows` have clusters, whole clusters are drawn.
    """
    has_clusters = rows is not None and rows.cluster is not None
    scores = _scores_by_cluster(rows) if rows and has_clusters else [sweep.positives.scores, sweep.negatives.scores]
    edges = np.unique(np.concatenate([_bin_edges(side) for side in scores]))[::-1]
    sums, sums2 = (np.diff([c.tp, c.fp], prepend=0).ravel() for c in (sweep.at(edges), squares.at(edges)))
    random = np.random.default_rng(seed)
    if rows and rows.cluster is not None:
        assert rows.score is not None
        cell = rows.actual.astype(np.intp) * len(edges) + (-edges).searchsorted(-rows.score)
        clusters = ClusteredCells.of(cell, len(sums), rows.weight, rows.cluster)
        draws, sums2 = resample_clusters(clusters, random), sums2 * (clusters.all_squares / sums2.sum())
    else:
        draws = resample(sums, sums2, random)
    positives, negatives = np.hsplit(np.vstack([sums, draws]), 2)
    weights = sums2.reshape(2, -1).sum(axis=1) / np.maximum(sums.reshape(2, -1).sum(axis=1), np.finfo(float).tiny)
    if weights[0] and weights[1] > HEAVIER * weights[0]:
        negatives[1:] += unseen_negative(positives[0], negatives[0], random) * weights[1]
    if projected:
        for side in (positives, negatives):
            totals = side.sum(axis=1, keepdims=True)
            side *= totals[0] / np.where(totals > 0, totals, 1)
    tp, fp = (np.pad(side.cumsum(axis=1), [(0, 0), (1, 0)]) for side in (positives, negatives))
    return Cells(tp, fp, tp[:, -1:] - tp, fp[:, -1:] - fp)


def resample_curve(cells: Cells, exact: dict[str, float]) -> dict[str, Floats]:
    """Draws of the metrics of the whole curve, from the cells of `resample_bins`."""
    binned = curve_metrics_of(cells)
    # The first row is the original data. Subtracting it removes the error that the binning alone causes.
    return {name: values[1:] - values[0] + exact[name] for name, values in binned.items()}


def curve_metrics_of(cells: Cells) -> dict[str, Floats]:
    """The metrics of one curve in each row of the counts, which run from flagging nothing to flagging every row."""
    tpr, fpr, precision, f1 = (BINARY[name](cells) for name in ("recall", "fpr", "precision", "f1"))
    return {
        "roc_auc": np.asarray(np.trapezoid(tpr, fpr)),
        "average_precision": (np.diff(tpr) * np.nan_to_num(precision[:, 1:])).sum(axis=1),
        "eer": np.array([np.interp(1, x + y, x) for x, y in zip(fpr, tpr, strict=True)]),
        "peak_f1": np.fmax.reduce(f1, axis=1),
    }


def _scores_by_cluster(rows: Predictions) -> list[Floats]:
    """Each class's sorted scores, in which a score that is repeated within a cluster appears once."""
    distinct = pd.DataFrame({"actual": rows.actual, "score": rows.score, "cluster": rows.cluster}).drop_duplicates()
    return [np.sort(distinct["score"][distinct["actual"] == code].to_numpy()) for code in (0, 1)]


def _bin_edges(scores: Floats) -> Floats:
    """Scores at evenly spaced ranks, with more towards both ends, where the classes may overlap."""
    if len(scores) <= 300:
        return scores
    last = len(scores) - 1
    ranks = np.concatenate([np.linspace(0, last, 200), last - np.geomspace(1, last, 60), np.geomspace(1, last, 40)])
    return np.asarray(scores[ranks.round().astype(np.intp)])
