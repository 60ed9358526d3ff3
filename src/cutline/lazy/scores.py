"""Compute each row's score in a lazy table's engine, by the same rules as for rows in memory."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np

from cutline.inputs.adapters.confidence import CHANCE_ODDS, is_confidence
from cutline.inputs.predictions import MAX_MARGIN, Predictions
from cutline.inputs.task_choice import at_given_labels
from cutline.lazy.bins import SCORE
from cutline.lazy.table import fetch

PROGRESS_TEXT = "comparing the scores with the predicted labels"


def with_softmax(frame: Any, columns: Sequence[str]) -> Any:
    """Convert logits to probabilities. The sigmoid of one logit is the softmax of it and 0."""
    every = [*columns, "zero"] if len(columns) == 1 else columns
    frame = frame.with_columns(zero=nw.lit(0, nw.Float64)).with_columns(top=nw.max_horizontal(*every))
    frame = frame.with_columns(**{own: (nw.col(own) - nw.col("top")).exp() for own in every})
    frame = frame.with_columns(total=nw.sum_horizontal(*every))
    return frame.with_columns(**{own: nw.col(own) / nw.col("total") for own in columns})


def with_top_class(frame: Any, columns: Sequence[str]) -> Any:
    """Add the predicted class and its score. A tie goes to the first class."""
    tops = (nw.when(nw.col(own) == SCORE).then(nw.lit(code)) for code, own in enumerate(columns))
    return frame.with_columns(score=nw.max_horizontal(*columns)).with_columns(predicted=nw.coalesce(*tops))


def with_margin(frame: Any, positive: str, negative: str) -> Any:
    return frame.with_columns(score=(nw.col(positive) - nw.col(negative)).clip(-MAX_MARGIN, MAX_MARGIN))


def at_predicted_labels(
    frame: Any, rows: Predictions, may_be_confidence: bool
) -> tuple[Any, Predictions, tuple[float, float]]:
    """Find the threshold of a binary task that has both a `score` and the codes of `predicted` labels.

    Return the frame with the positive class's score, `rows` with their threshold, and the range of that score. This
    needs only each predicted class's lowest and highest score and, if those are ambiguous, some distinct scores.
    """
    ends = fetch(frame.group_by("predicted").agg(low=SCORE.min(), high=SCORE.max()), PROGRESS_TEXT)
    codes = np.tile(ends["predicted"].to_numpy(np.int16), 2)
    scores = np.concatenate([ends["low"], ends["high"]])
    is_ordered = scores[codes != 0].max(initial=-np.inf) <= scores[codes == 0].min(initial=np.inf)
    if may_be_confidence and is_ordered and is_confidence(scores, codes == 0):
        for code in ends["predicted"].tolist():
            side = frame.filter(nw.col("predicted") == code).select("score")
            distinct = fetch(side.unique().head(CHANCE_ODDS), PROGRESS_TEXT)["score"]
            codes, scores = np.append(codes, np.full(len(distinct), code)), np.append(scores, distinct)
    decided = at_given_labels(replace(rows, predicted=codes, score=scores), may_be_confidence)
    assert decided.score is not None
    if decided.from_confidence:
        frame = frame.with_columns(score=nw.when(nw.col("predicted") == 0).then(SCORE).otherwise(1 - SCORE))
    return frame, replace(decided, score=rows.score), (float(decided.score.min()), float(decided.score.max()))
