"""The arguments lined up row by row: equal lengths, one index, no gaps."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import Message, input_error
from cutline.inputs.columns.arrays import Column, Floats, Ints, Mask, as_column, to_python
from cutline.inputs.columns.labels import Classes, EncodedColumn, refuse_same_spelling
from cutline.inputs.columns.limits import check_parts
from cutline.inputs.columns.table import Table
from cutline.inputs.rows import Source


class ColumnAligner:
    """Gathers the arguments' columns, and settles which rows count."""

    def __init__(self, table: Table, missing: str, ignore: Any = None) -> None:
        if missing not in ("error", "drop"):
            raise input_error("missing", f"got {missing!r}.", 'Pass "error" or "drop".', value=missing)
        self.table, self.missing = table, missing
        self.length = None if table.frame is None else ("data", len(table.frame))
        self.index = ("data", table.frame.index) if isinstance(table.frame, pd.DataFrame) else None
        self.gaps: list[Mask] = []
        self.ignore = [] if ignore is None else _as_list(ignore)
        self.ignored: Mask | None = None  # The rows whose actual value is among `ignore`.

    def add_actual(self, given: Any, column: Column, encoded: EncodedColumn) -> None:
        """Add the actual labels. This comes first, since an ignored row may lack its other values."""
        if self.ignore:
            unwanted = Classes(tuple(self.ignore), tuple(self.ignore))
            spellings = ((value, *self.table.labels([value])) for value in encoded.values)
            hits = [any(unwanted.get(one) is not None for one in each) for each in spellings]
            self.leave_out(np.array([*hits, any(map(pd.isna, self.ignore))])[encoded.codes])
        self.add("actual", given, column, encoded.codes < 0)

    def leave_out(self, ignored: Mask) -> None:
        if ignored.any():
            self.ignored = ignored
            self.gaps.append(ignored)

    def add(self, argument: str, given: Any, column: Column, gaps: Mask) -> None:
        self.length = self.length or (argument, len(column))
        if len(column) != self.length[1]:
            raise input_error(
                argument,
                f"has {len(column):,} rows, but {self.length[0]} has {self.length[1]:,}.",
                "Pass one value for each row.",
            )
        if isinstance(given, pd.Series | pd.DataFrame):
            self.index = self.index or (argument, given.index)
            if not given.index.equals(self.index[1]):
                raise input_error(
                    argument,
                    f"its index differs from that of {self.index[0]}, so their rows may not pair up.",
                    "Align them with .reindex(), or pass .to_numpy() to pair them by position.",
                )
        if self.ignored is not None:
            gaps = gaps & ~self.ignored
        if gaps.any():
            if self.missing == "error":
                fix = Message("Fix {}, or pass {missing}.", "it" if gaps.sum() == 1 else "them", missing="drop")
                raise self.table.row_error(argument, column, gaps, fix)
            self.gaps.append(gaps)

    def numbers(self, argument: str, given: Any, column: Column, fix: str = "Fix it.") -> Floats:
        values = self.table.numbers(column, argument, fix)
        self.add(argument, given, column, ~np.isfinite(values))
        return values

    def names(self, argument: str, given: Any) -> tuple[Column, EncodedColumn]:
        column = self.table.column(given, argument)
        encoded = EncodedColumn.of(column, argument)
        check_parts(encoded.values, argument)
        self.add(argument, given, column, encoded.codes < 0)
        return column, encoded

    def parts(self, kind: str, column: Column, encoded: EncodedColumn, kept: Ints | None) -> EncodedColumn:
        """The groups or the folds of the rows that count."""
        if kept is not None:
            column, encoded = column.iloc[kept], encoded.take(kept)
        self.table.check_spelling({kind: column}, kind)
        encoded = encoded.relabeled(self.table.labels(encoded.values))
        refuse_same_spelling(encoded.values, kind)
        return encoded

    def weights(self, given: Any) -> Floats:
        column = self.table.column(given, "weight")
        weight = self.numbers("weight", given, column)
        if (negative := weight < 0).any():
            raise self.table.row_error("weight", column, negative, "Weights cannot be negative.")
        return weight

    def finish(self, weight: Any, parts: Mapping[str, Any], amounts: Sequence[str]) -> dict[str, Any]:
        """Add the arguments that all tasks take. Gives the `source`, `weight` and `parts` of the rows that count."""
        weights = None if weight is None else self.weights(to_python(weight))
        split = {kind: self.names(kind, to_python(values)) for kind, values in parts.items() if values is not None}
        for name in amounts:
            self.numbers(f"costs {name!r}", name, self.table.column(name, "costs"))
        source = self.source(weights)
        if weights is not None and source.kept is not None:
            weights = weights[source.kept]
        encoded = {kind: self.parts(kind, *named, source.kept) for kind, named in split.items()}
        return {"source": source, "weight": weights, "parts": encoded}

    def source(self, weight: Floats | None) -> Source:
        """Leave out the rows with gaps, which are counted, and those of weight 0, which are as if absent."""
        length = self.length[1] if self.length else 0
        out = np.logical_or.reduce(self.gaps) if self.gaps else np.zeros(length, bool)
        dropped = int(np.count_nonzero(out))
        if weight is not None:
            out = out | (weight == 0)
        if out.all():
            cause = "every row is ignored, lacks a value or has a weight of 0" if length else "there are no rows"
            raise input_error("actual", f"{cause}.", "Pass at least one complete row.")
        index = self.index[1] if self.index else pd.RangeIndex(length)
        return Source(self.table, index, np.flatnonzero(~out) if out.any() else None, dropped)


def _as_list(ignore: Any) -> list[Any]:
    if not pd.api.types.is_list_like(ignore):
        return [to_python(ignore)]
    return [to_python(value) for value in as_column(list(ignore), "ignore")]
