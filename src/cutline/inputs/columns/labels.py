"""Labels encoded as integers, and the classes that the codes stand for."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import InputError, Message, input_error, listed, nearest
from cutline.inputs.columns.arrays import Column, Ints, as_column, to_python
from cutline.inputs.columns.limits import FIRST_ROWS, MAX_CLASSES, check_distinct

SAMPLE = 10_000
MISSING_GROUP = "(missing)"  # The group of the rows that have no value in a group column.


class NoAnswer(Enum):
    """What is predicted for a row that gets no answer. It equals no label, not even the text "no answer".

    >>> import cutline as cl
    >>> cl.evaluate([0, 1, 1], [0.1, 0.5, 0.9], threshold=(0.3, 0.7)).rows(predicted=cl.NO_ANSWER)
       actual  predicted  score
    1       1  no answer    0.5
    """

    NO_ANSWER = "no answer"

    def __repr__(self) -> str:
        return "NO_ANSWER"

    def __str__(self) -> str:
        return self.value


NO_ANSWER = NoAnswer.NO_ANSWER


class Combination(tuple[Any, ...]):
    """One value from each of several group columns. As text it reads "north, phone"."""

    __slots__ = ()

    def __str__(self) -> str:
        return ", ".join(map(str, self))


@dataclass(frozen=True, eq=False)
class EncodedColumn:
    """A column as positions in a list of its distinct values. A missing value is -1."""

    codes: Ints
    values: list[Any]
    names: tuple[Hashable, ...] = ()  # For groups, the name of each column. With several, a value is a `Combination`.

    @classmethod
    def of(cls, column: Column, argument: str) -> "EncodedColumn":
        if len(column) > 2 * FIRST_ROWS:
            check_distinct(len(distinct_values(column.iloc[:FIRST_ROWS], argument)[1]), argument)
        codes, values = distinct_values(column, argument)
        check_distinct(len(values), argument)
        return cls(codes.astype(np.int16, copy=False), [to_python(value) for value in values])

    def take(self, positions: Ints) -> "EncodedColumn":
        codes, used = pd.factorize(self.codes[positions])
        return EncodedColumn(codes.astype(self.codes.dtype), [self.values[code] for code in used], self.names)

    def relabeled(self, labels: Sequence[Any]) -> "EncodedColumn":
        """Replace each value with its label. Values with equal labels, such as TRUE and true, are merged."""
        places = {label: code for code, label in enumerate(dict.fromkeys(labels))}
        return EncodedColumn(recoded(self.codes, [places[label] for label in labels]), list(places))

    def positions(self) -> dict[Any, Ints]:
        """The rows of each value, in sorted order of the values."""
        order = self.codes.argsort(kind="stable")  # A radix sort: one pass for any number of values.
        ends = np.bincount(self.codes).cumsum()
        rows = dict(zip(self.values, np.split(order, ends[:-1]), strict=True))
        return {value: rows[value] for value in self.sorted_values()}

    def sorted_values(self) -> list[Any]:
        """The values in order, with "(missing)" last. Combinations are sorted by each column in turn."""
        if len(self.names) < 2:
            return _missing_last(self.values)
        columns = (_missing_last(list(dict.fromkeys(column))) for column in zip(*self.values, strict=True))
        ranks = [{value: rank for rank, value in enumerate(column)} for column in columns]
        return sorted(self.values, key=lambda values: [rank[one] for rank, one in zip(ranks, values, strict=True)])


@dataclass(frozen=True)
class Classes:
    """The classes in order: their `ids` in the data, and the `names` that results show."""

    ids: tuple[Any, ...]
    names: tuple[Any, ...]

    @classmethod
    def listed(cls, labels: Any) -> "Classes":
        """Read the `labels` argument: a list, or `{id: name}`."""
        if not isinstance(labels, Mapping):
            labels = [label for label in as_column(labels, "labels") if label is not NO_ANSWER]
        if len(labels) > MAX_CLASSES:
            raise input_error(
                "labels",
                f"has {len(labels):,} entries, and the limit is {MAX_CLASSES:,}.",
                Message("Name each class once; the rows' own labels go in {actual}."),
            )
        if isinstance(labels, Mapping):
            ids, names = tuple(map(to_python, labels)), tuple(map(to_python, labels.values()))
        else:
            ids = names = tuple(map(to_python, labels))
        if (repeated := pd.Series(names, dtype=object).duplicated()).any():
            name = names[int(repeated.argmax())]
            raise input_error("labels", f"{name!r} is there twice.", "Name each class once.", value=name)
        return cls(ids, names)

    @classmethod
    def found(cls, values: Iterable[Any]) -> "Classes":
        """The distinct `values`, sorted as scikit-learn sorts them."""
        distinct = list(dict.fromkeys(values))
        if len(distinct) > MAX_CLASSES:
            raise input_error(
                "predicted",
                f"with actual it has {len(distinct):,} classes, and the limit is {MAX_CLASSES:,}.",
                "Check that both spell their labels alike, and that neither is an ID.",
            )
        refuse_same_spelling(distinct, None)
        ordered = tuple(_in_order(distinct))
        return cls(ordered, ordered)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def _codes(self) -> dict[Any, int]:
        # Headers, flags and JSON keys are always text, so a class is found by its text too. Later keys win.
        whole = (str(int(one)) if isinstance(one, float) and one.is_integer() else one for one in self.ids)
        spellings = [whole, map(str, self.names), map(str, self.ids), self.names, self.ids]
        return {key: code for keys in spellings for code, key in enumerate(keys)}

    @cached_property
    def _codes_by_name(self) -> dict[Any, int]:
        return {name: code for code, name in enumerate(self.names)}

    def get(self, label: Any) -> int | None:
        return self._codes.get(label, self._codes.get(str(label)))

    def code(self, label: Any, argument: str) -> int:
        """The position of a class, by its name or its id."""
        code = self._codes_by_name.get(label, self.get(label)) if isinstance(label, Hashable) else None
        if code is None:
            known = f"The classes are {listed(self.names)}.{nearest(label, self.names)}"
            raise input_error(argument, f"{label!r} is not a class.", known, value=label)
        return code

    def answer_code(self, label: Any, argument: str) -> int:
        """Like `code`, but NO_ANSWER is allowed, and comes after the last class."""
        return len(self) if label is NO_ANSWER else self.code(label, argument)

    def take(self, codes: Sequence[int]) -> "Classes":
        return Classes(tuple(self.ids[c] for c in codes), tuple(self.names[c] for c in codes))

    def against_rest(self, code: int) -> "Classes":
        """One class, and another that stands for all the rest."""
        return self.take([code]).plus(f"not {self.names[code]}")

    def plus(self, label: Any) -> "Classes":
        return Classes((*self.ids, label), (*self.names, label))

    @property
    def conventional_pair(self) -> tuple[Any, Any] | None:
        """(positive, negative) where convention says which is which: booleans, 0 and 1, or -1 and 1."""
        pair = next((pair for pair in [(1, 0), (1, -1)] if set(self.ids) <= set(pair)), None)
        return (True, False) if pair and all(isinstance(one, bool) for one in self.ids) else pair

    def positive_first(self, positive: Any) -> "Classes":
        """Return exactly two classes with the positive one first, even if the data holds only one."""
        classes = self
        if pair := self.conventional_pair:
            positive = pair[0] if positive is None else positive
            if len(self) == 1:
                classes = self.plus(pair[1] if self.ids[0] == pair[0] else pair[0])
        elif positive is None:
            fix = Message(
                "Say which of {} a high score stands for, such as {positive}. A guess could invert every curve.",
                listed(self.names),
                positive=self.names[0],
            )
            raise input_error("positive", "the positive class is not known.", fix)
        elif len(self) == 1:
            classes = self.plus(positive if self.get(positive) is None else f"not {self.names[0]}")
        first = classes.code(positive, "positive")
        return classes.take([first, 1 - first])


def distinct_values(column: Column, argument: str) -> tuple[Ints, Any]:
    """Each row's position among the distinct values, or -1 where it is missing; and those values."""
    try:
        return _factorize_small_integers(column) or pd.factorize(column)
    except TypeError:
        raise input_error(argument, "its rows hold lists or the like.", "Pass one label a row.") from None


def refuse_same_spelling(distinct: Sequence[Any], argument: str | None) -> None:
    """Refuse two values that print alike, such as 1 and "1". They would be one key in JSON, and look like one."""
    texts = {value for value in distinct if isinstance(value, str)}
    for value in distinct:
        if not isinstance(value, str) and str(value) in texts:
            both, fix = f"hold both {value!r} and the text {str(value)!r}.", "Convert them to one type."
            if argument is None:
                raise InputError(f"The labels {both} {fix}")
            raise input_error(argument, f"its rows {both}", fix, value=value)


def recoded(codes: Ints, new: Any) -> Ints:
    """`new[codes]`, without a pass over the rows where that changes nothing."""
    return codes if np.array_equal(new, np.arange(len(new))) else np.asarray(new, np.int16)[codes]


def _factorize_small_integers(column: Column) -> tuple[Ints, Any] | None:
    """A faster `factorize` for integers in a small range, which need no hashing. None for any other column."""
    if not (isinstance(column.dtype, np.dtype) and column.dtype.kind in "biu" and len(column) > SAMPLE):
        return None
    array = column.to_numpy()
    low, high = int(array.min()), int(array.max())
    if not -MAX_CLASSES <= low <= high <= MAX_CLASSES:
        return None
    places = array.astype(np.int16)
    places -= low
    found = np.bincount(places[:: len(places) // SAMPLE], minlength=high - low + 1) > 0
    found[[0, -1]] = True
    if not found.all():  # A value that the sample lacks is rare, or absent.
        found[places] = True
        places = recoded(places, found.cumsum() - 1)
    return places, (np.flatnonzero(found) + low).astype(array.dtype)


def _in_order(values: list[Any]) -> list[Any]:
    """Sorted, with the members of an `Enum` by their values. Values that cannot be compared are sorted as text."""
    try:
        return sorted(values, key=lambda value: value.value if isinstance(value, Enum) else value)
    except TypeError:
        return sorted(values, key=str)


def _missing_last(values: list[Any]) -> list[Any]:
    known = [value for value in values if value != MISSING_GROUP]
    return _in_order(known) if len(known) == len(values) else [*_in_order(known), MISSING_GROUP]


def refuse_fractions(values: Iterable[Any], argument: str) -> None:
    """A fraction among the labels is most likely a score, or the estimate of a regression."""
    for value in values:
        if isinstance(value, float) and not value.is_integer():
            fix = Message(
                "Scores go in {score}, after the actual labels. "
                "If it is a label, convert the column to text; if an estimate, pass {task}.",
                task="regression",
            )
            raise input_error(argument, f"{value!r} is a fraction, not a label.", fix, value=value)
