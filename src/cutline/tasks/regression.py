"""Regression. The threshold is the tolerance on the absolute error."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd

from cutline.counts.sweep import Sweep
from cutline.decision.goals import Goal
from cutline.decision.operating_point import OperatingPoint
from cutline.decision.search import search
from cutline.errors import input_error, python_or_cli
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.inputs.regression import RegressionData
from cutline.intervals.clusters import count_clusters
from cutline.intervals.design_effect import ProductSweep
from cutline.intervals.methods import Resampled, Uncertainty, Unknown
from cutline.metrics.metric import Metric
from cutline.metrics.regression import REGRESSION, round_near
from cutline.metrics.residuals import Errors
from cutline.tasks.task import Task
from cutline.thresholds.apply import single_value
from cutline.thresholds.kinds import Single, Threshold
from cutline.thresholds.validation import check_single

Range = tuple[float, float] | None


@dataclass(frozen=True, eq=False, repr=False)
class Regression(Task):
    kind = "regression"
    why_no_default = "the default tolerance follows from the errors"
    tested_metric = "mae"
    shares_threshold = True
    headline = ("mae", "rmse", "r2", "within_tolerance")
    count_fields = ("within", "beyond")
    objective = "mae"
    picks_threshold = False

    rows: RegressionData
    errors: Errors

    @classmethod
    def from_rows(cls, rows: RegressionData, name: str | None) -> Self:
        return cls(rows, name, None, Errors(rows))

    @property
    def sweep(self) -> Sweep:
        """The sorted absolute errors. The positives are the predictions that are not too low."""
        rows = self.rows
        return self.cached("sweep", lambda: Sweep.of(rows.predicted >= rows.actual, self.errors.decimal, rows.weight))

    def facts(self) -> list[str]:
        default = (
            ["it starts at a round number near the median absolute error"] if self.explicit_threshold is None else []
        )
        return [self.size_text(), "within tolerance when |predicted − actual| ≤ tolerance", *default]

    def validate_threshold(self, threshold: Any) -> Single:
        if (tolerance := check_single(threshold)).value < 0:
            raise input_error("threshold", f"got {threshold!r}.", "Pass a tolerance of 0 or more.", value=threshold)
        return tolerance

    def default_threshold(self) -> Single:
        return Single(round_near(self.curve_metrics()["median_ae"] or self.curve_metrics()["mae"]))

    @property
    def is_tuned(self) -> bool:
        return super().is_tuned or self.explicit_threshold is None

    def validate_goal(self, goal: Goal) -> None:
        if goal.costs:
            self.refuse("costs", "has no confusion matrix to put costs on", "Set a limit on mae instead.")
        super().validate_goal(goal)

    def has_metric(self, metric: Metric) -> bool:
        return True

    def fields(self, threshold: Threshold) -> dict[str, Any]:
        return self._fields(single_value(threshold or self.threshold))

    def _fields(self, tolerance: float | Floats) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for suffix, ranked in {"": self.errors.counts, "2": self.errors.squares}.items():
            beyond = ranked.above(tolerance)
            fields |= {f"within{suffix}": ranked.total - beyond, f"beyond{suffix}": beyond}
        return fields if self.rows.cluster is None else fields | self._products.at(-tolerance)

    @property
    def _products(self) -> ProductSweep:
        """The products of the two counts within clusters. The errors are negated, since a row is within from above."""
        rows, cluster = self.rows, self.rows.cluster
        assert cluster is not None
        return self.cached(
            "products", lambda: ProductSweep.of(self.count_fields, 1, [(-self.errors.least, 0)], rows.weight, cluster)
        )

    def fields_at_each(self, thresholds: Floats) -> dict[str, Any]:
        return self._fields(thresholds)

    def values_at(self, names: Iterable[str], threshold: Threshold) -> dict[str, Any]:
        fields = self.fields(threshold)
        return {name: REGRESSION[name](fields) for name in names}

    def values_at_each(self, names: Iterable[str], thresholds: Floats) -> dict[str, Any]:
        fields = self.fields_at_each(thresholds)
        return {name: REGRESSION[name](fields) for name in names}

    def curve_metrics(self) -> dict[str, float]:
        return self.errors.metrics

    def curve(self) -> pd.DataFrame:
        tolerances = self._tolerances
        fields = self.fields_at_each(tolerances)
        counts = {name: fields[name] for name in self.count_fields}
        return pd.DataFrame(
            {"threshold": tolerances, **counts, **self.values_at_each(self.threshold_metrics, tolerances)}
        )

    @property
    def _tolerances(self) -> Floats:
        """Every distinct absolute error, ascending."""
        return self.cached("tolerances", lambda: np.unique(self.errors.decimal))

    def baseline(self) -> "pd.Series[float]":
        values = self.cached("constant", self.constant_model).values(self.threshold)
        return self.metric_series(
            values | {"bias": 0, "r2": math.nan if math.isnan(values["r2"]) else 0}
        )  # These are exactly 0 for the mean, apart from rounding error.

    def constant_model(self) -> "Regression":
        rows = self.rows
        mean = np.average(rows.actual, weights=rows.weight)
        return self.from_rows(
            replace(rows, predicted=np.full(len(rows.actual), mean), single=rows.single - {"predicted"}), None
        )

    def calibrate(self, bins: int) -> NoReturn:
        self.refuse("calibration", "has no probabilities", "See its bias in .metrics().")

    def uncertainties(self, names: list[str], threshold: Threshold, seed: int) -> dict[str, Uncertainty]:
        draws = self.cached(("draws", seed), lambda: self.errors.draws(seed))
        unknown = Unknown("no sample bounds the largest error")
        return {name: Resampled(draws[name]) if name in draws else unknown for name in names}

    def influence(self) -> tuple[float, Floats]:
        mae, cluster = self.curve_metrics()["mae"], self.rows.cluster
        units = len(self.rows.actual) if cluster is None else count_clusters(cluster)
        unbiased = math.sqrt(units / (units - 1)) if units > 1 else math.nan
        return mae, (self.errors.absolute - mae) * (unbiased / self.errors.ranked.total)

    def search_best(self, metric: str | None) -> OperatingPoint:
        share = self.find_threshold_metric(metric or "within_tolerance")
        if not self.goal or share.name not in self.goal.at_least:
            fix = "For the smallest one that covers a share of the rows, pass " + python_or_cli(
                'Goal(at_least={"within_tolerance": 0.9}).', "--at-least within_tolerance=0.9."
            )
            self.refuse("best", "always does better with a wider tolerance", fix)
        return self.operating_point(share.name, search(self, replace(share, better="lower"), self._tolerances))

    def matrix_at(self, threshold: Threshold) -> NoReturn:
        self.refuse("matrix", "has no classes")

    def class_cells(self, threshold: Threshold) -> NoReturn:
        self.refuse("per_class", "has no classes")

    def is_right(self, threshold: Threshold) -> Mask:
        return np.asarray(self.errors.least <= single_value(threshold))

    def cell_codes(self, actual: Any, predicted: Any) -> tuple[Range, Range]:
        return _range(actual, "actual"), _range(predicted, "predicted")

    def cell_rows(self, actual: Range, predicted: Range, threshold: Threshold) -> Ints:
        inside = np.ones(len(self.rows.actual), bool)
        for values, limits in [(self.rows.actual, actual), (self.rows.predicted, predicted)]:
            if limits is not None:
                inside &= (limits[0] <= values) & (values < limits[1])
        return self._largest_first(inside)

    def _largest_first(self, inside: Mask) -> Ints:
        rows = np.flatnonzero(inside)
        return rows[np.argsort(-self.errors.absolute[rows], kind="stable")]

    def wrong_rows(self, threshold: Threshold) -> Ints:
        return self._largest_first(~self.is_right(threshold))

    def row_columns(self, rows: Ints, threshold: Threshold) -> dict[str, Any]:
        actual, predicted = self.rows.actual[rows], self.rows.predicted[rows]
        return {"actual": actual, "predicted": predicted, "error": predicted - actual}

    def count_parts(self, kind: str) -> dict[Any, Self]:
        return {name: self.from_rows(rows, str(name)) for name, rows in self.rows.split(kind)}

    def one_vs_rest(self, label: Any) -> NoReturn:
        self.refuse("one_vs_rest", "has no classes")

    def beyond_by_side(self, tolerances: Floats) -> dict[str, Any]:
        """The rows beyond each tolerance whose prediction is too `high`, and too `low`."""
        rows = self.rows
        sweep = self.cached("sides", lambda: Sweep.of(rows.predicted >= rows.actual, self.errors.least, rows.weight))
        return {"high": sweep.positives.above(tolerances), "low": sweep.negatives.above(tolerances)}

    def tolerance_for_share(self, share: float) -> float:
        """The smallest tolerance that this share of the rows is within."""
        counts, tolerances = self.errors.counts, self._tolerances
        return float(
            tolerances[(counts.total - counts.above(tolerances)).searchsorted(share * counts.total * (1 - 1e-12))]
        )


def _range(given: Any, argument: str) -> Range:
    match given:
        case None:
            return None
        case (Real() as low, Real() as high) if float(low) < float(high):
            return float(low), float(high)
    raise input_error(
        argument, f"got {given!r:.60}.", "Pass (low, high), for the rows with low ≤ value < high.", value=given
    )
