"""Read score columns, match them to their classes, and convert logits to probabilities."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.errors import Message, counted, input_error, listed, python_or_cli
from cutline.inputs.adapters.column_names import are_column_names, without_affixes
from cutline.inputs.adapters.packed_scores import is_packed, unpack, values_of
from cutline.inputs.columns.arrays import Column, Floats, as_array, as_column, from_native, from_tensor, to_python
from cutline.inputs.columns.labels import Classes
from cutline.inputs.columns.limits import check_width
from cutline.inputs.columns.spelling import matching_names
from cutline.inputs.columns.table import Table

AS_PREDICTED = Message("If these are predicted labels, pass them as {predicted}.")


class Header(NamedTuple):
    """How many columns an argument has, and their names if they have any."""

    width: int
    names: list[Any] | None = None


@dataclass(frozen=True, eq=False)
class ClassColumns:
    """One argument's columns, with the class that each is named after, if they have names."""

    columns: list[Column]
    names: list[Any] | None = None
    warnings: tuple[str, ...] = ()
    array: Any = None  # The NumPy matrix that the columns are views of, if they came as one.

    @property
    def header(self) -> Header:
        return Header(len(self.columns), self.names)

    @classmethod
    def of(cls, given: Any, table: Table, argument: str) -> "ClassColumns":
        if is_packed(values := values_of(given, table, argument)) and not are_column_names(given, table):
            return cls(*unpack(values, table, argument))
        if isinstance(given, str | int):
            return cls([table.column(given, argument)])
        if len(getattr(given, "shape", ())) == 2:
            check_width(given.shape[1], argument)
        if are_column_names(given, table):
            given = {table.find(name, argument): name for name in map(to_python, given)}
        elif isinstance(given, pd.DataFrame):
            names = None if isinstance(given.columns, pd.RangeIndex) else list(given.columns)
            return cls([column for _, column in given.items()], names)
        elif isinstance(frame := from_native(given, eager_only=True), nw.DataFrame):
            given = frame.to_dict()
        if isinstance(given, Mapping):
            check_width(len(given), argument)
            return cls([table.column(column, argument) for column in given.values()], list(given))
        array = as_array(given, argument)
        if array.ndim > 2 and array.shape[1:-1] == (1,):
            array = array[:, 0]
        elif array.ndim > 2:
            raise input_error(
                argument,
                f"has shape {array.shape}, where each row needs one value for each class.",
                Message("If the rows are sequences or masks, pass {flatten} to evaluate each element.", flatten=True),
            )
        check_width(array.shape[1] if array.ndim == 2 else 1, argument)
        if array.ndim != 2:
            return cls([as_column(array, argument)])
        return cls([as_column(column, argument) for column in array.T], array=array)


def class_names(header: Header, classes: Classes, table: Table) -> list[Any]:
    """The columns' names as labels. A header is often in another letter case than the values, or has a prefix."""
    names = matching_names(table.labels(header.names or []), [*classes.ids, *classes.names])
    if not names or len({classes.get(name) for name in names} - {None}) == len(classes):
        return names
    return without_affixes(header.names or [], classes) or names


def classes_of_columns(header: Header, seen: Classes, table: Table) -> Classes:
    """Find the classes when `labels` is not given. A column may belong to a class that no row has."""
    width = header.width
    if header.names is None:
        numbered = all(type(one) is int and 0 <= one < width for one in seen.ids)
        return Classes.found(range(width)) if numbered else seen
    names = class_names(header, seen, table)
    absent = [name for name in names if seen.get(name) is None]
    if len(names) - len(absent) < len(seen):
        return seen  # Some class has no column, which `columns_by_class` reports.
    if all(type(one) in (int, float) for one in seen.ids):
        absent = [int(name) if str(name).isdecimal() else name for name in absent]
    return Classes.found([*seen.ids, *absent])


def columns_by_class(header: Header, classes: Classes, table: Table, argument: str = "score") -> list[int]:
    """For each class, the position of its column."""
    if header.names is None:
        if header.width != len(classes):
            raise input_error(
                argument,
                f"has {counted(header.width, 'column')} for {counted(len(classes), 'class')} "
                f"({listed(classes.names)}).",
                Message("Pass {labels} with the class of each column, in order."),
            )
        return list(range(len(classes)))
    codes = [classes.get(name) for name in class_names(header, classes, table)]
    for code, name in enumerate(classes.names):
        if codes.count(code) != 1:
            fix = Message("Pass {} to match them.", columns_by_name(argument))
            if isinstance(name, str) and all(str(one).startswith("LABEL_") for one in header.names):
                fix = Message("Pass {labels} with the name of each class under its number.")
            elif argument == "score" and all(code is None for code in codes):
                compare = python_or_cli("evaluate each and pass them to compare().", "run the command once for each.")
                fix = fix + " If the columns are different models' scores, " + compare
            raise input_error(
                argument,
                f"class {name!r} needs one column named after it, but the columns are {listed(header.names)}.",
                fix,
            )
    if None in codes:
        extra = header.names[codes.index(None)]
        raise input_error(
            argument,
            f"column {extra!r} is not one of " + python_or_cli("labels.", "the --label values."),
            "Add it there, or leave it out.",
            value=extra,
        )
    return [codes.index(code) for code in range(len(classes))]


def columns_by_name(argument: str) -> Message:
    """How to pass a column for each class, as a message shows it."""
    return python_or_cli(f"{argument}={{class: column}}", f"--{argument} CLASS=COLUMN")


def per_label(score: Any) -> Any:
    """A multi-output `predict_proba` gives an array for each label. Its second column is the label's score."""
    if not (isinstance(score, list | tuple) and score and getattr(score[0], "ndim", 0) == 2):
        return score
    if len(score[0]) == 1 and score[0].shape[1] != 2:  # A model was called on one row at a time.
        return score
    for position, array in enumerate(score):
        if (shape := np.shape(array)) != (len(score[0]), 2):
            raise input_error(
                "score",
                f"array {position} has shape {shape}, where each label needs a column for no and one for yes.",
                "Pass the model to from_estimator(), which knows each column's class.",
            )
    return np.column_stack([from_tensor(array)[:, 1] for array in score])


def score_dtype(columns: list[Floats]) -> type:
    """A binary task's scores are compared with thresholds as they are, so only those of many classes stay narrow."""
    is_narrow = len(columns) > 2 and all(column.dtype in (np.float16, np.float32) for column in columns)
    return np.float32 if is_narrow else np.float64


def to_probabilities(logits: Floats) -> Floats:
    """The sigmoid of one column, or the softmax across several, which overwrites them to save memory."""
    if logits.shape[1] == 1:
        small = np.exp(-np.abs(logits))  # This form never overflows.
        return np.asarray(np.where(logits >= 0, 1, small) / (1 + small))
    powers: Floats = np.subtract(logits, logits.max(axis=1, keepdims=True), out=logits)
    np.exp(powers, out=powers)
    # NumPy would sum a single row in another order, and give it other last digits than it has among many.
    powers /= reduce(np.add, powers.T)[:, None]
    return powers
