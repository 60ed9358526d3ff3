"""The confusion matrix that an evaluation returns."""

from dataclasses import dataclass

import pandas as pd

from cutline.formatting import aligned, count_text


@dataclass(frozen=True, eq=False, repr=False)
class ConfusionMatrix:
    """Counts with actual classes as rows and predicted ones as columns. A binary task's positive class is first.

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
        """True negatives: negative rows that are not flagged. Only in a binary task.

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


def is_binary(matrix: ConfusionMatrix) -> bool:
    return matrix._binary  # noqa: SLF001
