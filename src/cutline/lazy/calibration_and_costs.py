"""Calibration and cost intervals for lazy tables."""

import math
from dataclasses import replace

import narwhals as nw
import numpy as np

from cutline.decision.costs import CELLS, row_costs
from cutline.intervals.methods import Normal, Share, Uncertainty
from cutline.lazy.bins import SCORE, by_grid
from cutline.lazy.counting import Binned, Plan, aggregate
from cutline.metrics.calibration import Calibration, calibrate, check_calibration
from cutline.tasks.classifier import Classifier
from cutline.thresholds.kinds import Threshold


def calibration(rows: Binned, bins: int) -> Calibration:
    """Compute the exact calibration with one more query."""
    query = rows.query
    check_calibration(None if rows.score is None else np.array(query.extent), bins)
    score = SCORE.clip(0.0, 1.0)
    if query.class_columns:
        true_class_score = query.pick("actual").clip(0.0, 1.0)
        columns = (nw.col(column).clip(0.0, 1.0) for column in query.class_columns)
        squares = nw.sum_horizontal(*(column * column for column in columns))
        cases = {
            "yes": (true_class_score, squares - true_class_score * 2 + 1),
            "no": (true_class_score, squares - true_class_score * 2 + 1),
        }
    else:
        cases = {"yes": (score, (1 - score) * (1 - score)), "no": (1 - score, score * score)}
    means = {"mean": SCORE}
    for case, (true_class_score, error) in cases.items():
        means |= {f"brier_{case}": error, f"log_loss_{case}": true_class_score.clip(math.ulp(1.0), 1.0).log() * -1}
    groups = aggregate(query, query.frame, by_grid(bins), means, Plan(), "measuring calibration")
    found, happened = groups.found, groups.actual == (0 if groups.binary else groups.predicted)
    brier, log_loss = (
        float(np.average(np.where(happened, found[f"{name}_yes"], found[f"{name}_no"]), weights=groups.weight))
        for name in ("brier", "log_loss")
    )
    groups = replace(groups, score=found["mean"].clip(found["score"], found["high"]))
    return replace(calibrate(groups, bins), brier=brier, log_loss=log_loss)


def amount_uncertainties(task: Classifier, rows: Binned, threshold: Threshold, seed: int) -> dict[str, Uncertainty]:
    """Amounts vary within a bin, which resampling the bins would miss, so use their sums of squares instead."""
    prices = task.prices
    if not (columns := {cell: price for cell, price in prices.items() if isinstance(price, str)}):
        return {}
    assert rows.weight is not None and rows.squares is not None
    answers, total = task.answers(threshold), float(rows.weight.sum())
    first = row_costs(rows, prices, answers)
    draws, mean = task.resample_by_cell(threshold, seed) or (None, first @ rows.weight / total)
    second = first**2
    for (actual, predicted), name in columns.items():
        inside = (rows.actual == actual) & (answers == predicted)
        first[inside], second[inside] = (moment[inside] for moment in rows.moments(name)[1:])
    error = math.sqrt(max(float(rows.squares @ (second - 2 * mean * first + mean**2)), 0))
    uncertainties: dict[str, Uncertainty] = {
        "cost": Normal(error, "delta method"),
        "cost_per_row": Normal(error / total, "delta method"),
    }
    if draws is not None:  # In this case `error` covers only the variation within the cells.
        within = np.random.default_rng(seed + 1).normal(0, error / total, len(draws))
        uncertainties = task.cost_uncertainties_from(threshold, draws + within)
    if rows.binary and CELLS["fn"] in columns:
        amounts, _, second = rows.moments(columns[CELLS["fn"]])
        positive = rows.actual == 0
        sums = rows.weighted(amounts), rows.squares * second
        (b, a), (b2, a2) = (np.bincount(answers[positive] == 0, values[positive], 2) for values in sums)
        uncertainties["amount_caught"] = Share((a, b, a2, b2))
    return uncertainties
