"""Validate the arguments of a multi-label task, given as 0/1 columns, sparse matrices or collections of labels."""

from collections.abc import Collection, Mapping, Sequence, Set, Sized
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import Message, input_error, listed, python_or_cli
from cutline.inputs.adapters.cells import from_text
from cutline.inputs.adapters.column_names import by_ending
from cutline.inputs.aligner import ColumnAligner
from cutline.inputs.arguments import Arguments
from cutline.inputs.columns.arrays import FIRST_CELLS, Floats, Ints, Mask, as_cells, as_matrix, first_cell, from_tensor
from cutline.inputs.columns.labels import Classes, EncodedColumn, refuse_fractions
from cutline.inputs.columns.limits import FIRST_ROWS, check_width
from cutline.inputs.columns.table import Table
from cutline.inputs.diagnostics.labels import ENOUGH_ROWS, look_alikes, no_common_label
from cutline.inputs.diagnostics.nesting import SEQUENCES, are_sequences
from cutline.inputs.diagnostics.scores import column_order, probabilities_as_logits, sample_of, saturation
from cutline.inputs.indicator_matrix import IndicatorMatrix, quotient_and_remainder
from cutline.inputs.predictions import Predictions
from cutline.inputs.rows import Rows, Source
from cutline.inputs.scores import (
    ClassColumns,
    Header,
    class_names,
    classes_of_columns,
    columns_by_class,
    columns_by_name,
    per_label,
    score_dtype,
    to_probabilities,
)

ONE_HOT = Message(
    "Every row has exactly one label. If these are one-hot classes, pass {}; if not, pass {task}.",
    python_or_cli("actual.argmax(axis=1)", "one column with each row's class"),
    task="multilabel",
)


@dataclass(frozen=True, eq=False)
class LabelSets(Rows):
    actual: IndicatorMatrix
    predicted: IndicatorMatrix | None  # None when thresholds on the scores make the predictions.
    # One column for each label. It may be in float32, so convert what is taken from it before any arithmetic.
    score: Floats | None

    def differs(self, other: "LabelSets") -> Mask:
        codes, matrix = self.codes_of(other), other.actual
        known = matrix.only(codes[matrix.label] >= 0)
        shared = self.actual.only(
            self.actual.shared_with(IndicatorMatrix.of(self.actual.shape, known.row, codes[known.label]))[0]
        )
        return np.asarray((shared.sizes != self.actual.sizes) | (shared.sizes != matrix.sizes))

    def one_vs_rest(self, code: int) -> Predictions:
        classes = self.classes.against_rest(code)
        actual = (~self.actual.column(code)).view(np.int8)
        predicted = None if self.predicted is None else (~self.predicted.column(code)).view(np.int8)
        shared = ("weight", "cluster", "cluster_column", "source", "parts", "secondary", "origin")
        common = {name: getattr(self, name) for name in shared}
        score = None if self.score is None else np.asarray(self.score[:, code], np.float64)
        return Predictions(classes, True, actual, predicted, score, **common)


@dataclass(frozen=True, eq=False)
class _Entries:
    """One argument's (row, label) pairs. A label is a position among its columns, or among its distinct `values`."""

    row: Ints
    position: Ints
    header: Header | None = None
    values: Sequence[Any] = ()
    first_rows: Sequence[Any] = ()  # The first collections, as they were given.


def holds_label_sets(given: Any, table: Table) -> bool:
    if isinstance(given, str | int):
        given = table.native(given, "actual") if table.has(given) else None
    if isinstance(given, Mapping):
        return all(isinstance(one, Collection) for one in given.values()) or bool(table.names)
    if len(getattr(given, "shape", ())) == 2:
        return bool(given.shape[1] > 1)
    if _names_columns(given, table):
        return len(given) > 1
    # A list of one-element lists is a single column.
    return _holds_collections(given) and not (
        type(given) is list and all(type(one) is list and len(one) == 1 for one in given)
    )


def check_label_sets(arguments: Arguments, table: Table) -> LabelSets:
    _check_score(arguments)
    aligner = ColumnAligner(arguments, table)
    entries = {name: _read(given, name, aligner) for name, given in arguments.given("actual", "predicted").items()}
    headers = {argument: one.header for argument, one in entries.items() if one.header}
    score_columns, scores = None, []
    if arguments.score is not None:
        score_columns = ClassColumns.of(per_label(arguments.score), table, "score")
        headers["score"] = score_columns.header
        scores = aligner.add_scores(arguments.score, score_columns)
    shared = aligner.finish()
    source = shared["source"]

    classes = _classes(entries, headers, table) if arguments.labels is None else Classes.listed(arguments.labels)
    if not classes:
        fix = Message("Give some row a label, or list them with {labels}.")
        raise input_error("actual", "there are 0 labels.", fix)
    has_order = arguments.labels is not None or "actual" in headers
    order = {}
    for argument, header in headers.items():
        by_position = has_order and not isinstance(getattr(arguments, argument), Mapping)
        order[argument] = _order(header, classes, table, argument, by_position)
    matrices = {name: _matrix(one, order.get(name), classes, source, name) for name, one in entries.items()}
    score = _score_matrix([scores[position] for position in order["score"]], source, arguments) if scores else None
    shared["source"] = replace(source, label_order=tuple(order.get("actual", ())))
    rows = LabelSets(classes, False, matrices["actual"], matrices.get("predicted"), score, **shared)
    rows = replace(rows, from_logits=bool(arguments.logits))

    if arguments.task is None and _look_like_sequences(entries):
        return replace(rows, warnings=(SEQUENCES,))
    warnings = [_position_warning(header, order[argument], classes, argument) for argument, header in headers.items()]
    warnings += _warnings(rows, entries, score_columns, arguments)
    if score_columns and arguments.logits:
        warnings.append(probabilities_as_logits(scores, score_columns.columns[0], table, multilabel=True))
    return replace(rows, warnings=tuple(filter(None, warnings)))


def _check_score(arguments: Arguments) -> None:
    if arguments.score is not None and arguments.predicted is not None:
        problem = "in a multi-label task with scores, the thresholds make the predictions."
        raise input_error("predicted", problem, Message("Pass {score} or {predicted}."))
    if hasattr(arguments.score, "tocoo"):
        fix = Message("Pass them all, or its labels as {predicted}.")
        raise input_error("score", "a sparse matrix leaves scores out.", fix)


def _matrix(
    entries: _Entries, order: list[int] | None, classes: Classes, source: Source, argument: str
) -> IndicatorMatrix:
    """One argument's labels, for the rows that count. `order` has each label's column, if it came as columns."""
    codes = _codes(entries, classes, source.index, argument) if order is None else np.argsort(order)
    matrix = IndicatorMatrix.of((len(source.index), len(classes)), entries.row, codes[entries.position])
    return matrix if source.kept is None else matrix[source.kept]


def _score_matrix(columns: list[Floats], source: Source, arguments: Arguments) -> Floats:
    matrix = as_matrix(columns, source.kept, np.float64 if arguments.logits else score_dtype(columns))
    if arguments.logits:
        for column in matrix.T:
            column[:] = to_probabilities(column[:, None])[:, 0]
    return matrix


def _look_like_sequences(entries: Mapping[str, _Entries]) -> bool:
    actual, predicted = entries["actual"], entries.get("predicted")
    return are_sequences(actual.first_rows, predicted is not None and np.array_equal(actual.row, predicted.row))


def _warnings(
    rows: LabelSets, entries: Mapping[str, _Entries], score_columns: ClassColumns | None, arguments: Arguments
) -> list[str | None]:
    warnings: list[str | None] = []
    actual_is_columns = entries["actual"].header is not None
    if arguments.labels is None and not actual_is_columns:
        actual = entries["actual"].values
        predicted = entries["predicted"].values if "predicted" in entries else ()
        warnings.append(look_alikes(actual, predicted) or no_common_label(actual, predicted, rows.classes))
    if score_columns and rows.score is not None:
        warnings += score_columns.warnings
        if arguments.logits:
            sample = sample_of(len(rows.score))
            scores = rows.score[sample]
            saturated = np.flatnonzero(((scores == 0) | (scores == 1)).any(axis=0)).tolist()
            warnings.append(saturation((rows.actual.column(code)[sample], scores[:, code]) for code in saturated))
        if score_columns.names is None and not actual_is_columns:
            warnings.append(column_order(rows.classes, rows.score, rows.actual.label, rows.actual.row))
    # A handful of rows can have one label each by chance.
    is_one_hot = actual_is_columns and len(rows.actual) >= ENOUGH_ROWS and (rows.actual.sizes == 1).all()
    if arguments.task is None and is_one_hot:
        warnings.append(ONE_HOT)
    return warnings


def _position_warning(header: Header, order: list[int], classes: Classes, argument: str) -> str | None:
    """Warn about a column that was matched by its position, although its name ends in another label."""
    if header.names is None or order != list(range(len(order))) or any(_is_label(one, classes) for one in header.names):
        return None
    for position, code in enumerate(by_ending(header.names, classes)):
        if code is not None and code != position:
            return (
                f"Not every column of {argument} is named after a label, so they are matched by position, and "
                f"{header.names[position]!r} is read as {classes.names[position]!r}. "
                + Message("To match them yourself, pass {}.", columns_by_name(argument))
            )
    return None


def _is_label(name: Any, classes: Classes) -> bool:
    return classes.get(name) is not None


def _is_collection(value: Any) -> bool:
    return isinstance(value, Sized) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0


def _holds_collections(given: Any) -> bool:
    given = given.head(100) if isinstance(given, pd.Series) else given  # Iterating a categorical converts all of it.
    return _is_collection(given) and any(map(_is_collection, islice(given, 100)))


def _names_columns(given: Any, table: Table) -> bool:
    if not (table.names and isinstance(given, list | tuple | pd.Index) and len(given) <= len(table.names) + 1):
        return False
    found = [isinstance(name, str) and table.has(name) for name in given]
    return all(found) or (any(found) and len(given) != len(table.frame))


def _read(given: Any, argument: str, aligner: ColumnAligner) -> _Entries:
    if hasattr(given, "tocoo"):
        return _sparse(given, argument, aligner)
    table = aligner.table
    if isinstance(given, str | int):
        given = table.native(given, argument)
    is_column = not isinstance(given, Mapping) and len(getattr(given, "shape", ())) != 2
    if is_column and (_holds_collections(given) or _is_collection(from_text(first_cell(given)))):
        return _collections(given, argument, aligner)
    block = ClassColumns.of(given, table, argument)
    header, found = block.header, []
    array = block.array
    if array is not None and array.dtype.kind in "biuf":
        marked = np.flatnonzero(array == 1)
        if len(marked) == np.count_nonzero(array):
            aligner.add(argument, given, block.columns[0])
            return _Entries(*quotient_and_remainder(marked, header.width), header)
    for column in block.columns:
        values = aligner.add_numbers(
            argument, given, column, "Pass 0/1 columns, or a list or set of labels in each row."
        )
        if (bad := np.isfinite(values) & (values != 0) & (values != 1)).any():
            raise table.row_error(argument, column, bad, Message("Scores go in {score}."), detail="not 0 or 1")
        found.append(np.flatnonzero(values == 1))
    return _Entries(np.concatenate(found), np.repeat(np.arange(len(found)), list(map(len, found))), header)


def _sparse(given: Any, argument: str, aligner: ColumnAligner) -> _Entries:
    check_width(given.shape[1], argument)
    entries = given.tocoo().tocsr().tocoo()  # Adds up repeated entries, as the matrix itself does.
    aligner.add(argument, given, pd.Series(np.zeros(given.shape[0], bool)))
    if (bad := (entries.data != 0) & (entries.data != 1)).any():
        first = bad.argmax()
        place = f"row {entries.row[first]}, column {entries.col[first]}"
        raise input_error(argument, f"{place} is {entries.data[first]}, not 0 or 1.", "Pass a matrix of 0 and 1.")
    marked = entries.data == 1
    return _Entries(entries.row[marked], entries.col[marked], Header(given.shape[1]))


def _collections(given: Any, argument: str, aligner: ColumnAligner) -> _Entries:
    """Lists of one length that hold only 0 and 1 are the rows of a matrix. Any others hold labels."""
    if len(shape := getattr(given, "shape", ())) > 2:
        raise input_error(
            argument, f"has shape {tuple(shape)}.", "Pass one row for each item, and a column for each label."
        )
    head = islice(given, FIRST_ROWS) if isinstance(given, list | tuple) else as_cells(given, argument).head(FIRST_ROWS)
    first = chain.from_iterable(filter(_is_collection, map(_labels_of_row, head)))
    EncodedColumn.of(pd.Series(list(islice(first, 2 * FIRST_ROWS)), dtype=object), argument)  # This refuses IDs early.
    column = as_cells(given, argument)
    if isinstance(first_cell(column), str | Mapping):
        column = column.astype(object).map(_labels_of_row)
    missing = column.isna().to_numpy()
    aligner.add(argument, given, column, missing)
    rows = column[~missing].tolist()
    if not all(map(_is_collection, rows)):
        single_values = ~missing & ~column.map(_is_collection).to_numpy(bool)
        raise aligner.table.row_error(argument, column, single_values, "Give each row a list or set of labels.")
    sizes = np.fromiter(map(len, rows), np.intp)
    row = np.repeat(np.flatnonzero(~missing), sizes)
    encoded = EncodedColumn.of(pd.Series(list(chain.from_iterable(rows)), dtype=object), argument)
    if (encoded.codes < 0).any():
        bad = np.isin(np.arange(len(column)), row[encoded.codes < 0])
        raise aligner.table.row_error(argument, column, bad, "Remove that value.", "which holds a missing value")
    refuse_fractions(encoded.values, argument)
    width = int(sizes[0])
    if width > 1 and (sizes == width).all() and set(encoded.values) <= {0, 1} and not isinstance(rows[0], Set):
        check_width(width, argument)
        marked = np.flatnonzero(np.array(encoded.values, bool)[encoded.codes])
        return _Entries(row[marked], marked % width, Header(width))
    return _Entries(row, encoded.codes, values=encoded.values, first_rows=rows[:FIRST_CELLS])


def _labels_of_row(cell: Any) -> Any:
    """A list that was written as text is read, and `{"cat": 1, "dog": 0}` holds only cat."""
    cell = from_text(cell)
    if isinstance(cell, Mapping):
        return {label for label, value in cell.items() if value}
    return from_tensor(cell)


def _classes(given: dict[str, _Entries], headers: dict[str, Header], table: Table) -> Classes:
    if "actual" in headers:
        width, names = headers["actual"]
        names = names or next((one.names for one in headers.values() if one.names), None)
        return Classes.listed(list(range(width)) if names is None else names)
    seen = Classes.found(value for one in given.values() for value in one.values)
    return next((classes_of_columns(header, seen, table) for header in headers.values()), seen)


def _order(header: Header, classes: Classes, table: Table, argument: str, by_position: bool) -> list[int]:
    """Return each label's column. If no name matches a label, the columns may be matched by position."""
    if by_position and all(classes.get(name) is None for name in class_names(header, classes, table)):
        header = Header(header.width)
    return columns_by_class(header, classes, table, argument)


def _codes(given: _Entries, classes: Classes, index: "pd.Index[Any]", argument: str) -> Ints:
    codes = [classes.get(value) for value in given.values]
    if None in codes:
        unknown = codes.index(None)
        row = index[given.row[given.position == unknown]].tolist()[0]
        raise input_error(
            argument,
            f"row {row!r} holds {given.values[unknown]!r}, which is not among "
            + python_or_cli("labels", "the --label values")
            + f" ({listed(classes.ids)}).",
            Message("Pass {labels} with every label, in the order of any columns."),
        )
    return np.array(codes, np.intp)
