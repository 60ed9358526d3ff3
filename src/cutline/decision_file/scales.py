"""Tell whether new scores are on another scale than those that a decision was made on."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutline.counts.sweep import Sweep
from cutline.decision.record import DecisionRecord, Range, Scale
from cutline.inputs.probabilities import are_probabilities

TYPICAL_SHARES = (0.1, 0.9)
ENOUGH_ROWS = 50  # Fewer scores than this may all lie in a narrow range by chance.
TOO_FEW_ROWS = 10  # Fewer than this say nothing about their scale, unless one of them is impossible.
CLEAR_MARGIN = 0.1  # A score that only just leaves a range, as a linear model's can, does not prove another scale.
SPREAD_RATIO = 10
# A threshold that flags nothing lies just above the top score, which may itself have been rounded to above 1.
THRESHOLD_MARGIN = 0.001
HIGHEST_SCORES: dict[Scale, float] = {"probabilities": 1, "logits": 1, "percentages": 100}


class Mismatch(NamedTuple):
    problem: str
    is_clear: bool  # Whether neither chance nor drift is a likely cause.


def typical_scores(sweep: Sweep) -> Range | None:
    """The 10th and 90th percentiles, rounded so that neither is a row's own score. None if they are equal."""
    candidates = np.sort(np.concatenate([scores[:: len(scores) // 1_000 + 1] for scores in sweep.sample()]))
    cells = sweep.at(candidates)
    share_below = (cells.fn + cells.tn) / (sweep.positives.total + sweep.negatives.total)
    low, high = candidates[share_below.searchsorted(TYPICAL_SHARES, "right") - 1].tolist()
    if not 0 < high - low < math.inf:
        return None
    decimals = 1 - math.floor(math.log10(high - low))
    return round(low, decimals) + 0.0, round(high, decimals) + 0.0  # The sum turns -0.0 into 0.0.


def fits_scale(threshold: float, scale: Scale) -> bool:
    """Whether scores on this scale can reach the threshold."""
    if scale not in HIGHEST_SCORES:
        return True
    return -THRESHOLD_MARGIN <= threshold / HIGHEST_SCORES[scale] <= 1 + THRESHOLD_MARGIN


def scale_mismatch(
    record: DecisionRecord, extent: Range, rows: int, typical: Callable[[], Range | None]
) -> Mismatch | None:
    """`extent` and `typical` describe the new scores as the threshold sees them, after any sigmoid or softmax."""
    made, saved = f"the decision was made on {_scale_text(record)}", record.source.typical_scores
    if record.scale == "probabilities":
        if are_probabilities(*extent):
            return None
        return Mismatch(f"{made}, but these scores run {_range_text(extent)}", _leaves(extent, (0, 1)))
    if rows < TOO_FEW_ROWS:
        return None
    for name, span in _other_scales(record):
        if _lies_in(extent, span):
            problem = f"{made}, but these scores look like {name}"
            if saved is not None and _leaves(saved, span):
                return Mismatch(problem, rows >= ENOUGH_ROWS)
            if saved is None and name == "probabilities" and record.scale != "logits" and rows >= ENOUGH_ROWS:
                return Mismatch(problem, is_clear=False)
    if record.scale == "logits" or saved is None or rows < ENOUGH_ROWS:
        return None
    now = typical()
    if now is not None and _are_far_apart(saved, now):
        return Mismatch(f"{made}, but most of these scores run {_range_text(now)}", is_clear=False)
    return None


def scale_warning(mismatch: Mismatch) -> str:
    return f"The threshold may not fit the scale of the scores: {mismatch.problem}."


def _other_scales(record: DecisionRecord) -> list[tuple[str, Range]]:
    """What may be passed by mistake, and the range in which the threshold would then see all of it."""
    if record.scale != "logits":
        return [("probabilities", (0, 1)), ("percentages", (0, 100))]
    if record.task == "multiclass":
        return [("probabilities", (0, math.e / (math.e + len(record.classes) - 1)))]
    highest = math.e / (math.e + 1)
    return [("probabilities", (1 - highest, highest)), ("percentages", (0.5, 1))]


def _lies_in(scores: Range, span: Range) -> bool:
    low, high = ((end - span[0]) / (span[1] - span[0]) for end in scores)
    return are_probabilities(low, high)


def _leaves(scores: Range, span: Range) -> bool:
    return scores[0] < span[0] - CLEAR_MARGIN or scores[1] > span[1] + CLEAR_MARGIN


def _are_far_apart(one: Range, other: Range) -> bool:
    narrow, wide = sorted(high - low for low, high in (one, other))
    return one[1] < other[0] or other[1] < one[0] or wide > SPREAD_RATIO * narrow


def _scale_text(record: DecisionRecord) -> str:
    saved = record.source.typical_scores
    if record.scale in ("probabilities", "logits"):
        return record.scale
    if saved is None:
        return "scores that were not probabilities" if record.scale == "numbers" else record.scale
    return f"{'scores' if record.scale == 'numbers' else record.scale} that mostly ran {_range_text(saved)}"


def _range_text(scores: Range) -> str:
    return f"from {scores[0]:g} to {scores[1]:g}"
