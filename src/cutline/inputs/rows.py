"""The arguments lined up row by row: equal lengths, one index, no gaps."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from cutline.errors import InputError
from cutline.inputs.arrays import Column, Floats, Ints, Mask, plain
from cutline.inputs.labels import Classes, Coded
from cutline.inputs.limits import check_parts
from cutline.inputs.table import Table


@dataclass(frozen=True, eq=False)
class Source:
    """Where the counted rows came from. `kept` holds their positions, or None when all were kept."""

    table: Table
    index: "pd.Index[Any]"
    kept: Ints | None
    dropped: int
    _numbers: dict[str, Floats] = field(default_factory=dict)  # Whole columns, which all parts of the rows share.

    def part(self, rows: Ints) -> "Source":
        return replace(self, kept=rows if self.kept is None else self.kept[rows], dropped=0)

    def numbers(self, name: str, argument: str) -> Floats:
        """A column of the user's table, for the counted rows."""
        if name not in self._numbers:
            self._numbers[name] = self.table.numbers(self.table.column(name, argument), f"{argument} {name!r}")
        whole = self._numbers[name]
        values = whole if self.kept is None else whole[self.kept]
        if not np.isfinite(values).all():
            gaps = ~np.isfinite(whole) & (self.kept is None or np.isin(np.arange(len(whole)), self.kept))
            blame = self.table.blame(f"{argument} {name!r}", self.table.column(name, argument), gaps)
            raise InputError(f'{blame}. Fill the gaps, or pass the goal and missing="drop" to evaluate().')
        return values

    def take(self, rows: Ints, names: Sequence[Hashable]) -> pd.DataFrame:
        """Columns of the user's table for some counted rows, under the user's index."""
        positions = rows if self.kept is None else self.kept[rows]
        frame = self.table.take(positions, names) if names else pd.DataFrame(index=positions)
        return frame.set_axis(self.index[positions])


@dataclass(frozen=True, eq=False)
class Rows:
    """What the checked input of every task has. Each task adds its own `actual`, `predicted` and `score`."""

    classes: Classes
    binary: bool
    _: KW_ONLY
    weight: Floats | Ints | None = None
    source: Source | None = None  # None for a bare matrix, where each row is a cell and its weight the count.
    doubts: tuple[str, ...] = ()
    squares: Floats | Ints | None = None  # Where a row stands for several: the sum of their squared weights.
    parts: Mapping[str, Coded] = field(default_factory=dict)  # Each row's "fold" and "group", where given.
    secondary: Mapping[str, float] = field(default_factory=dict)  # What the model took to run.
    origin: object = field(default_factory=object)  # Shared by all that is derived from the same input.

    @property
    def squared(self) -> Floats | Ints | None:
        """What each row adds to the sum of squared weights, or None when all weigh 1."""
        return self.squares if self.squares is not None or self.weight is None else self.weight**2

    @property
    def size(self) -> int:
        """How many of the user's rows these are."""
        return len(vars(self)["actual"])

    @property
    def has_weights(self) -> bool:
        """Whether counts are sums of weights, and not numbers of rows."""
        return self.weight is not None and self.source is not None

    def weighted(self, values: Floats) -> Floats:
        return values if self.weight is None else values * self.weight

    def amounts(self, column: str) -> Floats:
        if self.source is None:
            raise InputError(f"costs: a matrix of counts has no column {column!r}. Pass a number.")
        return self.source.numbers(column, "costs")

    def split(self, kind: str) -> Iterator[tuple[Any, Self]]:
        """The rows of each fold, or of each group."""
        columns = {name: values for name, values in vars(self).items() if hasattr(values, "shape")}
        for name, rows in (self.parts[kind].positions() if kind in self.parts else {}).items():
            taken: dict[str, Any] = {column: values[rows] for column, values in columns.items()}
            yield name, replace(self, **taken, source=self.source and self.source.part(rows), parts={}, doubts=())

    def codes_of(self, other: "Rows") -> Ints:
        """The code here of each of the other's classes, or -1."""
        return np.array(
            [-1 if (code := self.classes.get(one)) is None else code for one in other.classes.ids], np.int16
        )

    def differs(self, other: Any) -> Mask:
        """Where the truth is not the same in as many other rows."""
        raise NotImplementedError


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

    def names(self, argument: str, given: Any) -> Coded:
        column = self.table.column(given, argument)
        coded = Coded.of(column, argument)
        check_parts(coded.values, argument)
        self.add(argument, given, column, coded.codes < 0)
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
        if (kept := source.kept) is not None:
            split = {kind: one.take(kept) for kind, one in split.items()}
            weights = None if weights is None else weights[kept]
        split = {kind: Coded(one.codes, self.table.labels(one.values)) for kind, one in split.items()}
        return {"source": source, "weight": weights, "parts": split}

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
