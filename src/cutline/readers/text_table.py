"""A table whose cells are text, as CSV files and workbooks give it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median_low
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import InputError, Message, input_error, warn, with_hint
from cutline.inputs.columns.arrays import Column, Floats, Ints
from cutline.inputs.columns.spelling import (
    MISSING_NUMBER_WORDS,
    is_formula_error,
    normalised,
    read_label,
    read_labels,
    read_number,
)
from cutline.inputs.columns.table import FileTable, Table

HEADER_SEARCH_ROWS = 200  # The rows among which the header is looked for.
NAME_ALL_COLUMNS = "Name every column; in R, write the table with row.names = FALSE."


class TextLabels(Table):
    """A table whose labels are text, so that their type is inferred and their spelling is checked."""

    def labels(self, values: Sequence[Any]) -> list[Any]:
        return read_labels(values)

    def check_spelling(self, columns: Mapping[str, Column], kind: str = "class") -> None:
        # The most common spelling comes first, so that the error points at the rare one.
        found = [(argument, value) for argument, one in columns.items() for value in one.value_counts().index]
        labels = self.labels([value for _, value in found])
        texts = [label for label in labels if isinstance(label, str)]
        usual = {normalised(text): text for text in reversed(texts)}
        for (argument, value), label in zip(found, labels, strict=True):
            if (usual_spelling := usual.get(normalised(label), label)) != label:
                bad = (columns[argument] == value).to_numpy()
                other = Message("list every class with {labels}") if kind == "class" else "rename one"
                fix = Message("Spell them alike, or {}.", other)
                raise self.row_error(argument, columns[argument], bad, fix, f"but other rows have {usual_spelling!r}")
        words = {text for text in texts if isinstance(read_label(text), str)}
        if errors := [value for argument, value in found if argument != "predicted" and is_formula_error(value)]:
            warn(
                f"The label {errors[0]!r} is counted as a {kind}, but looks like the error of a spreadsheet formula. "
                "Fix the formula, or leave those cells empty."
            )
        elif len(words) == 1 < len(set(texts)) and normalised(word := words.pop()) in MISSING_NUMBER_WORDS:
            warn(f"The label {word!r} is counted as a {kind}. If it marks a missing value, leave those cells empty.")


@dataclass(frozen=True, eq=False, kw_only=True)
class TextTable(TextLabels, FileTable):
    """Cells of text, where only an empty one is missing. A column is parsed as numbers or labels when it is used."""

    delimiter: str | None = None
    above: Sequence[tuple[int, Sequence[str]]] = ()  # The place and cells of each row that was taken for a title.
    hint: str = ""  # Another possible reason why a column is not found.
    errors: Mapping[tuple[int, Hashable], str] = field(default_factory=dict)  # Formula errors, by row and column.
    _display_columns: dict[Hashable, Column] = field(default_factory=dict)

    @classmethod
    def of_cells(cls, cells: pd.DataFrame, places: Ints, unit: str, **others: Any) -> "TextTable":
        """Build it from a grid whose first row is the header. Empty rows and unnamed empty columns are dropped."""
        names, filled = cells.iloc[0].to_numpy(), (cells != "").to_numpy()
        rows, columns = 1 + np.flatnonzero(filled[1:].any(axis=1)), np.flatnonzero(filled.any(axis=0))
        named = np.flatnonzero(filled[0])[-1]
        for row in rows[(cells.iloc[:, named] == names[named]).to_numpy()[rows]]:
            if (cells.iloc[row].to_numpy() == names).all():
                raise input_error("data", f"{unit} {places[row]} repeats the header.", "Delete it.")
        frame = cells.where(filled).take(rows).take(columns, axis=1)
        frame = frame.set_axis(names[columns], axis=1).reset_index(drop=True)
        return cls(frame, places=places[rows], unit=unit, **others)

    def find(self, name: Hashable, argument: str) -> Hashable:
        try:
            return super().find(name, argument)
        except InputError as error:
            for place, cells in self.above:
                if sum(map(bool, cells)) > 1 and normalised(name) in map(normalised, cells):
                    raise input_error(
                        "data",
                        f"{self.unit} {place} names {name!r}, but is narrower than the rows, so it was taken for a "
                        "title.",
                        NAME_ALL_COLUMNS,
                    ) from None
            raise (with_hint(error, self.hint) if self.hint else error) from None

    def numbers(self, column: Column, argument: str, fix: str = "Fix it.") -> Floats:
        if column.name not in self.names or column.dtype.kind != "O":  # Given as an array, beside the file.
            return super().numbers(column, argument, fix)
        texts = column.to_numpy(object, na_value="nan")
        if self.delimiter != ";":  # Semicolons are used where 1.234 means 1234.
            try:
                return texts.astype(np.float64)
            except ValueError:
                pass
        codes, distinct = pd.factorize(texts)
        return self._formatted_numbers(column, codes, distinct, argument, fix)[codes]

    def _formatted_numbers(self, column: Column, codes: Ints, texts: Any, argument: str, fix: str) -> Floats:
        """Parse numbers such as 1,234.5 or 50%. A column has one decimal mark, so 0,5 decides what 1,234 is."""

        def refusal(bad: Any, detail: str, fix: str) -> InputError:
            return self.row_error(argument, column, np.asarray(bad)[codes], fix, detail)

        readings = [[read_number(text, point) for text in texts] for point in ".,"]
        unreadable = np.array([[number is None for number in reading] for reading in readings])
        if unreadable.all(axis=0).any():
            raise refusal(unreadable.all(axis=0), "not a number", fix)
        if unreadable.any(axis=1).all():
            raise refusal(min(unreadable, key=np.sum), "but other rows have another decimal mark", "Keep to one.")
        values, *other = (np.array(one, np.float64) for one in readings if None not in one)
        known = np.isfinite(values)
        if other and (ambiguous := known & (values != other[0])).any():
            raise refusal(
                ambiguous, "which may mark decimals or thousands", "Save it with no thousands, or 4 decimals."
            )
        percent = np.array([text.endswith("%") for text in texts], bool)
        if percent.any() and (bare := known & ~percent & (values != 0)).any():
            raise refusal(bare, "but other rows are percentages", "Write them all one way.")
        return values

    def describe(self, column: Column, position: int) -> str:
        value = column.iloc[position]
        error = self.errors.get((self.places[column.index[position]], column.name)) if self.errors else None
        if error or is_formula_error(value):
            return f"{error or value!r}, the error of a spreadsheet formula"
        return super().describe(column, position)

    def take(self, positions: Ints, names: Sequence[Hashable]) -> pd.DataFrame:
        frame = super().take(positions, names).copy()
        for name in set(names) - set(frame.columns[frame.columns.duplicated()]):
            if name not in self._display_columns:
                self._display_columns[name] = self._for_display(self.frame[[name]].iloc[:, 0])
            frame[name] = self._display_columns[name].array[positions]
        return frame

    def _for_display(self, column: Column) -> Column:
        """Convert a column to numbers or booleans if all its cells are. IDs such as 007 stay text."""
        texts = column.dropna()
        if all(isinstance(read_label(text), int) for text in texts):
            distinct = texts.unique().tolist()
            labels = pd.Series(pd.array(self.labels(distinct)), distinct).reindex(column)
            return labels if labels.hasnans else pd.Series(labels.tolist())
        try:
            numbers = self.numbers(column, "data")
        except InputError:
            return column
        is_text = np.isnan(numbers).all() or texts.str.fullmatch(r"0\d+|\d{16,}|.*_.*").any()
        return column if is_text else pd.Series(numbers)


def header_row(rows: Sequence[Sequence[str]]) -> int:
    """The position of the header: the first row that is as wide as the table, which a title is not."""
    widths = [max((position for position, cell in enumerate(row, 1) if cell), default=0) for row in rows]
    if not any(widths):
        raise input_error("data", "the file is empty.", "Pass one with a header and a row for each prediction.")
    # Of all rows but one, so that one long row in a tiny file is not taken for the header.
    usual = median_low(sorted(filter(None, widths))[:-1] or [1])
    wide = (n for n, row in enumerate(rows) if widths[n] >= usual and sum(map(bool, row)) > 1)
    return next(wide, next(n for n, width in enumerate(widths) if width))
