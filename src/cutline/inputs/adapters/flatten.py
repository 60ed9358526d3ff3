"""Flatten sequences and masks to one row for each element, indexed by its sequence and its position."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import InputError, Message, counted, input_error
from cutline.inputs.adapters.cells import from_text
from cutline.inputs.adapters.column_names import are_column_names
from cutline.inputs.adapters.packed_scores import values_of
from cutline.inputs.columns.arrays import (
    Column,
    Ints,
    as_array,
    first_cell,
    from_tensor,
    is_missing,
    is_sequence,
    to_python,
)
from cutline.inputs.columns.row_index import RowIndex
from cutline.inputs.columns.table import Table

PER_SEQUENCE = ("weight", "group", "fold", "time", "cluster")  # One value of these may stand for a whole sequence.
MISSING = -1  # The length of a sequence that is missing. It becomes one row, whose values are missing.


@dataclass(frozen=True, eq=False, kw_only=True)
class ElementTable(Table):
    """One row for each element of the sequences in `whole`."""

    whole: Table
    depth: int

    def has(self, name: Any) -> bool:
        return self.whole.has(name)

    def find(self, name: Hashable, argument: str) -> Hashable:
        return self.whole.find(name, argument)

    def place(self, column: Column, position: int) -> str:
        key = [to_python(part) for part in column.index[position]]
        outer, inner = key[: -self.depth], key[-self.depth :]
        row = pd.Series([None], pd.Index([outer[0] if len(outer) == 1 else tuple(outer)], tupleize_cols=False))
        return f"{self.whole.place(row, 0)}, position {', '.join(map(str, inner))}"


def flatten_columns(arguments: Mapping[str, Any], table: Table, multilabel: bool) -> tuple[dict[str, Any], Table]:
    """The arguments and the table with one row for each element of `actual`. With `multilabel`, its last axis stays."""
    actual = values_of(arguments["actual"], table, "actual")
    if isinstance(actual, str):
        table.find(actual, "actual")
    items = _items(actual, "actual")
    if items.ndim > 2 and items.shape[-1] == 1 and not multilabel:
        items = items[..., 0]  # Keras keeps an axis of one channel in its masks.
    sequences = pd.Series(0, _outer_index(arguments, table, len(items)))
    lengths = _lengths(items, table, sequences)
    if multilabel and len(lengths) < 2:
        raise input_error(
            "flatten",
            "in a multi-label task the last axis holds the labels, which leaves nothing to flatten.",
            Message("Leave {flatten:name} out, or leave {task:name} out."),
        )
    if not lengths:
        return dict(arguments), table
    nesting = _Nesting(lengths[:-1] if multilabel else lengths, table, sequences)
    index = nesting.index()

    def flat(given: Any, argument: str) -> Any:
        if isinstance(given, pd.DataFrame) and is_sequence(given.iloc[0, 0]):
            given = dict(given.items())
        elif argument == "score" and are_column_names(given, table):
            given = {name: name for name in given}
        if isinstance(given, Mapping):
            return {name: flat(column, argument) for name, column in given.items()}
        if isinstance(given, str):
            table.find(given, argument)
        values = items if argument == "actual" else _items(values_of(given, table, argument), argument)
        if len(values) != len(items) and len(values) == len(index):  # It is already flat.
            return given.set_axis(index) if isinstance(given, pd.DataFrame) else _indexed(values, index)
        if argument == "score":
            _refuse_channels_first(values, items)
        return _indexed(nesting.elements(values, argument), index)

    # A named column of weights or groups is taken from the new table, where it keeps its type.
    named = {argument for argument in PER_SEQUENCE if _is_plain_column(arguments.get(argument), table, argument)}
    found = {name: one if name in named else flat(one, name) for name, one in arguments.items()}
    frame = None if table.frame is None else _frame(table, nesting, index)
    return found, ElementTable(frame, whole=table, depth=len(nesting.lengths))


@dataclass(frozen=True, eq=False)
class _Nesting:
    """How `actual` is nested: at each depth, the length of each sequence there."""

    lengths: list[Ints]
    table: Table
    sequences: Column

    def parent_rows(self) -> Ints:
        """For each element, the position of the user's row that it comes from."""
        parent_rows = np.arange(len(self.sequences))
        for lengths in self.lengths:
            parent_rows = np.repeat(parent_rows, np.abs(lengths))
        return parent_rows

    def index(self) -> pd.MultiIndex:
        outer = self.sequences.index
        if not isinstance(outer, pd.MultiIndex):
            outer = pd.MultiIndex.from_arrays([outer], names=["sequence" if outer.name is None else outer.name])
        levels: list[Any] = list(outer.levels)
        codes: list[Any] = list(outer.codes)
        for lengths in map(np.abs, self.lengths):
            positions = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
            codes = [*(np.repeat(one, lengths) for one in codes), positions]
            levels.append(pd.RangeIndex(lengths.max(initial=0)))
        depth = len(self.lengths)
        names = ["position"] if depth == 1 else [f"position_{axis}" for axis in range(1, depth + 1)]
        return pd.MultiIndex(levels, codes, names=[*outer.names, *names], verify_integrity=False)

    def elements(self, items: Any, argument: str) -> Any:
        """One value, or one vector of scores, for each element."""
        if len(items) != len(self.sequences):
            raise input_error(
                argument,
                f"has {counted(len(items), 'sequence')}, but actual has {len(self.sequences):,}.",
                "Nest it as actual is nested.",
            )
        for depth, lengths in enumerate(self.lengths):
            own = _item_lengths(items)
            fits = (own == lengths) | (lengths == MISSING)
            if not fits.all():
                fits |= (own == MISSING) & (argument in PER_SEQUENCE or np.array([is_missing(one) for one in items]))
            if not fits.all():
                raise self._mismatch(argument, depth, int(fits.argmin()), own)
            items = _children(items, lengths)
        if items.ndim > 2:
            raise input_error(
                argument,
                f"each element has shape {items.shape[1:]}.",
                "Pass one value for each element of actual, or class scores on one more axis, the last.",
            )
        return items

    def _mismatch(self, argument: str, depth: int, node: int, own: Ints) -> InputError:
        found = "is one value" if own[node] == MISSING else f"has {counted(own[node], 'element')}"
        expected = self.lengths[depth][node]
        positions: list[int] = []
        for lengths in map(np.abs, reversed(self.lengths[:depth])):
            parent = int(np.searchsorted(lengths.cumsum(), node, side="right"))
            positions.insert(0, node - lengths[:parent].sum())
            node = parent
        place = self.table.place(self.sequences, node) + "".join(f", position {one}" for one in positions)
        axis = " Class scores go on the last axis." if argument == "score" else ""
        return input_error(
            argument, f"{place} {found}, but that of actual has {expected:,}.", f"Pad or cut them to one length.{axis}"
        )


def _items(values: Any, argument: str) -> Any:
    """An array whose first axis runs over the user's rows."""
    array = np.fromiter(values, object) if isinstance(values, list | tuple) else as_array(values, argument)
    if isinstance(array, pd.Series):
        array = array.to_numpy(None if isinstance(array.dtype, np.dtype) else object)
    if array.ndim == 0:
        raise input_error(argument, "got one value.", "Pass one for each sequence, or for each element.")
    if array.ndim == 1 and array.dtype.kind in "OU":
        return _as_arrays(map(from_text, array.tolist()))
    return array


def _as_arrays(items: Any) -> Any:
    cells = (item.tolist() if isinstance(item, np.ma.MaskedArray) else from_tensor(item) for item in items)
    return np.fromiter((one[()] if getattr(one, "ndim", 1) == 0 else one for one in cells), object)


def _item_lengths(items: Any) -> Ints:
    if items.ndim > 1 or items.dtype != object:
        return np.broadcast_to(items.shape[1] if items.ndim > 1 else MISSING, len(items))
    return np.fromiter((len(item) if is_sequence(item) else MISSING for item in items), np.intp, len(items))


def _lengths(items: Any, table: Table, sequences: Column) -> list[Ints]:
    found: list[Ints] = []
    while ((lengths := _item_lengths(items)) != MISSING).any():
        if any(not is_missing(item) for item in items[lengths == MISSING]):
            node = next(n for n, item in enumerate(items) if not (is_sequence(item) or is_missing(item)))
            row = _Nesting(found, table, sequences).parent_rows()[node]
            raise input_error(
                "actual",
                f"{table.place(sequences, row)} has the single value {to_python(items[node])!r} where others have a "
                "sequence.",
                "Nest every row alike.",
            )
        found.append(lengths)
        items = _children(items, lengths)
    return found


def _children(items: Any, lengths: Ints) -> Any:
    """The items one level down. A single value is repeated."""
    if items.ndim > 1 and (lengths != MISSING).all():
        return items.reshape(len(items) * items.shape[1], *items.shape[2:])
    if items.ndim == 1 and items.dtype != object:
        return np.repeat(items, np.abs(lengths))
    parts: list[Any] = [
        [None] if length == MISSING else item if is_sequence(item) else [item] * length
        for item, length in zip(items, lengths, strict=True)
        if length
    ]
    if all(type(part) is np.ndarray and part.dtype != object for part in parts):
        with suppress(ValueError):  # Images of different widths are flattened one level at a time.
            return np.concatenate(parts)
    children = np.fromiter(chain.from_iterable(parts), object)
    return children if isinstance(first_cell(children), str | int | float | list) else _as_arrays(children)


def _refuse_channels_first(score: Any, actual: Any) -> None:
    if score.ndim != actual.ndim + 1 or actual.ndim < 2 or (len(score), *score.shape[2:]) != actual.shape:
        return
    if score.shape[:-1] == actual.shape:  # The shape fits both ways, but probabilities add up to 1 across classes.
        first = score[:1]
        if first.dtype.kind != "f" or np.allclose(first.sum(-1), 1, 1e-2) or not np.allclose(first.sum(1), 1, 1e-2):
            return
    raise input_error(
        "score",
        f"has shape {score.shape} and actual {actual.shape}, so the classes are on axis 1.",
        "They go on the last axis: pass np.moveaxis(score, 1, -1), or score.movedim(1, -1) in PyTorch.",
    )


def _outer_index(arguments: Mapping[str, Any], table: Table, length: int) -> "pd.Index[Any]":
    """The index of the user's rows, on which `data` and all Series must agree."""
    rows = RowIndex(table)
    for argument, given in arguments.items():
        if argument == "actual" or (isinstance(given, pd.Series | pd.DataFrame) and len(given) == length):
            rows.check(argument, given, length)
    return rows.index


def _indexed(values: Any, index: pd.MultiIndex) -> Any:
    if values.ndim == 1:
        return pd.Series(values, index, object if values.dtype == object else None, copy=False)
    return pd.DataFrame(values, index, copy=False)


def _is_plain_column(given: Any, table: Table, argument: str) -> bool:
    return table.has(given) and not is_sequence(from_text(first_cell(values_of(given, table, argument))))


def _frame(table: Table, nesting: _Nesting, index: pd.MultiIndex) -> pd.DataFrame:
    """A column that is nested as `actual` is, such as the tokens, gives each element its own value. Others repeat."""
    whole, parent_rows = table.take(np.arange(len(nesting.sequences)), table.names), nesting.parent_rows()
    columns = []
    for name, column in whole.items():
        expanded = column.take(parent_rows).set_axis(index)
        if is_sequence(from_text(first_cell(column))):
            with suppress(InputError):
                elements = nesting.elements(_items(column, "data"), "data")
                cells = elements if elements.ndim == 1 else np.fromiter(elements, object)
                expanded = pd.Series(cells, index, name=name).infer_objects()
        columns.append(expanded)
    return pd.concat(columns, axis=1) if columns else pd.DataFrame(index=index)
