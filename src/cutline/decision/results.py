"""What an evaluation hands back: a confusion matrix, and a chosen threshold."""

import unicodedata
from dataclasses import dataclass

import pandas as pd

from cutline.formatting import count_text, significant
from cutline.thresholds.kinds import (
    ThresholdValue,
)


@dataclass(frozen=True, eq=False, repr=False)
class ConfusionMatrix:
    """Counts with actual classes as rows and predicted ones as columns. Binary lists the positive class first.

    A multi-label task has a row for each label instead, with its `tp`, `fp`, `fn` and `tn`.

    >>> import cutline as cl
    >>> print(cl.examples.contracts().matrix())
    actual \\ predicted  high-risk  low-risk
    high-risk                   1         4
    low-risk                    1        94
    >>> cl.examples.contracts().matrix().counts.loc["high-risk"].to_dict()
    {'high-risk': 1, 'low-risk': 4}
    """

    counts: pd.DataFrame
    _binary: bool

    @property
    def tp(self) -> float:
        """True positives: positive rows that are flagged. Only in a binary task.

        >>> import cutline as cl
        >>> cl.examples.contracts().matrix().tp
        1
        """
        return self._cell(0, 0)

    @property
    def fn(self) -> float:
        """False negatives: positive rows that are missed. Only in a binary task.

        >>> import cutline as cl
        >>> cl.examples.contracts().matrix().fn
        4
        """
        return self._cell(0, 1)

    @property
    def fp(self) -> float:
        """False positives: negative rows that are flagged. Only in a binary task.

        >>> import cutline as cl
        >>> cl.examples.contracts().matrix().fp
        1
        """
        return self._cell(1, 0)

    @property
    def tn(self) -> float:
        """True negatives: negative rows that are left alone. Only in a binary task.

        >>> import cutline as cl
        >>> cl.examples.contracts().matrix().tn
        94
        """
        return self._cell(1, 1)

    def _cell(self, actual: int, predicted: int) -> float:
        if not self._binary:
            raise AttributeError("Only a binary matrix has tp, fp, fn and tn. See .per_class() of the evaluation.")
        count: float = self.counts.to_numpy()[actual, predicted].item()
        return count

    def __repr__(self) -> str:
        lines = [[f"{self.counts.index.name} \\ {self.counts.columns.name}", *map(str, self.counts.columns)]]
        for name, row in zip(self.counts.index, self.counts.to_numpy(), strict=True):
            lines.append([str(name), *map(count_text, row)])
        return aligned(lines)


@dataclass(frozen=True, eq=False, repr=False)
class OperatingPoint:
    """A chosen threshold, and how it did on the rows where it was chosen. Pass it wherever a threshold goes.

    Attributes:
        threshold: A number or, for several labels, `{label: number}`.
        metric: The name of the metric that it was chosen for.
        value: That metric's value there.
        matrix: The confusion matrix there; None in regression.
        metrics: Every metric there, by name.

    >>> import cutline as cl
    >>> point = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]).best("f1")
    >>> point
    OperatingPoint(threshold=0.6, f1=0.8)
    >>> point.threshold, point.metric, point.value, point.matrix.fp, float(point.metrics["recall"])
    (0.6, 'f1', 0.8, 1, 1.0)
    """

    threshold: ThresholdValue
    metric: str
    value: float
    matrix: ConfusionMatrix | None
    metrics: "pd.Series[float]"
    _origin: object = None  # Of the rows where it was chosen.
    _binned: bool = False  # Whether it is only the best of a lazy table's bins.

    def __repr__(self) -> str:
        among = ", the best of the bins" if self._binned else ""
        value = significant(self.value, 6).replace(",", "")
        return f"OperatingPoint(threshold={self.threshold!r}, {self.metric}={value}{among})"


class GoalNotMet(ValueError):
    """No threshold meets the goal. `nearest` is the one that comes closest.

    >>> import cutline as cl
    >>> try:
    ...     cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]).best(goal=cl.Goal({"recall": 1, "precision": 0.9}))
    ... except cl.GoalNotMet as miss:
    ...     print(miss, miss.nearest, sep="\\n")
    No threshold meets the goal. The nearest miss is at 0.6: precision is 0.6667, and must be at least 0.9.
    OperatingPoint(threshold=0.6, f1=0.8)
    """

    nearest: OperatingPoint

    def __init__(self, message: str, nearest: OperatingPoint) -> None:
        super().__init__(message, nearest)  # Both, so that it survives pickling.
        self.nearest = nearest

    def __str__(self) -> str:
        return str(self.args[0])


def aligned(lines: list[list[str]]) -> str:
    """Columns of text: the first to the left, the others to the right."""
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]

    def pad(text: str, column: int) -> str:
        gap = " " * (widths[column] - _width(text))
        return gap + text if column else text + gap

    return "\n".join("  ".join(pad(text, column) for column, text in enumerate(line)) for line in lines)


def _width(text: str) -> int:
    """Columns on a terminal, where 猫 takes two and a combining accent none."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)
