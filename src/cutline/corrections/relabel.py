"""Makes the task whose rows have the corrected labels."""

import json
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from cutline.corrections.entries import read_entries
from cutline.corrections.fingerprint import can_be_corrected
from cutline.corrections.matching import Label, match_entries
from cutline.errors import input_error
from cutline.inputs.adapters.cells import from_text
from cutline.inputs.columns.arrays import to_python
from cutline.inputs.indicator_matrix import IndicatorMatrix
from cutline.inputs.label_sets import LabelSets
from cutline.inputs.regression import RegressionData
from cutline.inputs.rows import Rows, Source
from cutline.lazy.table import NeedsRows
from cutline.tasks.task import Task
from cutline.thresholds.apply import single_value


def relabel(task: Task, corrections: Any) -> Task:
    _check_can_relabel(task)
    rows: Any = task.rows
    entries = read_entries(corrections, are_numbers=isinstance(rows, RegressionData), levels=rows.source.index.nlevels)
    labels = match_entries(task, entries)
    corrected = replace(rows, actual=_with_labels(rows.actual, labels), source=_corrected_source(rows, labels))
    settings = {one.name: getattr(task, one.name) for one in fields(Task) if one.name not in ("rows", "cache")}
    counted: Task = replace(task.from_rows(corrected, task.name), **settings)
    if counted.threshold == task.threshold:
        return counted
    # The default threshold followed from the labels. It stays, and so does the record that it was picked on these rows.
    point = replace(task, goal=None).operating_point(task.headline[0], single_value(task.threshold))
    return replace(counted, explicit_threshold=point)


def _check_can_relabel(task: Task) -> None:
    if task.rows.source is None:
        fix = "Correct the counts, or pass the labels to evaluate() instead."
        raise input_error("relabel", "a matrix of counts has no rows.", fix)
    if not can_be_corrected(task):
        fix = "Correct the labels in the table itself, or collect its rows and evaluate those."
        raise input_error("relabel", "the rows of a lazy table have no index.", fix, kind=NeedsRows)
    if task.projected_prevalence is not None:
        problem = "the weights of a projected evaluation depend on its labels."
        raise input_error("relabel", problem, "Call .relabel() first, and then .at_prevalence().")


def _with_labels(actual: Any, labels: Mapping[int, Label]) -> Any:
    if not isinstance(actual, IndicatorMatrix):
        corrected = actual.astype(np.promote_types(actual.dtype, np.int16))
        corrected[list(labels)] = list(labels.values())
        return corrected
    kept = actual.only(~np.isin(actual.row, list(labels)))
    added = np.array([(row, code) for row, codes in labels.items() for code in codes], int).reshape(-1, 2)
    return IndicatorMatrix.of(actual.shape, np.append(kept.row, added[:, 0]), np.append(kept.label, added[:, 1]))


def _corrected_source(rows: Rows, labels: Mapping[int, Label]) -> Source:
    """The user's table with the corrected labels in its label columns. The table itself is never changed."""
    source, found = rows.source, np.array(list(labels), int)
    assert source is not None
    names = [name for name in source.label_columns if name is not None]
    if not names:
        return source
    cells = {name: dict(values) for name, values in source.corrected_cells.items()}
    records = source.take(found, names).to_dict("records")
    changes = zip(source.positions(found).tolist(), records, rows.actual_values(found), labels.values(), strict=True)
    for position, record, old, new in changes:
        for name, value in _corrected_cells(rows, source, record, old, new):
            cells.setdefault(name, {})[position] = value
    return replace(source, corrected_cells=cells)


def _corrected_cells(
    rows: Rows, source: Source, record: Mapping[Hashable, Any], old: Label, new: Label
) -> Iterator[tuple[Hashable, Any]]:
    """A cell changes only if it holds the old label, since `actual` may have been computed from its column."""
    order, classes = source.label_order, rows.classes
    if isinstance(rows, LabelSets) and len(source.label_columns) == len(order):  # There is a 0/1 column for each label.
        for code, place in enumerate(order):
            if (name := source.label_columns[place]) in record and record[name] == (code in old):
                yield name, type(to_python(record[name]))(code in new)
        return
    if len(source.label_columns) > 1:  # One label was taken from among several columns.
        return
    [(name, cell)] = record.items()
    if isinstance(rows, LabelSets):
        values = [int(code in new) for code in np.argsort(order)] if order else [classes.ids[code] for code in new]
        yield name, _in_the_form_of(cell, values)
    elif isinstance(rows, RegressionData):
        if cell == old:
            yield name, new
    elif isinstance(cell, Hashable) and classes.get(cell) == old:
        yield name, classes.ids[new]


def _in_the_form_of(cell: Any, values: list[Any]) -> Any:
    if isinstance(cell, str) and from_text(cell) is not cell:
        return json.dumps(values, ensure_ascii=False, default=str)
    return type(cell)(values) if type(cell) in (set, frozenset, tuple) else values
