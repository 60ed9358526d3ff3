"""Finds the row and the label that each correction names, and refuses any that does not fit these rows."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from cutline.corrections.entries import Entry
from cutline.corrections.fingerprint import fingerprint
from cutline.corrections.spelling import loose_form, may_be_saved_as, read_text
from cutline.errors import input_error, warn
from cutline.inputs.adapters.cells import from_text
from cutline.inputs.columns.arrays import to_python
from cutline.inputs.label_sets import LabelSets
from cutline.inputs.regression import RegressionData
from cutline.tasks.task import Task

Label: TypeAlias = Any  # As in `Rows.actual_values`: a class code, a sorted list of label codes, or a number.
SAME_EVALUATION = "Apply the corrections to the evaluation that they were made on."
NUMBER_TOLERANCE = 1e-5  # A spreadsheet may save only the six digits that it shows.


def match_entries(task: Task, entries: Sequence[Entry]) -> dict[int, Label]:
    """The corrected labels, by the row's place among the counted rows."""
    matcher = _Matcher(task)
    corrected: dict[int, Label] = {}
    for entry in entries:
        row = matcher.row(entry)
        matcher.check_actual(entry, row)
        label = matcher.label(entry.corrected, entry)
        if corrected.setdefault(row, label) != label:
            both = " and to ".join(repr(named(task, one)) for one in (corrected[row], label))
            raise input_error("corrections", f"row {entry.row!r} is corrected to {both}.", "Keep one of the two.")
    if any(entry.fingerprint and entry.fingerprint != fingerprint(task) for entry in entries):
        warn(
            "These corrections were made on an evaluation with other rows or labels. They were applied by index, so "
            "check that each index stands for the same row in both."
        )
    return corrected


def named(task: Task, label: Label) -> Any:
    """A label in the user's terms: a class, a tuple of labels, or a number."""
    names = task.rows.classes.names
    if isinstance(task.rows, RegressionData):
        return float(label)
    return tuple(names[code] for code in label) if isinstance(label, list) else names[label]


class _Matcher:
    def __init__(self, task: Task) -> None:
        assert task.rows.source is not None
        self.task, self.source = task, task.rows.source

    def row(self, entry: Entry) -> int:
        position, kept = self._position(entry), self.source.kept
        if kept is None:
            return position
        row = int(kept.searchsorted(position))
        if row == len(kept) or kept[row] != position:
            problem = f"row {entry.row!r} was left out of this evaluation."
            raise input_error("corrections", problem, "Correct it in the data, and evaluate that again.")
        return row

    def check_actual(self, entry: Entry, row: int) -> None:
        if entry.actual is None:
            return
        [own], stated = self.task.rows.actual_values(np.array([row])), self.label(entry.actual, entry)
        if own == stated or (isinstance(own, float) and math.isclose(own, stated, rel_tol=NUMBER_TOLERANCE)):
            return
        own, stated = named(self.task, own), named(self.task, stated)
        problem = f"row {entry.row!r} was {stated!r} when it was corrected, but here it is {own!r}."
        raise input_error("corrections", problem, SAME_EVALUATION)

    def label(self, given: Any, entry: Entry) -> Label:
        argument, rows = f"corrections for row {entry.row!r}", self.task.rows
        if isinstance(rows, RegressionData):
            if isinstance(given, bool) or not isinstance(given, Real) or not math.isfinite(given):
                raise input_error(argument, f"got {given!r}.", "Pass a finite number.", value=given)
            return float(given)
        if not isinstance(rows, LabelSets):
            return self._class_in_file(str(given), argument) if entry.from_file else rows.classes.code(given, argument)
        labels = from_text(given)
        if not pd.api.types.is_list_like(labels) or isinstance(labels, Mapping):
            fix = 'Pass all of the row\'s labels as a list, such as ["a", "b"], or [] for none.'
            raise input_error(argument, f"got {given!r}.", fix, value=given)
        if entry.from_file:
            return sorted({self._class_named(str(label), argument) for label in labels})
        return sorted({rows.classes.code(to_python(label), argument) for label in labels})

    def _position(self, entry: Entry) -> int:
        """The index finds the row. The stated position only chooses among the rows that the index may stand for."""
        index = self.source.index
        found = self._positions_of(entry)
        if isinstance(entry.position, int | float) and 0 <= entry.position < len(index):
            position = int(entry.position)
            # Positions mean nothing in other data. Without a fingerprint, the index there must match exactly.
            is_same_data = entry.fingerprint == fingerprint(self.task)
            if position in found and (is_same_data or entry.fingerprint is None):
                return position
            own = str(to_python(index[position]))
            if entry.from_file and isinstance(entry.row, str) and may_be_saved_as(own, entry.row):
                if is_same_data:
                    return position
                if entry.fingerprint is None:
                    problem = f"row {entry.row!r} may be {own!r} as a spreadsheet rewrote it, or another row."
                    raise input_error("corrections", problem, "Write the index as it is in the data.")
        if not found:
            fix = f"Name a row by its index, such as {to_python(index[0])!r}. {SAME_EVALUATION}"
            raise input_error("corrections", f"there is no row {entry.row!r}.", fix, value=entry.row)
        if len(found) > 1:
            problem = f"{len(found):,} rows have the index {entry.row!r}."
            raise input_error("corrections", problem, "Evaluate a table with a unique index: see .reset_index().")
        return found[0]

    def _positions_of(self, entry: Entry) -> list[int]:
        index = self.source.index
        key = entry.row
        if entry.from_file and isinstance(key, tuple):
            return self._positions_by_levels.get(key, [])
        if entry.from_file:
            if index.dtype.kind not in "iu" or not key.removeprefix("-").isdecimal():
                return self._positions_by_text.get(key.strip(), [])
            key = int(key)
        if isinstance(index, pd.MultiIndex) and not (isinstance(key, tuple) and len(key) == index.nlevels):
            return []
        try:
            found = index.get_loc(key)  # Unlike `get_indexer_for`, it makes no pass over a unique index.
        except (KeyError, TypeError, pd.errors.InvalidIndexError):
            return []
        if isinstance(found, int | np.integer):
            return [int(found)]
        return [int(position) for position in np.arange(len(index))[found]]

    @cached_property
    def _positions_by_text(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        index = self.source.index
        for position, key in enumerate(index.tolist()):
            positions[str(key).strip()].append(position)
        if isinstance(index, pd.DatetimeIndex) and index.tz is None and index.is_normalized:
            positions.update({text[:10]: found for text, found in positions.items()})  # `to_csv` writes only the date.
        return positions

    @cached_property
    def _positions_by_levels(self) -> dict[tuple[str, ...], list[int]]:
        index, positions = self.source.index, defaultdict(list)
        # `astype` writes dates as `to_csv` does, which leaves out a time of midnight.
        levels = [index.get_level_values(level).astype(str) for level in range(index.nlevels)]
        for position, key in enumerate(zip(*levels, strict=True)):
            positions[tuple(str(part).strip() for part in key)].append(position)
        return positions

    def _class_in_file(self, cell: str, argument: str) -> int:
        text = read_text(cell)
        alike = self._codes_by_loose_form.get(loose_form(text), [])
        return alike[0] if len(alike) == 1 else self._class_named(text, argument)

    def _class_named(self, text: str, argument: str) -> int:
        """A file holds the classes' names, which come before their ids where the two could be confused."""
        code = self._codes_by_text.get(text)
        return self.task.rows.classes.code(text, argument) if code is None else code

    @cached_property
    def _codes_by_text(self) -> dict[str, int]:
        return {str(name): code for code, name in enumerate(self.task.labels)}

    @cached_property
    def _codes_by_loose_form(self) -> dict[Hashable, list[int]]:
        codes = defaultdict(list)
        for text, code in self._codes_by_text.items():
            codes[loose_form(text)].append(code)
        return codes
