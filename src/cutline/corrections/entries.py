"""Reads corrections from a dict, a table or a file into one form."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from cutline.corrections.spelling import read_text
from cutline.errors import InputError, input_error, listed
from cutline.inputs.columns.arrays import to_python
from cutline.inputs.columns.table import Table
from cutline.readers.files import read_table
from cutline.readers.text_table import TextTable

OTHER_COLUMNS = ("actual", "corrected", "note", "position", "fingerprint")
FORMS = "Pass an explorer's .corrections, the path of a downloaded corrections file, or {index: label}."


@dataclass(frozen=True)
class Entry:
    """One correction as it was given. None stands for a field that was left out."""

    row: Any
    corrected: Any
    actual: Any = None
    position: Any = None
    fingerprint: str | None = None
    from_file: bool = False  # Whether its values were written as text, which a spreadsheet may have changed.


def read_entries(given: Any, are_numbers: bool, levels: int) -> list[Entry]:
    """The corrections that change a label. Those with only a note are left out. The index has this many `levels`."""
    if isinstance(given, Mapping | pd.Series):
        return [Entry(to_python(row), to_python(label)) for row, label in given.items()]
    if isinstance(given, pd.DataFrame):
        table = Table(given)
        return _from_table(table, _row_texts(table, "row") if "row" in given else None, are_numbers)
    if not isinstance(given, str | PathLike):
        raise input_error("corrections", f"got a {type(given).__name__}.", FORMS)
    try:
        table = read_table(given)
    except InputError as error:
        problem = str(error).removeprefix("data: ").removesuffix(error.fix or "").rstrip()
        raise input_error("corrections", problem, error.fix or "") from None
    if levels > 1 and isinstance(table, TextTable) and table.names[levels : levels + 2] == ["actual", "corrected"]:
        # `DataFrame.to_csv` writes each level of a MultiIndex in a column of its own.
        cells = table.frame.iloc[:, :levels].to_numpy(object)
        keys = [tuple(str(cell).strip() for cell in line) for line in cells]
        return _from_table(replace(table, frame=table.frame.iloc[:, levels:]), keys, are_numbers)
    first = str(table.names[0])  # `DataFrame.to_csv` writes the index there.
    row_column = "row" if table.has("row") or first in OTHER_COLUMNS else first
    _require(table, row_column)
    return _from_table(table, _row_texts(table, row_column), are_numbers)


def _row_texts(table: Table, name: str) -> list[str]:
    return [
        read_text(str(None if pd.isna(one) is True else to_python(one)))
        for one in table.column(name, "corrections").astype(object)
    ]


def _from_table(table: Table, keys: list[Any] | None, are_numbers: bool) -> list[Entry]:
    """`keys` is the rows' index as a file's text has it. Any other table lies under that index."""
    _require(table, "corrected")
    size, from_file = len(table.frame), keys is not None

    def values(name: str, as_numbers: bool = False) -> list[Any]:
        if not table.has(name):
            return [None] * size
        column = table.column(name, "corrections")
        if as_numbers and isinstance(table, TextTable):
            column = pd.Series(table.numbers(column, "corrections"))
        return [None if np.ndim(one) == 0 and pd.isna(one) else to_python(one) for one in column.astype(object)]

    rows = table.frame.index.tolist() if keys is None else keys
    fingerprints = values("fingerprint") if from_file else [table.frame.attrs.get("fingerprint")] * size
    labels = [values(name, are_numbers) for name in ("corrected", "actual")]
    fields = zip(rows, *labels, values("position", as_numbers=True), fingerprints, [from_file] * size, strict=True)
    return [entry for entry in (Entry(*one) for one in fields) if entry.corrected is not None]


def _require(table: Table, name: str) -> None:
    if not table.has(name):
        raise input_error("corrections", f"there is no column {name!r}, only {listed(table.names)}.", FORMS)
