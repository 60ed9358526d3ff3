"""Whether scores can be read as probabilities."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from cutline.counts.binning import bin_of
from cutline.counts.sweep import Sweep
from cutline.counts.unseen import class_weights
from cutline.errors import Message, input_error
from cutline.formatting import significant
from cutline.inputs.columns.arrays import Floats, batches, row_batches
from cutline.inputs.predictions import Predictions
from cutline.inputs.probabilities import are_probabilities
from cutline.intervals.clusters import size_balance
from cutline.intervals.design_effect import CLUSTERED, clustered_z
from cutline.intervals.wilson import wilson, z_for

MAX_BINS = 1_000


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    """How closely the scores match the observed frequencies. For all three numbers, lower is better.

    `bins` has a row for each non-empty range of scores: `start`, `end`, `count`, the mean `score`, the
    `observed` share, and that share's 95% Wilson bounds `low` and `high`.

    >>> import cutline as cl
    >>> found = cl.evaluate([0, 0, 0, 1], [0.25] * 4).calibration()
    >>> found.brier, round(found.log_loss, 4), found.ece
    (0.1875, 0.5623, 0.0)
    >>> found.bins[["start", "end", "count", "observed"]]
       start  end  count  observed
    0    0.2  0.3      4      0.25
    """

    bins: pd.DataFrame
    brier: float
    log_loss: float
    ece: float

    def __repr__(self) -> str:
        brier, log_loss, ece = (significant(value, 4) for value in (self.brier, self.log_loss, self.ece))
        return f"Calibration(brier={brier}, log_loss={log_loss}, ece={ece})"


def check_calibration(scores: Floats | None, bins: int) -> None:
    if not (isinstance(bins, Integral) and 1 <= int(bins) <= MAX_BINS):
        raise input_error("bins", f"got {bins!r}.", f"Pass a whole number from 1 to {MAX_BINS:,}.", value=bins)
    if scores is None:
        raise input_error("calibration", "predicted labels have no probabilities.", "Evaluate the model's scores.")
    if not are_probabilities(scores.min(), scores.max()):
        raise input_error(
            "calibration",
            f"the scores run from {scores.min():g} to {scores.max():g}, and probabilities lie in [0, 1].",
            Message("If they are logits, pass {logits}.", logits=True),
        )


def calibrate(rows: Predictions, bins: int, sweep: Sweep | None = None) -> Calibration:
    """Measure the calibration of the positive class's score or, with several classes, of each answer's confidence.

    A binary task passes its `sweep`, since sorted scores are quicker to sum by bin.
    """
    scores = rows.score if rows.class_scores is None else rows.class_scores
    check_calibration(scores, bins)
    squared = None if rows.squares is None else rows.if_answered(rows.squares)
    rows = replace(rows, weight=rows.if_answered(rows.weight), squares=squared)
    if rows.weight is not None and not rows.weight.any():
        raise input_error(
            "calibration", "no row has an answer.", Message("Leave {predicted:name} out to judge the scores alone.")
        )
    edges = np.arange(bins + 1) / bins
    # Working in batches keeps the intermediate arrays small.
    by_rows = batches(len(rows.actual)) if rows.class_scores is None else row_batches(*rows.class_scores.shape)
    by_batch: Iterator[tuple[Any, ...]] = (_sums(rows, batch, edges) for batch in by_rows)
    if sweep and rows.weight is None and rows.squares is None:
        by_batch = _sums_of_sorted_scores(sweep, edges)
    sums, squares, score_sums, losses = (np.sum(terms, axis=0) for terms in zip(*by_batch, strict=True))
    table = _reliability(edges, sums, squares, score_sums, _outcome_weights(rows), _critical_values(rows, edges))
    ece = np.average((table["observed"] - table["score"]).abs(), weights=table["count"])
    brier, log_loss = losses / sums.sum()
    return Calibration(table, float(brier), float(log_loss), float(ece))


def _sums(rows: Predictions, batch: slice, edges: Floats) -> tuple[Any, ...]:
    """Sum the weights and squared weights by bin and outcome, the scores by bin, and the Brier and log losses."""
    columns = rows.actual, rows.predicted, rows.score, rows.class_scores, rows.weight, rows.squares
    taken: list[Any] = [None if column is None else column[batch] for column in columns]
    actual, predicted, score, scores, weight, squares = taken
    score = score.clip(0, 1)  # Rounding can push a probability just above 1.
    happened = actual == (0 if rows.binary else predicted)
    if scores is None:
        true_class_score, errors = np.abs(score - ~happened), (score - happened) ** 2
    else:
        scores = scores.clip(0, 1, dtype=np.float64)
        true_class_score = scores[np.arange(len(scores)), actual]
        errors = np.einsum("ij,ij->i", scores, scores) - true_class_score**2 + (1 - true_class_score) ** 2
    losses = np.array([errors, -np.log(np.maximum(true_class_score, np.finfo(np.float64).eps))])
    bins, place = len(edges) - 1, bin_of(edges[1:-1], score)
    if weight is not None:
        score, losses, squares = score * weight, losses * weight, weight**2 if squares is None else squares
    cell = 2 * place + happened
    sums = np.bincount(cell, weight, 2 * bins).reshape(-1, 2)
    squares = sums if squares is None and weight is None else np.bincount(cell, squares, 2 * bins).reshape(-1, 2)
    return sums, squares, np.bincount(place, score, bins), losses.sum(axis=1)


def _sums_of_sorted_scores(sweep: Sweep, edges: Floats) -> Iterator[tuple[Any, ...]]:
    """The same as `_sums` for batches of each class, without weights."""
    for happened, side in enumerate((sweep.negatives, sweep.positives)):
        for batch in batches(len(side.scores)):
            score = side.scores[batch].clip(0, 1)
            cuts = np.concatenate([[0], score.searchsorted(edges[1:-1]), [len(score)]])
            counts, score_sums = np.zeros((len(edges) - 1, 2), np.intp), np.zeros(len(edges) - 1)
            counts[:, happened] = np.diff(cuts)
            filled = np.flatnonzero(counts[:, happened])
            score_sums[filled] = np.add.reduceat(score, cuts[filled])
            true_class_score, errors = (score, 1 - score) if happened else (1 - score, score)
            log_loss = -np.log(np.maximum(true_class_score, np.finfo(np.float64).eps)).sum()
            yield counts, counts, score_sums, np.array([errors @ errors, log_loss])


def _outcome_weights(rows: Predictions) -> tuple[float, float]:
    """The expected weight of one more row in which the event happens, and of one in which it does not."""
    weights = class_weights(rows)
    return (weights[0], weights[1]) if rows.binary else (weights.max(), weights.max())


def _critical_values(rows: Predictions, edges: Floats) -> Floats:
    """Each bin's critical value for a 95% interval, which is larger if the rows are in clusters."""
    bins, z = len(edges) - 1, z_for(0.95)
    if rows.cluster is None:
        return np.full(bins, z)
    assert rows.score is not None
    happened = rows.actual == (0 if rows.binary else rows.predicted)
    place = edges[1:-1].searchsorted(rows.score, "right")
    entry, keys = pd.factorize(rows.cluster * bins + place)
    weights = {"yes": rows.weighted(1.0 * happened), "no": rows.weighted(1.0 * ~happened)}
    sums = {name: np.bincount(entry, weight) for name, weight in weights.items()}
    fields = {f"{a}_by_{b}": np.bincount(keys % bins, sums[a] * sums[b], bins) for a in sums for b in sums}
    for name, weight in weights.items():
        fields |= {name: np.bincount(place, weight, bins), f"{name}2": np.bincount(place, weight**2, bins)}
    return np.asarray(clustered_z(fields | {CLUSTERED: size_balance(rows.weight, rows.cluster)}, ["yes"], ["no"], z))


def _reliability(
    edges: Floats, sums: Any, squares: Any, score_sums: Floats, weights: tuple[float, float], z: Floats
) -> pd.DataFrame:
    used = np.flatnonzero(sums.any(axis=1))
    (no, yes), (no2, yes2), count = sums[used].T * 1.0, squares[used].T * 1.0, sums[used].sum(axis=1)
    low, high = wilson(yes, no, yes2, no2, z[used], ((yes == 0) * weights[0], (no == 0) * weights[1]))
    ranges = {"start": edges[used], "end": edges[used + 1], "count": count}
    return pd.DataFrame(ranges | {"score": score_sums[used] / count, "observed": yes / count, "low": low, "high": high})
