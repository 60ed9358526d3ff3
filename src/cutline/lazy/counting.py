"""Count a lazy table in its engine, into weighted rows that each represent one bin of scores."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import narwhals as nw
import numpy as np

from cutline.counts.sweep import Sweep
from cutline.errors import Message, counted, input_error
from cutline.inputs.columns.arrays import Floats
from cutline.inputs.columns.groups import missing_group_note
from cutline.inputs.predictions import Predictions
from cutline.inputs.probabilities import are_probabilities
from cutline.lazy.bins import SCORE, BinnedSweep, Bins, by_grid, refinement_key, round_scale, with_log_odds_bin
from cutline.lazy.query import Query
from cutline.lazy.table import fetch, is_finite

AUC_ERROR = 1e-4
DETAIL = 20_000  # There are at most 2.5 times as many bins, before any refining.
MAX_FETCHED = 3_000_000  # Many classes or groups get wider bins, to stay near this.
FEW_ROWS = 20_000  # Up to this many rows, every distinct score has its own bin.
REFINEMENTS = 4
MAX_BIN_EDGE = 8e307  # Bins reach no further from 0, so that their span is finite.


@dataclass(frozen=True, eq=False)
class Plan:
    """What a pass must return: exact counts at the `thresholds`, and the sums of the `amounts` columns."""

    thresholds: tuple[float, ...] = ()
    amounts: tuple[str, ...] = ()
    refined: tuple[nw.Expr, ...] = ()
    detail: int | None = None  # Set to count some of a table's rows in the bins of all its rows.


@dataclass(frozen=True, eq=False, kw_only=True)
class Binned(Predictions):
    """Each row represents a bin. Its score is the lowest in the bin, and its weight is the bin's total."""

    PER_ROW = (*Predictions.PER_ROW, "found")

    query: Query
    plan: Plan
    found: Any  # A record array of what else the engine returned. Sums are stored as weighted means.
    pooled: "Binned | None" = None  # The same rows in finer bins, without groups and folds, for the AUCs.
    part: tuple[str, Any] | None = None  # For one part, its kind and its name. `query` still has all rows.

    @property
    def size(self) -> int:
        return int(self.found["size"].sum())

    @property
    def has_weights(self) -> bool:
        return "weight" in self.query.numbers or self.prevalence is not None

    @cached_property
    def bins(self) -> Bins:
        assert self.score is not None
        return Bins.merged(self.score, self.found["high"])

    def swept(self, sweep: Sweep) -> BinnedSweep:
        return BinnedSweep(sweep.positives, sweep.negatives, self.bins)

    @cached_property
    def sweep(self) -> BinnedSweep:
        """The counts by threshold of a binary task."""
        assert self.score is not None
        return self.swept(Sweep.of(self.actual == 0, self.score, self.weight))

    def split(self, kind: str) -> Iterator[tuple[Any, Self]]:
        for name, rows in Predictions.split(replace(self, pooled=None), kind):
            yield name, replace(rows, part=(kind, name))

    def amounts(self, column: str) -> Floats:
        return self.moments(column)[0]

    def moments(self, column: str) -> list[Floats]:
        """The weighted mean amount, then the means of the amount and of its square under squared weights."""
        return [self.found[f"{name}{self.plan.amounts.index(column)}"] for name in ("amount", "first", "second")]

    def derive(self, step: Any) -> "Binned":
        """Apply a function of `Predictions`, now and to whatever is fetched later."""
        rows: Binned = replace(step(self), query=self.query.then(step), pooled=self.pooled and self.pooled.derive(step))
        return rows


def count(query: Query, plan: Plan, pooled: Binned | None = None) -> Binned:
    """Count in one pass. A binary task gets more until the AUC's error is small enough, unless `pooled` is given."""
    detail = detail_of(query, plan)
    rows = _count(query, plan, detail)
    if rows.score is None or not rows.binary or rows.sweep.auc_error_bounds().sum() <= AUC_ERROR:
        return rows
    if detail < DETAIL and query.checked.parts:  # Groups, folds or days have widened the bins.
        return replace(rows, pooled=pooled or count(query.pooled(), Plan()))
    for _ in range(REFINEMENTS):
        plan = replace(plan, refined=(*plan.refined, refinement_key(rows.sweep, DETAIL)))
        rows = _count(query, plan, detail)
        if rows.sweep.auc_error_bounds().sum() <= AUC_ERROR:
            break
    return rows


def aggregate(
    query: Query, frame: Any, bins: Mapping[str, nw.Expr], means: Mapping[str, nw.Expr], plan: Plan, doing: str
) -> Binned:
    """Group by the query's keys and by `bins`, and also return the weighted mean of each of `means`."""
    weighted, scored = "weight" in query.numbers, "score" in query.numbers
    weight = nw.col("weight") if weighted else nw.lit(1, nw.Float64)
    terms = {name: value * weight for name, value in means.items()}
    squared: dict[str, nw.Expr] = {}
    missing_counts = {}
    for n, name in enumerate(plan.amounts):
        amount = query.table.number(name, "costs")
        terms[f"amount{n}"], missing_counts[f"missing_counts{n}"] = (
            amount * weight,
            (~is_finite(amount)).cast(nw.Float64),
        )
        squared |= {f"first{n}": amount * weight * weight, f"second{n}": amount * amount * weight * weight}
    sums = terms | squared | missing_counts | ({"weight": weight, "squares": weight * weight} if weighted else {})
    ends = {"score": SCORE.min(), "high": SCORE.max()} if scored else {}
    columns = [*query.keys, "score"] if scored else query.keys
    groups = frame.select(*columns, **bins, **sums).group_by(*query.keys, *bins)
    totals = groups.agg(size=nw.len(), **ends, **{name: nw.col(name).sum() for name in sums})
    found = query.with_labels(fetch(totals.drop(*bins) if bins else totals, doing))

    found["size"] = found["size"].astype(np.int64)
    if found["size"].sum() != query.size:
        raise input_error("data", "the table has changed since it was checked.", "Save or cache it, and evaluate that.")
    for name, column in zip(plan.amounts, missing_counts, strict=True):
        if missing := int(found[column].sum()):
            raise input_error(
                f"costs {name!r}",
                f"a row is missing ({counted(missing, 'such row')}).",
                Message("Fill in the missing values, or pass the goal and {missing} to evaluate().", missing="drop")
                + missing_group_note(query.checked.groups),
            )
    # Engines return groups in any order, and seeded intervals must not depend on it.
    found = found.sort_values([*ends, *query.keys], ignore_index=True)
    weights, squares = (found[name if weighted else "size"].to_numpy() for name in ("weight", "squares"))
    found = found.assign(**{n: found[n] / weights for n in terms}, **{n: found[n] / squares for n in squared})
    fields: dict[str, Any] = query.fields(found) | {"weight": weights, "squares": squares}
    kept = found.drop(columns=list(query.part_keys)).to_records(index=False)
    rows: Binned = query.derived(Binned(**fields, query=query, plan=plan, found=kept))
    return rows


def detail_of(query: Query, plan: Plan) -> int:
    if plan.detail:
        return plan.detail
    return DETAIL if query.size <= MAX_FETCHED else int(np.clip(MAX_FETCHED / query.cells / 2.5, 20, DETAIL))


def _count(query: Query, plan: Plan, detail: int) -> Binned:
    frame, bins = query.frame, {}
    if "score" in query.numbers and query.size <= FEW_ROWS:
        bins = {"bin": SCORE}
    elif "score" in query.numbers:
        low, high = query.extent
        low, high = (0.0, 1.0) if are_probabilities(low, high) else (max(low, -MAX_BIN_EDGE), min(high, MAX_BIN_EDGE))
        frame, bins = with_log_odds_bin(frame, low, high, detail), by_grid(round_scale(low, high, detail // 2))
        # Each step is non-decreasing in the score, so their sum changes wherever any one of them does.
        steps = [nw.col("odds"), *plan.refined, *(threshold <= SCORE for threshold in (0.5, *plan.thresholds))]
        bins["bin"] = nw.sum_horizontal(*(step.cast(nw.Int64) for step in steps))
    rows = aggregate(query, frame, bins, {}, plan, f"counting {counted(query.size, 'row')}")
    if rows.score is None:
        return rows
    return replace(rows, score=rows.bins.lows[rows.bins.lows.searchsorted(rows.score, "right") - 1])
