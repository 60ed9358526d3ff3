"""The validated rows of a classifier, where each row has one class."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.inputs.columns.labels import Classes
from cutline.inputs.hierarchy import Tree
from cutline.inputs.probabilities import are_probabilities
from cutline.inputs.rows import Rows

MAX_MARGIN = 1e308  # A masked logit is the lowest float, and a threshold must still fit beyond every score.


def margins_of(positives: Floats, negatives: Floats) -> Floats:
    """The score of a binary task that has a column of margins or logits for each class."""
    with np.errstate(over="ignore"):
        return (positives - negatives).clip(-MAX_MARGIN, MAX_MARGIN)


@dataclass(frozen=True, eq=False)
class Predictions(Rows):
    """Classified rows. Classes are codes into `classes`; when `binary`, code 0 is the positive class."""

    PER_ROW = (*Rows.PER_ROW, "class_scores")

    actual: Ints
    predicted: Ints | None = None  # None when a threshold on the score makes the predictions.
    score: Floats | None = None  # That of the positive class if binary, or else that of the predicted class.
    # One column for each class. More than two may be in float32, so convert what is taken from them before any sums
    # or comparisons with a threshold.
    class_scores: Floats | None = None
    prevalence: float | None = None  # The share of positives that the weights were scaled to.
    tree: Tree | None = None
    has_no_answer: bool = False  # Whether `predicted` may hold the code of no answer, which is the number of classes.
    margins: bool = False  # Whether `score` is the difference of two columns of margins or logits.
    percentages: bool = False  # Whether there are two class scores, which add up to 100 in each row.
    from_confidence: bool = False  # Whether `score` was worked out from the confidence in the predicted class.
    positive_column: int = 0  # Which of two score columns without names is that of the positive class.
    default_threshold: float | None = None  # Set if the input of a binary task implies a threshold.

    def differs(self, other: "Predictions") -> Mask:
        return np.asarray(self.actual != self.codes_of(other)[other.actual])

    def if_answered(self, weight: Floats | Ints | None) -> Floats | Ints | None:
        """These weights, with 0 for each row whose given label is no answer. None stands for weights of 1."""
        if self.predicted is None or not self.has_no_answer:
            return weight
        return np.where(self.predicted < len(self.classes), 1 if weight is None else weight, 0)

    def rescaled(self, factors: Floats, prevalence: float) -> "Predictions":
        """Multiply each class's weights by its factor."""
        by_row = factors[self.actual]
        squares = None if self.squares is None else self.squares * by_row**2
        return replace(self, weight=self.weighted(by_row), squares=squares, prevalence=prevalence)

    def as_binary(self, positive: Any) -> "Predictions":
        """Turn predictions of two classes into a binary task, with the positive class first."""
        classes = self.classes.positive_first(positive)
        flip = classes.ids[0] != self.classes.ids[0]
        rows = replace(self, classes=classes, binary=True, actual=self.actual ^ flip, class_scores=None)
        given = self.classes if len(self.classes) == 2 else Classes.found(classes.ids)
        rows = replace(rows, positive_column=given.ids.index(classes.ids[0]))
        if self.predicted is not None:
            predicted = self.predicted ^ flip
            if self.has_no_answer:
                predicted[self.predicted == len(self.classes)] = 2
            rows = replace(rows, predicted=predicted)
        if self.class_scores is None:
            return rows
        positives, negatives = self.class_scores[:, int(flip)], self.class_scores[:, int(not flip)]
        if self.percentages or are_probabilities(self.class_scores.min(), self.class_scores.max()):
            return replace(rows, score=positives.copy())
        return replace(rows, score=margins_of(positives, negatives), margins=True, default_threshold=0.0)

    def answered_against_rest(self, code: int, answers: Ints) -> "Predictions":
        """One class against the rest, where these answers are the predictions."""
        return replace(self, predicted=answers, class_scores=None).one_vs_rest(code)

    def scored_against_rest(self, code: int, score: Floats) -> "Predictions":
        """One class against the rest, where a threshold on this score makes the predictions."""
        return replace(self.answered_against_rest(code, self.actual), predicted=None, score=score)

    def one_vs_rest(self, code: int) -> "Predictions":
        """One class against the rest: on its own column of scores, or else on the predicted labels."""
        classes = self.classes.against_rest(code)
        rest = replace(self, classes=classes, binary=True, actual=(self.actual != code).view(np.int8), tree=None)
        rest = replace(rest, from_logits=False, has_no_answer=False)
        if self.class_scores is None:
            return replace(rest, predicted=np.asarray(self.predicted != code).view(np.int8), score=None)
        return replace(rest, predicted=None, score=self.class_scores[:, code].astype(np.float64), class_scores=None)
