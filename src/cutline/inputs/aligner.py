"""Align the arguments' columns row by row, and decide which rows are left out."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from cutline.errors import InputError, Message, input_error
from cutline.inputs.arguments import Arguments
from cutline.inputs.columns.arrays import Column, Floats, Ints, Mask, as_column, to_python
from cutline.inputs.columns.dates import read_days
from cutline.inputs.columns.groups import DROPS_MISSING_GROUP, as_labels, group_names, with_missing_value
from cutline.inputs.columns.labels import Classes, EncodedColumn, distinct_values, refuse_same_spelling
from cutline.inputs.columns.limits import check_parts
from cutline.inputs.columns.parts import assemble, is_group
from cutline.inputs.columns.periods import encode_days
from cutline.inputs.columns.row_index import RowIndex
from cutline.inputs.columns.table import Table
from cutline.inputs.rows import Source
from cutline.inputs.scores import ClassColumns


class SharedFields(TypedDict):
    """The fields of `Rows` that every task fills in the same way."""

    source: Source
    weight: Floats | None
    cluster: Ints | None
    cluster_column: Hashable
    parts: dict[str, EncodedColumn]


class ColumnAligner:
    """A task adds its own columns, starting with `actual`, and then calls `finish`."""

    def __init__(self, arguments: Arguments, table: Table) -> None:
        self.arguments, self.table = arguments, table
        self.ignore = ignored_values(arguments.ignore)
        self.ignored: Mask | None = None  # The rows whose actual value is in `ignore`.
        self._rows = RowIndex(table)
        self._dropped: list[Mask] = []

    @property
    def dropped(self) -> Mask:
        """The rows that are ignored or have a missing value."""
        return np.logical_or.reduce(self._dropped) if self._dropped else np.zeros(len(self._rows.index), bool)

    def add_actual(self, column: Column, encoded: EncodedColumn) -> None:
        """Add the actual labels. They come first, because an ignored row may lack its other values."""
        if self.ignore:
            self.ignore_rows(ignored_rows(encoded, self.ignore, self.table))
        self.add("actual", self.arguments.actual, column, encoded.codes < 0)

    def ignore_rows(self, ignored: Mask) -> None:
        if ignored.any():
            self.ignored = ignored
            self._dropped.append(ignored)

    def add(self, argument: str, given: Any, column: Column, missing: Mask | None = None) -> None:
        """Add the `column` that was read from the argument's value, `given`."""
        self._rows.check(argument, given, len(column))
        if missing is None:
            return
        if self.ignored is not None:
            missing = missing & ~self.ignored
        if not missing.any():
            return
        if self.arguments.missing == "error":
            fix = Message("Fix {}, or pass {missing}.", "it" if missing.sum() == 1 else "them", missing="drop")
            if self._has_rows_without_group():
                fix += DROPS_MISSING_GROUP
            raise self.table.row_error(argument, column, missing, fix)
        self._dropped.append(missing)

    def _has_rows_without_group(self) -> bool:
        """The groups are not validated yet, and an error in them must not replace the one that is being raised."""
        given = {kind: to_python(one) for kind, one in self.arguments.parts.items() if is_group(kind)}
        with suppress(InputError):
            codes = (distinct_values(self.table.column(one, kind), kind)[0] for kind, one in given.items())
            return any((one < 0).any() for one in codes)
        return False

    def add_numbers(self, argument: str, given: Any, column: Column, fix: str = "Fix it.") -> Floats:
        values = self.table.numbers(column, argument, fix)
        self.add(argument, given, column, ~np.isfinite(values))
        return values

    def add_scores(self, given: Any, scores: ClassColumns, fix: str = "Fix it.") -> list[Floats]:
        """Add the score columns. Many columns of floats are not copied yet, so pass the result to `as_matrix`."""
        columns = scores.columns
        if len(columns) <= 2 or not all(column.dtype in (np.float16, np.float32, np.float64) for column in columns):
            return [self.add_numbers("score", given, column, fix) for column in columns]
        is_complete = scores.array is not None and np.isfinite(scores.array).all()
        for column in columns:
            self.add("score", given, column, None if is_complete else ~np.isfinite(column.to_numpy()))
        return [column.to_numpy() for column in columns]

    def finish(self) -> SharedFields:
        """Add the weights, folds, groups, dates, clusters and costs, and return them for the rows that count."""
        arguments = self.arguments
        weight = None if arguments.weight is None else self._add_weights(to_python(arguments.weight))
        columns = {key: self._add_part(key, to_python(one)) for key, one in arguments.parts.items() if key != "time"}
        days = None if arguments.time is None else self._add_days(to_python(arguments.time))
        cluster, cluster_column = self._add_clusters(to_python(arguments.cluster))
        for name in arguments.cost_columns:
            self.add_numbers(f"costs {name!r}", name, self.table.column(name, "costs"))
        source = self._source(weight)
        if weight is not None and source.kept is not None:
            weight = weight[source.kept]
        parts = {kind: self._kept_part(kind, *column, source.kept) for kind, column in columns.items()}
        if days is not None:
            parts["time"] = encode_days(days if source.kept is None else days[source.kept])
        if cluster is not None and source.kept is not None:
            cluster = pd.factorize(cluster[source.kept])[0]
        return {
            "source": source,
            "weight": weight,
            "cluster": cluster,
            "cluster_column": cluster_column,
            "parts": assemble(parts, group_names(arguments.group)),
        }

    def _add_clusters(self, given: Any) -> tuple[Ints | None, Hashable]:
        """Each row's cluster, and the column's name. Unlike groups, clusters may be as many as the rows."""
        if given is None:
            return None, None
        names = given if isinstance(given, list | tuple) and len(given) <= len(self.table.names) else ()
        if names and all(isinstance(name, str) and self.table.has(name) for name in names):
            fix = "Pass the column of the largest unit, such as the hospital and not its patients."
            raise input_error("cluster", "it takes one column, not a list of them.", fix)
        column = self.table.column(given, "cluster")
        codes, _ = distinct_values(column, "cluster")
        self.add("cluster", given, column, codes < 0)
        name = self.table.find(given, "cluster") if isinstance(given, str | int) else getattr(given, "name", None)
        return pd.factorize(codes)[0], name

    def _add_weights(self, given: Any) -> Floats:
        column = self.table.column(given, "weight")
        weight = self.add_numbers("weight", given, column)
        if (negative := weight < 0).any():
            raise self.table.row_error("weight", column, negative, "Weights cannot be negative.")
        return weight

    def _add_part(self, kind: str, given: Any) -> tuple[Column, EncodedColumn]:
        column = self.table.column(given, kind)
        encoded = EncodedColumn.of(column, kind)
        check_parts(encoded.values, kind)
        if is_group(kind) and self.arguments.missing != "drop":
            encoded = with_missing_value(encoded)
        self.add(kind, given, column, encoded.codes < 0)
        return column, encoded

    def _add_days(self, given: Any) -> Any:
        column = self.table.column(given, "time")
        days = read_days(column, self.table)
        self.add("time", given, column, np.isnat(days))
        return days

    def _kept_part(self, kind: str, column: Column, encoded: EncodedColumn, kept: Ints | None) -> EncodedColumn:
        """The groups or the folds of the rows that count."""
        if kept is not None:
            column, encoded = column.iloc[kept], encoded.take(kept)
        self.table.check_spelling({kind: column}, kind.partition(" ")[0])
        encoded = as_labels(encoded, self.table)
        refuse_same_spelling(encoded.values, kind)
        return encoded

    def _source(self, weight: Floats | None) -> Source:
        """Rows of weight 0 are left out too, but are not reported as dropped."""
        dropped = self.dropped
        left_out = dropped if weight is None else dropped | (weight == 0)
        if not len(left_out):
            raise input_error("actual", "there are no rows.", "Pass at least one complete row.")
        if left_out.all():
            problem = "every row is ignored, lacks a value or has a weight of 0."
            raise input_error("actual", problem, "Pass at least one complete row.")
        kept = np.flatnonzero(~left_out) if left_out.any() else None
        names = _column_names(self.arguments.actual, self.table)
        used = used_columns(self.arguments, self.table)
        count = int(np.count_nonzero(dropped))
        return Source(self.table, self._rows.index, kept, count, label_columns=names, used_columns=used)


def used_columns(arguments: Arguments, table: Table) -> dict[Hashable, str]:
    """The table's columns that hold the labels, scores, weights, folds and clusters, each with its argument."""
    given = arguments.given("cluster", "fold", "weight", "predicted", "score", "actual")
    return {name: argument for argument, one in given.items() for name in _column_names(one, table) if name is not None}


def _column_names(given: Any, table: Table) -> tuple[Hashable, ...]:
    """The table's name for each column that an argument names or was taken from, or None where it has none."""
    if isinstance(given, Mapping):
        columns = list(given.values())
    elif isinstance(given, list | tuple | pd.Index):
        columns = list(given) if len(given) <= len(table.names) and all(isinstance(one, str) for one in given) else []
        columns = columns if all(map(table.has, columns)) else []
    else:
        columns = list(given.columns) if isinstance(given, pd.DataFrame) else [given]
    names = (one if isinstance(one, str | int) else getattr(one, "name", None) for one in columns)
    return tuple(
        table.find(name, "actual") if table.names.count(name) < 2 and table.has(name) else None for name in names
    )


def ignored_values(ignore: Any) -> list[Any]:
    """The `ignore` argument as a list."""
    if ignore is None:
        return []
    if not pd.api.types.is_list_like(ignore):
        return [to_python(ignore)]
    return [to_python(value) for value in as_column(list(ignore), "ignore")]


def ignored_rows(actual: EncodedColumn, ignore: list[Any], table: Table) -> Mask:
    """Which rows have one of these values, either as it is written or as the table reads it."""
    ignored = Classes(tuple(ignore), tuple(ignore))
    spellings = ((value, *table.labels([value])) for value in actual.values)
    matches = [any(ignored.get(spelling) is not None for spelling in each) for each in spellings]
    return np.array([*matches, any(map(pd.isna, ignore))])[actual.codes]  # A missing value has the code -1.
