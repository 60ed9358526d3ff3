"""CSV and its kin, as cells of text with the line that each row starts on.

DuckDB finds the delimiter, but not the header: left to itself, it skips all rows above a long one.
"""

import csv
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from cutline.errors import InputError, counted
from cutline.inputs.arrays import Ints
from cutline.inputs.duck import in_duckdb
from cutline.inputs.saved import TextTable, header_row

SPACES = " \t\n\xa0"
DIALECT = """header = false, quote = '"', escape = '"', comment = '' """


def read_delimited(text: str, delimiter: str | None) -> TextTable:
    delimiter = "\t" if delimiter in ("tab", r"\t") else delimiter or _delimiter(text)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(f"delimiter: got {delimiter!r}. Pass one character, such as ';', or the word tab.")
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))  # A cell may hold a document.
    head = list(islice(_records(text, 1, delimiter, strict=False), 200))
    first, header = head[header_row([cells for _, cells in head])]
    body = text.split("\n", first - 1)[-1].rstrip("\n")
    cells, lines = _at_once(body, first, delimiter, len(header)) or _row_by_row(body, first, delimiter, header)
    return TextTable.of_cells(cells, lines, "line", delimiter)


def _delimiter(text: str) -> str:
    import duckdb

    sample = text[: text.rfind("\n", 0, 2**18) + 1] if len(text) > 2**18 else text
    query = f"SELECT Delimiter FROM sniff_csv($file, {DIALECT}, null_padding = true, ignore_errors = true)"
    try:
        found = str(in_duckdb(sample.encode(), query).iloc[0, 0])
    except duckdb.Error:
        return ","
    return found if found in sample else ","


def _at_once(body: str, first: int, delimiter: str, width: int) -> tuple[pd.DataFrame, Ints] | None:
    """The usual file, several times faster than row by row. None unless each line is one full row."""
    import duckdb

    query = f"""
        SELECT trim(COLUMNS(*), $spaces) FROM read_csv(
            $file, {DIALECT}, auto_detect = false, delim = $delimiter, columns = $columns, force_not_null = $names
        )"""
    names = [f"c{position}" for position in range(width)]
    columns = dict.fromkeys(names, "VARCHAR")
    try:
        cells = in_duckdb(body.encode(), query, spaces=SPACES, delimiter=delimiter, columns=columns, names=names)
    except duckdb.Error:
        return None
    return (cells, first + np.arange(len(cells))) if len(cells) == body.count("\n") + 1 else None


def _row_by_row(body: str, first: int, delimiter: str, header: list[str]) -> tuple[pd.DataFrame, Ints]:
    """Any file, with true line numbers, which DuckDB does not give past an empty line or a quoted line break."""
    width = len(header)
    named = max(position for position, name in enumerate(header, 1) if name)
    rows, lines = [], []
    for line, cells in _records(body, first, delimiter, strict=True):
        if len(cells) < named or any(cells[width:]):
            mend = "Give it a cell for each column" if len(cells) < named else "Quote values that hold the delimiter"
            raise InputError(
                f"data: line {line} has {counted(len(cells), 'cell')}, but the header on line {first} has {named}. "
                f"{mend}, or pass --delimiter on the command line if it is not {delimiter!r}."
            )
        rows.append((*cells, *[""] * (width - len(cells)))[:width])
        lines.append(line)
    return pd.DataFrame(rows, dtype=object), np.array(lines)


def _records(text: str, first: int, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line that it starts on."""
    lines = (match[0] for match in re.finditer(".*\n|.+", text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=strict)
    line = first
    try:
        for row in reader:
            if any(cells := [cell.strip(SPACES) for cell in row]):
                yield line, cells
            line = first + reader.line_num
    except csv.Error:
        raise InputError(
            f"data: a quote on line {line} does not close at the end of its cell. Close it, and double any inside."
        ) from None
