"""Chooses the thresholds that the slider can stop at. The page holds exact counts for each."""

from collections.abc import Iterable

import numpy as np

from cutline.counts.sweep import Sweep
from cutline.inputs.columns.arrays import Floats
from cutline.page.slider.axis import Axis, at_even_ranks
from cutline.page.slider.digits import decimals

MAX_DECADES = 12


def choose_stops(
    sweep: Sweep, axis: Axis, required: Iterable[float], limit: int, *, is_tolerance: bool = False
) -> tuple[Floats, bool]:
    """Up to about `limit` thresholds in ascending order, and whether any other has the counts of the next one up."""
    quarter = limit // 4
    round_numbers = axis.round_numbers(max(quarter, min(limit, 100)))
    always = [list(required), round_numbers, [sweep.extent[0], sweep.flag_nothing]]
    short = _short_numbers(sweep, axis)
    short = short[~np.isin(short, round_numbers)][:quarter]
    by_class = sweep.positives.scores, sweep.negatives.scores
    # A sample is enough to show that there are too many distinct scores, without a pass over all of them.
    if len(np.unique(np.concatenate([at_even_ranks(scores, limit) for scores in by_class]))) < 3 * quarter:
        distinct = sweep.thresholds()
        if len(distinct) <= 3 * quarter:
            # A tolerance counts the rows at or below it, so the next stop up does not have the same counts.
            if sweep.binned or is_tolerance:
                return np.unique(sweep.countable(np.concatenate([*always, short, distinct]))), False
            return np.unique(sweep.countable(np.concatenate([*always, distinct]))), True
    corners = sweep.corners
    sampled = [
        *(at_even_ranks(scores, quarter - len(short) // 2) for scores in by_class),
        *(scores[-quarter // 10 :] for scores in by_class),  # Precision changes fastest among the top scores.
        at_even_ranks(corners.thresholds[corners.hull], quarter * 3 // 4),
    ]
    return np.unique(sweep.countable(np.concatenate([*always, short, *sampled]))), False


def _short_numbers(sweep: Sweep, axis: Axis) -> Floats:
    """The numbers on the axis that have one or two significant digits, which are those that people type.

    The most useful come first: those with one digit, and then those of the powers of ten that hold the most rows.
    """
    sample = np.abs(np.concatenate([at_even_ranks(scores, 500) for scores in sweep.sample()]))
    sample_decades = np.floor(np.log10(sample[sample > 0]))
    top = np.floor(np.log10(np.abs(axis.knots).max()))
    decades = np.arange(top, max(sample_decades.min(initial=top) - 2, top - MAX_DECADES), -1)
    decades = decades[np.argsort([-(sample_decades == decade).sum() for decade in decades], kind="stable")]
    powers, integers = (grid.ravel() for grid in np.meshgrid(decades - 1, np.arange(10.0, 100), indexing="ij"))
    sizes = decimals(integers, powers)[np.argsort(integers % 10 != 0, kind="stable")]
    numbers = np.append(0.0, np.column_stack([sizes, -sizes]))
    return np.asarray(numbers[(axis.knots[0] <= numbers) & (numbers <= axis.knots[-1])])
