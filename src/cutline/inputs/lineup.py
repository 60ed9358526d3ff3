"""The arguments lined up row by row: equal lengths, one index, no gaps."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import InputError
from cutline.inputs.arrays import Column, Floats, Ints, Mask, plain
from cutline.inputs.labels import Coded, refuse_twins
from cutline.inputs.limits import check_parts
from cutline.inputs.rows import Source
from cutline.inputs.table import Table


class Lineup:
    """Gathers the arguments' columns, and settles which rows count."""

    def __init__(self, table: Table, missing: str) -> None:
        if missing not in ("error", "drop"):
            raise InputError(f'missing: got {missing!r}. Pass "error" or "drop".')
        self.table, self.missing = table, missing
        self.length = None if table.frame is None else ("data", len(table.frame))
        self.index = ("data", table.frame.index) if isinstance(table.frame, pd.DataFrame) else None
        self.gaps: list[Mask] = []

    def add(self, argument: str, given: Any, column: Column, gaps: Mask) -> None:
        self.length = self.length or (argument, len(column))
        if len(column) != self.length[1]:
            raise InputError(
                f"{argument}: has {len(column):,} rows, but {self.length[0]} has {self.length[1]:,}. "
                "Pass one value for each row."
            )
        if isinstance(given, pd.Series | pd.DataFrame):
            self.index = self.index or (argument, given.index)
            if not given.index.equals(self.index[1]):
                raise InputError(
                    f"{argument}: its index differs from that of {self.index[0]}, so their rows may not pair "
                    "up. Align them with .reindex(), or pass .to_numpy() to pair them by position."
                )
        if gaps.any():
            if self.missing == "error":
                mend = f'Fix {"it" if gaps.sum() == 1 else "them"}, or pass missing="drop".'
                raise InputError(f"{self.table.blame(argument, column, gaps)}. {mend}")
            self.gaps.append(gaps)

    def numbers(self, argument: str, given: Any, column: Column, mend: str = "Fix it.") -> Floats:
        values = self.table.numbers(column, argument, mend)
        self.add(argument, given, column, ~np.isfinite(values))
        return values

    def names(self, argument: str, given: Any) -> tuple[Column, Coded]:
        column = self.table.column(given, argument)
        coded = Coded.of(column, argument)
        check_parts(coded.values, argument)
        self.add(argument, given, column, coded.codes < 0)
        return column, coded

    def parts(self, kind: str, column: Column, coded: Coded, kept: Ints | None) -> Coded:
        """The groups or the folds of the rows that count."""
        if kept is not None:
            column, coded = column.iloc[kept], coded.take(kept)
        self.table.check_spelling({kind: column}, kind)
        coded = coded.read_as(self.table.labels(coded.values))
        refuse_twins(coded.values, f"{kind}: its rows")
        return coded

    def weights(self, given: Any) -> Floats:
        column = self.table.column(given, "weight")
        weight = self.numbers("weight", given, column)
        if (negative := weight < 0).any():
            raise InputError(f"{self.table.blame('weight', column, negative)}. Weights cannot be negative.")
        return weight

    def finish(self, weight: Any, parts: Mapping[str, Any], amounts: Sequence[str]) -> dict[str, Any]:
        """Add the arguments that all tasks take. Gives the `source`, `weight` and `parts` of the rows that count."""
        weights = None if weight is None else self.weights(plain(weight))
        split = {kind: self.names(kind, plain(values)) for kind, values in parts.items() if values is not None}
        for name in amounts:
            self.numbers(f"costs {name!r}", name, self.table.column(name, "costs"))
        source = self.source(weights)
        if weights is not None and source.kept is not None:
            weights = weights[source.kept]
        coded = {kind: self.parts(kind, *named, source.kept) for kind, named in split.items()}
        return {"source": source, "weight": weights, "parts": coded}

    def source(self, weight: Floats | None) -> Source:
        """Leave out the rows with gaps, which are counted, and those of weight 0, which are as if absent."""
        length = self.length[1] if self.length else 0
        out = np.logical_or.reduce(self.gaps) if self.gaps else np.zeros(length, bool)
        dropped = int(np.count_nonzero(out))
        if weight is not None:
            out = out | (weight == 0)
        if out.all():
            cause = "every row has a gap or a weight of 0" if length else "there are no rows"
            raise InputError(f"actual: {cause}. Pass at least one complete row.")
        index = self.index[1] if self.index else pd.RangeIndex(length)
        return Source(self.table, index, np.flatnonzero(~out) if out.any() else None, dropped)
