"""The fields that every task's validated rows share, and their link back to the user's table."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, ClassVar, Self

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.errors import Message, input_error
from cutline.inputs.columns.arrays import Column, Floats, Ints, Mask
from cutline.inputs.columns.groups import missing_group_note
from cutline.inputs.columns.labels import Classes, EncodedColumn
from cutline.inputs.columns.parts import Parts, part_column
from cutline.inputs.columns.table import Table
from cutline.inputs.selection import Selection


@dataclass(frozen=True, eq=False)
class Source:
    """Where the counted rows came from. `kept` holds their positions, or None when all were kept."""

    table: Table
    index: "pd.Index[Any]"
    kept: Ints | None
    dropped: int
    images: Any = field(default=None, kw_only=True)  # An example's own images, one for each row of the input.
    _numbers: dict[str, Floats] = field(default_factory=dict)  # Whole columns, which all parts of the rows share.
    _: KW_ONLY
    label_columns: tuple[Hashable, ...] = ()  # The table's name for each column of `actual`, or None where it has none.
    used_columns: Mapping[Hashable, str] = field(default_factory=dict)  # The argument that each column was given as.
    label_order: tuple[int, ...] = ()  # If the actual labels came as 0/1 columns or vectors, each label's place there.
    corrected_cells: Mapping[Hashable, Mapping[int, Any]] = field(default_factory=dict)  # By column and position.
    selection: Selection | None = None  # How `where` chose these rows, if it did.

    @property
    def is_lazy(self) -> bool:
        return isinstance(self.table.frame, nw.LazyFrame)

    def part(self, rows: Ints) -> "Source":
        return replace(self, kept=self.positions(rows), dropped=0)

    def positions(self, rows: Ints) -> Ints:
        """Where some counted rows are in the user's input."""
        return rows if self.kept is None else self.kept[rows]

    def numbers(self, name: str, argument: str, groups: EncodedColumn | None = None) -> Floats:
        """A column of the user's table, for the counted rows, which are in these groups."""
        if name not in self._numbers:
            self._numbers[name] = self.table.numbers(self.table.column(name, argument), f"{argument} {name!r}")
        whole = self._numbers[name]
        values = whole if self.kept is None else whole[self.kept]
        if not np.isfinite(values).all():
            missing = ~np.isfinite(whole) & (self.kept is None or np.isin(np.arange(len(whole)), self.kept))
            fix = Message("Fill in the missing values, or pass the goal and {missing} to evaluate().", missing="drop")
            fix += missing_group_note(groups)
            raise self.table.row_error(f"{argument} {name!r}", self.table.column(name, argument), missing, fix)
        return values

    def take(self, rows: Ints, names: Sequence[Hashable]) -> pd.DataFrame:
        """Columns of the user's table for some counted rows, under the user's index."""
        positions = self.positions(rows)
        frame = self.table.take(positions, names) if names else pd.DataFrame(index=positions)
        for name in self.corrected_cells.keys() & set(names):
            frame = frame.copy()
            frame[name] = _with_cells(frame[name], positions, self.corrected_cells[name])
        return frame.set_axis(self.index[positions])


def _with_cells(column: Column, positions: Ints, cells: Mapping[int, Any]) -> Column:
    """Replace some cells of a column, whose rows are at these positions. It keeps its type if that can hold them."""
    values = column.to_numpy(object, copy=True)
    for row in np.flatnonzero(np.isin(positions, list(cells))):
        values[row] = cells[positions[row]]
    changed, dtype = pd.Series(values, column.index, object), column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        dtype = pd.CategoricalDtype(list(dict.fromkeys([*dtype.categories, *cells.values()])), dtype.ordered)
    with suppress(TypeError, ValueError, OverflowError):
        if dtype.kind == "f" or changed.astype(dtype).astype(object).equals(changed):
            return changed.astype(dtype)
    return changed.infer_objects()


def _taken(values: Any, rows: Ints) -> Any:
    """Some rows of a field. In a matrix of scores, each column stays contiguous."""
    return values.T.take(rows, axis=1).T if isinstance(values, np.ndarray) and values.ndim == 2 else values[rows]


@dataclass(frozen=True, eq=False)
class Rows:
    """The base of every task's validated rows. Each task gives `actual` a type, and adds `predicted` and `score`."""

    # The fields that hold one entry for each row, or None.
    PER_ROW: ClassVar[tuple[str, ...]] = ("actual", "predicted", "score", "weight", "squares", "cluster")

    classes: Classes
    binary: bool
    actual: Any
    _: KW_ONLY
    weight: Floats | Ints | None = None
    source: Source | None = None  # None for a bare matrix, where each row is a cell and its weight the count.
    warnings: tuple[str, ...] = ()
    squares: Floats | Ints | None = None  # Where a row stands for several: the sum of their squared weights.
    cluster: Ints | None = None  # Each row's cluster as a code. The user's own values are not kept.
    cluster_column: Hashable = None  # The name of the column that the clusters came from, if it has one.
    parts: Parts = field(default_factory=dict)  # Each row's "fold", "group" and "time", where given.
    outer_groups: EncodedColumn | None = None  # A part has no `parts`, but its thresholds may depend on the group.
    secondary: Mapping[str, float] = field(default_factory=dict)  # Secondary metrics, such as the time to fit.
    from_logits: bool = False  # Whether the scores are the sigmoid or the softmax of those that were given.
    origin: object = field(default_factory=object)  # Identifies the input that these rows came from.

    @property
    def squared(self) -> Floats | Ints | None:
        """What each row adds to the sum of squared weights, or None when all weigh 1."""
        return self.squares if self.squares is not None or self.weight is None else self.weight**2

    @property
    def groups(self) -> EncodedColumn | None:
        """Each row's group. In a part, the column's values include the groups that have no row there."""
        return self.parts.get("group", self.outer_groups)

    @property
    def size(self) -> int:
        """How many of the user's rows these are."""
        return len(self.actual)

    @property
    def has_weights(self) -> bool:
        """Whether counts are sums of weights, and not numbers of rows."""
        return self.weight is not None and self.source is not None

    def selection_facts(self, private: bool = False) -> list[str]:
        """What a header says of rows that `where` selected."""
        return [self.source.selection.text(private)] if self.source and self.source.selection else []

    def weighted(self, values: Floats) -> Floats:
        return values if self.weight is None else values * self.weight

    def amounts(self, column: str) -> Floats:
        if self.source is None:
            raise input_error("costs", f"a matrix of counts has no column {column!r}.", "Pass a number.")
        return self.source.numbers(column, "costs", self.groups)

    def split(self, kind: str) -> Iterator[tuple[Any, Self]]:
        """The rows of each fold, group or period. `columns/parts.py` lists the kinds."""
        parts = part_column(self.parts, kind, self.size)
        columns = {name: values for name in self.PER_ROW if (values := getattr(self, name)) is not None}
        for name, rows in (parts.positions() if parts else {}).items():
            taken: dict[str, Any] = {column: _taken(values, rows) for column, values in columns.items()}
            taken["outer_groups"] = self.groups and replace(self.groups, codes=self.groups.codes[rows])
            yield name, replace(self, **taken, source=self.source and self.source.part(rows), parts={}, warnings=())

    def take(self, rows: Ints) -> Self:
        """Some of the rows, with their folds, groups and dates."""
        taken = {name: _taken(values, rows) for name in self.PER_ROW if (values := getattr(self, name)) is not None}
        parts = {kind: column.take(rows) for kind, column in self.parts.items()}
        return replace(self, **taken, source=self.source and self.source.part(rows), parts=parts, warnings=())

    def codes_of(self, other: "Rows") -> Ints:
        """For each class of the other rows, its code in these rows, or -1."""
        return np.array(
            [-1 if (code := self.classes.get(one)) is None else code for one in other.classes.ids], np.int16
        )

    def actual_values(self, rows: Ints) -> list[Any]:
        """Each of these rows' class code, list of label codes, or actual number."""
        values: list[Any] = vars(self)["actual"][rows].tolist()
        return values

    def differs(self, other: Any) -> Mask:
        """Which rows have a different actual value in `other`, which has the same length."""
        raise NotImplementedError
