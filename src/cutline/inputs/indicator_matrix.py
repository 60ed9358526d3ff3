"""A sparse 0/1 matrix of which rows have which labels. Its size does not grow with rows × labels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cutline.inputs.columns.arrays import Ints, Mask


def quotient_and_remainder(values: Ints, divisor: int) -> tuple[Ints, Ints]:
    """The same as `np.divmod`, which is several times as slow."""
    quotient = values // divisor
    return quotient, values - quotient * divisor


@dataclass(frozen=True, eq=False)
class IndicatorMatrix:
    shape: tuple[int, int]
    row: Ints  # Ascending and, within a row, by ascending label.
    label: Ints  # In 16 bits, to save memory. `MAX_CLASSES` keeps the codes within that.

    @classmethod
    def of(cls, shape: tuple[int, int], row: Ints, label: Ints) -> "IndicatorMatrix":
        """Build it from (row, label) pairs in any order, which may repeat."""
        keys = row.astype(np.int64) * shape[1] + label
        if (keys[1:] > keys[:-1]).all():
            return cls(shape, row.astype(np.int64, copy=False), label.astype(np.int16))
        keys.sort()
        row, label = quotient_and_remainder(keys[np.diff(keys, prepend=-1) > 0], shape[1])
        return cls(shape, row, label.astype(np.int16))

    @classmethod
    def where(cls, dense: Mask) -> "IndicatorMatrix":
        label, row = quotient_and_remainder(np.flatnonzero(dense.T), len(dense))  # Scores are stored label by label.
        return cls.of((len(dense), dense.shape[1]), row, label)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: Ints) -> "IndicatorMatrix":
        sizes = self.sizes[rows]
        row = np.repeat(np.arange(len(rows)), sizes)
        entries = np.arange(len(row)) + (self._ends[rows] - sizes.cumsum())[row]
        return IndicatorMatrix((len(rows), self.shape[1]), row, self.label[entries])

    def between(self, rows: slice) -> "IndicatorMatrix":
        """The matrix of some consecutive rows."""
        start, stop, _ = rows.indices(len(self))
        entries = slice(*self.row.searchsorted([start, stop]))
        return IndicatorMatrix((stop - start, self.shape[1]), self.row[entries] - start, self.label[entries])

    @cached_property
    def sizes(self) -> Ints:
        """How many labels each row has."""
        return np.bincount(self.row, minlength=len(self))

    def rows_of(self, label: int) -> Ints:
        return self._by_label[label]

    def column(self, label: int) -> Mask:
        marked = np.zeros(len(self), bool)
        marked[self.rows_of(label)] = True
        return marked

    def counts(self, weight: Any) -> Any:
        """Each label's number of rows, or their total weight."""
        return self._counts.copy() if weight is None else np.bincount(self.label, weight[self.row], self.shape[1])

    def shared_with(self, other: "IndicatorMatrix") -> tuple[Mask, Mask]:
        """Which of this matrix's entries the other has too, and which of the other's this one has."""
        own, others = (matrix.row * self.shape[1] + matrix.label for matrix in (self, other))
        places = others.searchsorted(own)
        in_other = np.append(others, -1)[places] == own
        in_self = np.zeros(len(others) + 1, bool)
        in_self[np.where(in_other, places, -1)] = True
        return in_other, in_self[:-1]

    def only(self, kept: Mask) -> "IndicatorMatrix":
        entries = np.flatnonzero(kept)
        return IndicatorMatrix(self.shape, self.row[entries], self.label[entries])

    def named(self, names: Any) -> list[tuple[Any, ...]]:
        """Each row's labels."""
        labels, ends = names[self.label].tolist(), self._ends.tolist()
        return [tuple(labels[start:end]) for start, end in zip([0, *ends], ends, strict=False)]

    def tolist(self) -> list[list[int]]:
        """Each row's label codes."""
        return [list(codes) for codes in self.named(np.arange(self.shape[1]))]

    @cached_property
    def _counts(self) -> Ints:
        return np.bincount(self.label, minlength=self.shape[1])

    @cached_property
    def _ends(self) -> Ints:
        return self.sizes.cumsum()

    @cached_property
    def _by_label(self) -> list[Ints]:
        order = self.label.argsort(kind="stable")
        return np.split(self.row[order], self._counts.cumsum()[:-1])
