"""Decide which columns the search leaves out: IDs, and those that give away the label or the score."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from cutline.breakdown.slices.features import MAX_CODES
from cutline.inputs.columns.arrays import Column, Floats, Ints
from cutline.inputs.label_sets import LabelSets
from cutline.inputs.predictions import Predictions
from cutline.inputs.regression import RegressionData
from cutline.tasks.task import Task

SAMPLE_ROWS = 5_000  # Relations as strong as these show in a sample.
MAX_CLASSES = 100  # Only the first classes' or labels' scores are compared with the columns.
ID_WORDS = {"id", "uuid", "guid", "key", "index", "idx", "unnamed"}
OUTPUT_WORDS = {
    *("score", "scores", "pred", "preds", "predicted", "prediction", "prob", "probs", "proba", "probability"),
    *("logit", "logits", "confidence", "forecast", "yhat", "label", "target", "truth"),
}
ERROR_WORDS = {"correct", "incorrect", "right", "wrong", "error", "err", "mistake", "miss", "hit", "match", "ok"}


def holds_collections(column: Column) -> bool:
    return column.dtype == object and not all(
        isinstance(cell, Hashable) and not isinstance(cell, tuple) for cell in column.to_numpy()
    )


@dataclass(frozen=True, eq=False)
class ColumnScreen:
    """Compares each column with a task's labels, predictions and errors, in a sample of the rows."""

    task: Task

    def reason_to_skip(self, name: Hashable, column: Column) -> str | None:
        words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower()))
        values = column.iloc[self._sample]
        codes, distinct = pd.factorize(values)
        if len(distinct) < 2:
            return None
        if _is_id(column, distinct, int((codes >= 0).sum()), words):
            return "it looks like an ID"
        numbers = values.to_numpy(np.float64, na_value=np.nan) if column.dtype.kind in "iufb" else None
        if numbers is not None and self._is_weight(numbers):
            return "it holds the weights"
        if (numbers is not None and self._follows_output(numbers, words)) or self._tells_class(codes, distinct, words):
            return "it gives away the label or the score"
        marks_errors = column.dtype.kind == "b" or words & ERROR_WORDS
        if marks_errors and len(distinct) < 10 and _explained(codes, self._is_right) > 0.99:
            return "it marks the mistakes"
        return None

    @cached_property
    def _sample(self) -> Ints:
        """Random rows, and some of the rarer class of a binary task, which they might miss."""
        rows = self.task.rows
        size = len(rows.actual)
        if size <= SAMPLE_ROWS:
            return np.arange(size)
        sample = np.random.default_rng(0).choice(size, SAMPLE_ROWS, replace=False)
        if isinstance(rows, Predictions) and rows.binary:
            return np.union1d(sample, np.flatnonzero(rows.actual == np.bincount(rows.actual).argmin())[:50])
        return np.sort(sample)

    @cached_property
    def _is_right(self) -> Ints:
        return self.task.is_right(self.task.threshold)[self._sample].astype(np.intp)

    @cached_property
    def _classes(self) -> list[Ints]:
        """The actual and the predicted classes. With several labels a row, there are two for each label."""
        task, rows, sample = self.task, self.task.rows, self._sample
        if isinstance(rows, LabelSets):
            actual, labels = rows.actual[sample], range(min(len(rows.classes), MAX_CLASSES))
            sides = [actual] if rows.predicted is None else [actual, rows.predicted[sample]]
            found = [side.column(label) for side in sides for label in labels]
            found += [] if rows.score is None else [rows.score[sample, label] >= 0.5 for label in labels]
            return [one.astype(np.intp) for one in found]
        return [] if isinstance(rows, RegressionData) else [rows.actual[sample], task.answers(task.threshold)[sample]]

    @cached_property
    def _outputs(self) -> tuple[Floats, Floats]:
        """The scores, or a regression's actual and predicted values, as they are and as ranks."""
        rows, sample = self.task.rows, self._sample
        if isinstance(rows, RegressionData):
            found = [rows.actual[sample], rows.predicted[sample]]
        else:
            every = (rows.score, rows.class_scores if isinstance(rows, Predictions) else None)
            found = [one for scores in every if scores is not None for one in np.atleast_2d(scores[sample].T)]
        found = found[:MAX_CLASSES]
        return _standardised(found), _standardised([_ranks(one) for one in found])

    @cached_property
    def _errors(self) -> Floats:
        """The ranks of the signed and the absolute errors, and of the score of the actual class."""
        rows, sample = self.task.rows, self._sample
        found = []
        if isinstance(rows, RegressionData):
            found = [rows.predicted[sample] - rows.actual[sample]]
        elif isinstance(rows, Predictions) and rows.class_scores is not None:
            found = [rows.class_scores[sample, rows.actual[sample]]]
        elif isinstance(rows, Predictions) and rows.binary and rows.score is not None:
            found = [rows.score[sample] - (rows.actual[sample] == 0)]
        return _standardised([_ranks(one) for error in found for one in (error, np.abs(error))])

    def _is_weight(self, numbers: Floats) -> bool:
        weight = self.task.rows.weight
        return weight is not None and np.array_equal(numbers, weight[self._sample])

    def _follows_output(self, numbers: Floats, words: set[str]) -> bool:
        """A column that looks like a model's output needs less of a correlation than any other."""
        known = np.isfinite(numbers)
        if not known.any():
            return False
        numbers = np.where(known, numbers, np.median(numbers[known]))
        ordinal = _ranks(numbers)
        values, ranks = _standardised([numbers, ordinal])
        correlation = max(_correlation(self._outputs[0], values), _correlation(self._outputs[1], ranks))
        if _correlation(self._errors, ranks) >= 0.98:
            return True
        is_named, has_fractions = bool(words & OUTPUT_WORDS), bool((numbers % 1).any())
        if isinstance(self.task.rows, RegressionData):
            actual = self.task.rows.actual[self._sample]
            is_estimate = np.abs(numbers - actual).mean() < 0.8 * np.abs(actual - actual.mean()).mean()
            return correlation >= (0.5 if is_named or is_estimate else 0.98)
        is_probability = has_fractions and numbers.min() >= 0 and numbers.max() <= 1
        auc = _highest_auc(ordinal, self._classes[0]) if self.task.kind == "binary" else 0.5
        if is_probability or (is_named and has_fractions):
            is_of_one_class = any(_highest_auc(ordinal, classes) >= 0.9 for classes in self._classes)
            return correlation >= 0.5 or auc >= (0.65 if is_named else 0.75) or is_of_one_class
        return correlation >= (0.7 if is_named else 0.9) or (auc >= 0.97 and len(np.unique(numbers)) > 2)

    def _tells_class(self, codes: Ints, distinct: Any, words: set[str]) -> bool:
        """Whether the column nearly fixes the actual or the predicted class, or holds other predictions of it."""
        if not self._classes or len(distinct) > len(codes) / 3:
            return False
        classes, limit = self.task.rows.classes, 0.8
        if words & OUTPUT_WORDS:
            limit = 0.15
        elif self.task.kind == "multilabel" and len(distinct) == 2:
            limit = 0.25
        elif len(distinct) <= len(classes) and set(distinct) <= {*classes.ids, *classes.names}:
            # Many ordinary columns hold 0 and 1, or yes and no.
            limit = 0.4 if set(map(str, distinct)) <= {"0", "1", "0.0", "1.0", "True", "False", "yes", "no"} else 0.15
        return any(_explained(codes, target) >= limit for target in self._classes)


def _is_id(column: Column, distinct: Any, known: int, words: set[str]) -> bool:
    """`distinct` holds the values of a sample, in which `known` rows have one."""
    if words & ID_WORDS and len(distinct) > min(MAX_CODES, known / 2) and column.dtype.kind != "M":
        return True
    if len(distinct) < 0.95 * known:
        return False
    if column.dtype.kind in "iu":
        return bool(column.is_monotonic_increasing or int(column.max()) - int(column.min()) < len(column))
    if column.dtype.kind != "O" or infer_dtype(distinct) != "string":
        return False
    texts = pd.Series(distinct[:1_000], dtype=object)
    return bool(texts.str.fullmatch(r"[!-~]*").all() and texts.str.len().nunique() < 10)


def _ranks(values: Floats) -> Floats:
    return np.asarray(pd.Series(values).rank(), np.float64)


def _highest_auc(ranks: Floats, classes: Ints) -> float:
    """How well some values separate any one class from the rest, in either direction. A tiny class is passed over."""
    counts, sums, size = np.bincount(classes), np.bincount(classes, ranks), len(ranks)
    large = (counts >= 20) & (size - counts >= 20)
    counts, sums = counts[large], sums[large]
    aucs = (sums - counts * (counts + 1) / 2) / (counts * (size - counts))
    return 0.5 + float(np.abs(aucs - 0.5).max(initial=0))


def _standardised(columns: list[Floats]) -> Floats:
    """Centre and scale each column, so that the dot product of two is their correlation."""
    if not columns:
        return np.empty((0, 0))
    # The squares of huge values would overflow.
    scaled = np.array([one / (np.abs(one).max() or 1) for one in np.array(columns, np.float64)])
    centred = scaled - scaled.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    return np.asarray(centred / np.where(lengths > 0, lengths, 1))


def _correlation(columns: Floats, values: Floats) -> float:
    return float(np.abs(columns @ values).max()) if len(columns) else 0.0


def _explained(codes: Ints, target: Ints) -> float:
    """The share of the target's variation that the codes explain: Goodman and Kruskal's tau, less its chance value."""
    size, width = len(codes), int(target.max()) + 1
    cells, counts = np.unique((codes + 1) * width + target, return_counts=True)
    totals = np.bincount(codes + 1)
    before = 1 - ((np.bincount(target) / size) ** 2).sum()
    after = 1 - (counts**2 / totals[cells // width]).sum() / size
    freedom = size - np.count_nonzero(totals)
    return float(1 - after / before * (size - 1) / freedom) if before > 0 and freedom else 0.0
