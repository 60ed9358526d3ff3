"""Numbers predicted for numbers. The threshold is the tolerance on the absolute error."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd

from cutline.counts.sweep import Sweep
from cutline.decision.goals import Goal
from cutline.decision.results import OperatingPoint
from cutline.decision.search import find_moving, operating_point, search
from cutline.errors import InputError
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.inputs.regression import Estimates
from cutline.intervals.methods import Resampled, Spread, Unknown
from cutline.metrics.metric import Metric
from cutline.metrics.regression import REGRESSION, round_near
from cutline.metrics.residuals import Errors
from cutline.tasks.core import Cut
from cutline.tasks.evaluation import Evaluation
from cutline.thresholds.validation import check_threshold

Range = tuple[float, float] | None


@dataclass(frozen=True, eq=False, repr=False)
class Regression(Evaluation):
    task = "regression"
    _why_no_default = "the default tolerance follows from the errors"
    _tested = "mae"
    _shares_threshold = True
    _headline = ("mae", "rmse", "r2", "within_tolerance")
    _counted = ("within", "beyond")
    _objective = "mae"
    _chooses = False

    _rows: Estimates
    _errors: Errors

    @classmethod
    def _of(cls, rows: Estimates, name: str | None) -> Self:
        return cls(rows, name, None, Errors(rows))

    def curve(self) -> pd.DataFrame:
        fields = self._fields(tolerances := self._tolerances)
        counts = {name: fields[name] for name in self._counted}
        return pd.DataFrame({"threshold": tolerances, **counts, **self._values_at(self._moving, tolerances)})

    def one_vs_rest(self, label: Any) -> NoReturn:
        self._refuse("one_vs_rest", "has no classes")

    def baseline(self) -> "pd.Series[float]":
        values = self._once("constant", self._constant)._values(self.threshold)
        return self._series(values | {"bias": 0, "r2": math.nan if math.isnan(values["r2"]) else 0})  # Without crumbs.

    def _constant(self) -> "Regression":
        rows = self._rows
        mean = np.average(rows.actual, weights=rows.weight)
        return self._of(
            replace(rows, predicted=np.full(len(rows.actual), mean), single=rows.single - {"predicted"}), None
        )

    @property
    def _views(self) -> tuple[str, ...]:
        return ("tolerance", "heatmap", "metrics", "residuals", "lists", *self._decision_views, "all_metrics")

    @property
    def _sweep(self) -> Sweep:
        """Of the absolute errors. Its positives are the predictions that are not too low."""
        rows = self._rows
        return self._once("sweep", lambda: Sweep.of(rows.predicted >= rows.actual, self._errors.decimal, rows.weight))

    def _beyond(self, tolerances: Floats) -> dict[str, Any]:
        """The rows beyond each tolerance whose prediction is too `high`, and too `low`."""
        rows = self._rows
        sweep = self._once("sides", lambda: Sweep.of(rows.predicted >= rows.actual, self._errors.least, rows.weight))
        return {"high": sweep.positives.above(tolerances), "low": sweep.negatives.above(tolerances)}

    def _holding(self, share: float) -> float:
        """The tightest tolerance that holds this share of the rows."""
        counts, tolerances = self._errors.counts, self._tolerances
        return float(
            tolerances[(counts.total - counts.above(tolerances)).searchsorted(share * counts.total * (1 - 1e-12))]
        )

    @property
    def _tolerances(self) -> Floats:
        """Every distinct absolute error, ascending."""
        return self._once("tolerances", lambda: np.unique(self._errors.decimal))

    @property
    def _tuned(self) -> bool:
        return super()._tuned or self._stated is None

    def _admit(self, goal: Goal) -> None:
        if goal.costs:
            self._refuse("costs", "has no cells to price", "Set a limit on mae instead.")
        super()._admit(goal)

    def _has(self, metric: Metric) -> bool:
        return True

    def _facts(self) -> list[str]:
        default = ["it starts at a round number near the median absolute error"] if self._stated is None else []
        return [self._size(), "within tolerance when |predicted − actual| ≤ tolerance", *default]

    def _check(self, threshold: Any) -> float:
        if (tolerance := check_threshold(threshold)) < 0:
            raise InputError(f"threshold: got {threshold!r}. Pass a tolerance of 0 or more.")
        return tolerance

    def _default(self) -> float:
        return round_near(self._of_curve()["median_ae"] or self._of_curve()["mae"])

    def _best(self, metric: str | None) -> OperatingPoint:
        share = find_moving(self, metric or "within_tolerance")
        if not self.goal or share.name not in self.goal.at_least:
            mend = 'For the tightest that holds a share of the rows, pass Goal(at_least={"within_tolerance": 0.9}).'
            self._refuse("best", "always gains from a wider tolerance", mend)
        return operating_point(self, share.name, search(self, replace(share, better="lower"), self._tolerances))

    def _matrix(self, threshold: Cut) -> NoReturn:
        self._refuse("matrix", "has no classes")

    def _classes(self, threshold: Cut) -> NoReturn:
        self._refuse("per_class", "has no classes")

    def _calibrate(self, bins: int) -> NoReturn:
        self._refuse("calibration", "has no probabilities", "See its bias in .metrics().")

    def _fields(self, thresholds: Any) -> dict[str, Any]:
        cut = self.threshold if thresholds is None else thresholds
        fields: dict[str, Any] = {}
        for end, ranked in {"": self._errors.counts, "2": self._errors.squares}.items():
            beyond = ranked.above(cut)
            fields |= {f"within{end}": ranked.total - beyond, f"beyond{end}": beyond}
        return fields

    def _values_at(self, names: Iterable[str], thresholds: Any) -> dict[str, Any]:
        fields = self._fields(thresholds)
        return {name: REGRESSION[name](fields) for name in names}

    def _of_curve(self) -> dict[str, float]:
        return self._errors.metrics

    def _spreads(self, names: list[str], threshold: Cut, seed: int) -> dict[str, Spread]:
        draws = self._once(("draws", seed), lambda: self._errors.draws(seed))
        unknown = Unknown("no sample bounds the largest error")
        return {name: Resampled(draws[name]) if name in draws else unknown for name in names}

    def _influence(self) -> tuple[float, Floats]:
        mae, rows = self._of_curve()["mae"], len(self._rows.actual)
        unbiased = math.sqrt(rows / (rows - 1)) if rows > 1 else math.nan
        return mae, (self._errors.absolute - mae) * (unbiased / self._errors.ranked.total)

    def _cell(self, actual: Any, predicted: Any) -> tuple[Range, Range]:
        return _range(actual, "actual"), _range(predicted, "predicted")

    def _cell_rows(self, actual: Range, predicted: Range, threshold: Cut) -> Ints:
        inside = np.ones(len(self._rows.actual), bool)
        for values, limits in [(self._rows.actual, actual), (self._rows.predicted, predicted)]:
            if limits is not None:
                inside &= (limits[0] <= values) & (values < limits[1])
        return self._largest_first(inside)

    def _wrong_rows(self, threshold: Cut) -> Ints:
        return self._largest_first(~self._right(threshold))

    def _largest_first(self, inside: Mask) -> Ints:
        rows = np.flatnonzero(inside)
        return rows[np.argsort(-self._errors.absolute[rows], kind="stable")]

    def _shown(self, rows: Ints, threshold: Cut) -> dict[str, Any]:
        actual, predicted = self._rows.actual[rows], self._rows.predicted[rows]
        return {"actual": actual, "predicted": predicted, "error": predicted - actual}

    def _right(self, threshold: Cut) -> Mask:
        return np.asarray(self._errors.least <= threshold)


def _range(given: Any, argument: str) -> Range:
    match given:
        case None:
            return None
        case (Real() as low, Real() as high) if float(low) < float(high):
            return float(low), float(high)
    raise InputError(f"{argument}: got {given!r:.60}. Pass (low, high), for the rows with low ≤ value < high.")
