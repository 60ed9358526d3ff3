"""The door for rows with any number of labels: 0/1 columns, sparse matrices or collections."""

from collections.abc import Collection, Mapping, Sequence, Set, Sized
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import Message, input_error, listed, python_or_cli
from cutline.inputs import mismatches
from cutline.inputs.adapters.cells import from_text
from cutline.inputs.adapters.column_names import by_ending
from cutline.inputs.aligner import ColumnAligner
from cutline.inputs.columns.arrays import FIRST_CELLS, Floats, Ints, Mask, as_cells, first_cell, from_tensor
from cutline.inputs.columns.labels import Classes, EncodedColumn
from cutline.inputs.columns.limits import FIRST_ROWS, check_width
from cutline.inputs.columns.table import Table
from cutline.inputs.indicator_matrix import IndicatorMatrix
from cutline.inputs.nesting import SEQUENCES, are_sequences
from cutline.inputs.predictions import Predictions, refuse_scores_as_labels
from cutline.inputs.rows import Rows
from cutline.inputs.scores import (
    ClassColumns,
    Header,
    class_names,
    classes_of_columns,
    columns_by_class,
    columns_by_name,
    order_warnings,
    per_label,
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
    predicted: IndicatorMatrix | None  # None when thresholds on the scores decide.
    score: Floats | None  # One column for each label.

    def differs(self, other: "LabelSets") -> Mask:
        codes, marks = self.codes_of(other), other.actual
        known = marks.only(codes[marks.label] >= 0)
        shared = self.actual.only(
            self.actual.among(IndicatorMatrix.of(self.actual.shape, known.row, codes[known.label]))
        )
        return np.asarray((shared.sizes != self.actual.sizes) | (shared.sizes != marks.sizes))

    def one_vs_rest(self, code: int) -> Predictions:
        classes = self.classes.take([code]).plus(f"not {self.classes.names[code]}")
        actual = (~self.actual.column(code)).view(np.int8)
        predicted = None if self.predicted is None else (~self.predicted.column(code)).view(np.int8)
        common = {name: getattr(self, name) for name in ("weight", "source", "parts", "secondary", "origin")}
        score = None if self.score is None else self.score[:, code]
        return Predictions(classes, True, actual, predicted, score, **common)


@dataclass(frozen=True, eq=False)
class _Entries:
    """One argument's marks, as positions among its columns or, for collections, among its distinct `values`."""

    row: Ints
    position: Ints
    header: Header | None = None
    values: Sequence[Any] = ()
    first_rows: Sequence[Any] = ()  # Of collections, as they were given.


def holds_label_sets(given: Any, table: Table) -> bool:
    if isinstance(given, str | int):
        given = table.native(given, "actual") if table.has(given) else None
    if isinstance(given, Mapping):
        return all(isinstance(one, Collection) for one in given.values()) or bool(table.names)
    if len(getattr(given, "shape", ())) == 2:
        return bool(given.shape[1] > 1)
    if _lists_columns(given, table):
        return len(given) > 1
    # A list of lists of one is a column.
    return _nested(given) and not (type(given) is list and all(type(one) is list and len(one) == 1 for one in given))


def check_label_sets(
    actual: Any,
    score: Any,
    predicted: Any,
    aligner: ColumnAligner,
    *,
    labels: Any,
    logits: bool,
    stated: bool,
    **others: Any,
) -> LabelSets:
    if score is not None and predicted is not None:
        raise input_error(
            "predicted", "with several labels a row, thresholds predict.", Message("Pass {score} or {predicted}.")
        )
    if hasattr(score, "tocoo"):
        raise input_error(
            "score", "a sparse matrix leaves scores out.", Message("Pass them all, or its labels as {predicted}.")
        )
    table = aligner.table
    sides = {"actual": actual} if predicted is None else {"actual": actual, "predicted": predicted}
    given = {argument: _read(values, argument, aligner) for argument, values in sides.items()}
    headers = {argument: one.header for argument, one in given.items() if one.header}
    if score is not None:
        block = ClassColumns.of(per_label(score), table, "score")
        headers["score"] = block.header
        numbers = [aligner.numbers("score", score, column) for column in block.columns]
    common = aligner.finish(**others)
    source = common["source"]
    kept = slice(None) if source.kept is None else source.kept

    classes = _classes(given, headers, table) if labels is None else Classes.listed(labels)
    if not classes:
        raise input_error(
            "actual", "there are 0 labels.", Message("Give some row a label, or list them with {labels}.")
        )
    ordered = labels is not None or "actual" in headers
    order = {
        argument: _order(
            header, classes, table, argument, ordered and not isinstance(sides.get(argument, score), Mapping)
        )
        for argument, header in headers.items()
    }
    marks = {}
    for argument, one in given.items():
        codes = np.argsort(order[argument]) if one.header else _codes(one, classes, source.index, argument)
        whole = IndicatorMatrix.of((len(source.index), len(classes)), one.row, codes[one.position])
        marks[argument] = whole if source.kept is None else whole[source.kept]
    rows = LabelSets(classes, False, marks["actual"], marks.get("predicted"), None, **common)
    if score is not None:
        columns = (numbers[position][kept] for position in order["score"])
        rows = replace(
            rows, score=np.array([to_probabilities(one[:, None])[:, 0] if logits else one for one in columns]).T
        )
    same_lengths = predicted is not None and np.array_equal(given["actual"].row, given["predicted"].row)
    if not stated and are_sequences(given["actual"].first_rows, same_lengths):
        return replace(rows, warnings=(SEQUENCES,))

    warnings = [_position_warning(header, order[argument], classes, argument) for argument, header in headers.items()]
    if labels is None and "actual" not in headers:
        truth, answers = given["actual"].values, () if predicted is None else given["predicted"].values
        warnings.append(mismatches.look_alikes(truth, answers) or mismatches.no_common_label(truth, answers, classes))
    if rows.score is not None:
        warnings += block.warnings
        if logits:
            sample = mismatches.sample_of(len(rows.score))
            scores = rows.score[sample]
            at_an_end = np.flatnonzero(((scores == 0) | (scores == 1)).any(axis=0)).tolist()
            by_label = ((rows.actual.column(code)[sample], scores[:, code]) for code in at_an_end)
            warnings.append(mismatches.saturation(by_label))
        if block.names is None and "actual" not in headers:
            warnings += order_warnings(classes, rows.score, rows.actual.label, rows.actual.row)
    # A handful of rows can have one label each by chance.
    if not stated and "actual" in headers and len(rows.actual) >= 20 and (rows.actual.sizes == 1).all():
        warnings.append(ONE_HOT)
    return replace(rows, warnings=tuple(filter(None, warnings)))


def _position_warning(header: Header, order: list[int], classes: Classes, argument: str) -> str | None:
    """Name a column that was matched by its position, where its name ends in another label."""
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


def _nested(given: Any) -> bool:
    given = given.head(100) if isinstance(given, pd.Series) else given  # A categorical unpacks whole to give one row.
    return _is_collection(given) and any(map(_is_collection, islice(given, 100)))


def _lists_columns(given: Any, table: Table) -> bool:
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
    if is_column and (_nested(given) or _is_collection(from_text(first_cell(given)))):
        return _collections(given, argument, aligner)
    block = ClassColumns.of(given, table, argument)
    header, found = block.header, []
    for column in block.columns:
        values = aligner.numbers(argument, given, column, "Pass 0/1 columns, or a list or set of labels in each row.")
        if (bad := np.isfinite(values) & (values != 0) & (values != 1)).any():
            raise table.row_error(argument, column, bad, Message("Scores go in {score}."), detail="not 0 or 1")
        found.append(np.flatnonzero(values == 1))
    return _Entries(np.concatenate(found), np.repeat(np.arange(len(found)), list(map(len, found))), header)


def _sparse(given: Any, argument: str, aligner: ColumnAligner) -> _Entries:
    check_width(given.shape[1], argument)
    entries = given.tocoo().tocsr().tocoo()  # Adds up repeated entries, as the matrix itself does.
    none = np.zeros(given.shape[0], bool)
    aligner.add(argument, given, pd.Series(none), none)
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
    EncodedColumn.of(pd.Series(list(islice(first, 2 * FIRST_ROWS)), dtype=object), argument)  # Refuses IDs at once.
    column = as_cells(given, argument)
    if isinstance(first_cell(column), str | Mapping):
        column = column.astype(object).map(_labels_of_row)
    gaps = column.isna().to_numpy()
    aligner.add(argument, given, column, gaps)
    rows = column[~gaps].tolist()
    if not all(map(_is_collection, rows)):
        lone = ~gaps & ~column.map(_is_collection).to_numpy(bool)
        raise aligner.table.row_error(argument, column, lone, "Give each row a list or set of labels.")
    sizes = np.fromiter(map(len, rows), np.intp)
    row = np.repeat(np.flatnonzero(~gaps), sizes)
    encoded = EncodedColumn.of(pd.Series(list(chain.from_iterable(rows)), dtype=object), argument)
    if (encoded.codes < 0).any():
        bad = np.isin(np.arange(len(column)), row[encoded.codes < 0])
        raise aligner.table.row_error(argument, column, bad, "Take the gap out.", "which holds a gap")
    refuse_scores_as_labels({argument: encoded})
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
    """Names that do not match the labels, even by their endings, leave only their order to go by."""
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
