"""Read CSV and other delimited text as cells of text, with the line that each row starts on.

DuckDB finds the delimiter, but does not read the rows: it skips every row above a long one, and miscounts lines.
"""

import csv
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from cutline.errors import Message, counted, input_error, python_or_cli
from cutline.readers.duckdb_reader import in_duckdb
from cutline.readers.text_table import HEADER_SEARCH_ROWS, NAME_ALL_COLUMNS, TextTable, header_row

SPACES = " \t\n\xa0"
DIALECT = """header = false, quote = '"', escape = '"', comment = '' """
OTHER_DELIMITER = python_or_cli("read it with pandas.read_csv(path, sep=...) and pass the table", "pass --delimiter")


def read_delimited(text: str, delimiter: str | None) -> TextTable:
    delimiter = "\t" if delimiter in ("tab", r"\t") else delimiter or _delimiter(text)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise input_error(
            "delimiter", f"got {delimiter!r}.", "Pass one character, such as ';', or the word tab.", value=delimiter
        )
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))  # A cell may hold a document.
    head = list(islice(_records(text, 1, delimiter, strict=False), HEADER_SEARCH_ROWS))
    top = header_row([cells for _, cells in head])
    first, header = head[top]
    width, named = len(header), max(position for position, name in enumerate(header, 1) if name)
    other = Message("If its delimiter is not {!r}, {}.", delimiter, OTHER_DELIMITER)

    flat, lines = [], []  # A list for each row would keep the garbage collector busy.
    for line, cells in _records(text.split("\n", first - 1)[-1], first, delimiter, strict=True):
        if len(cells) != width and (len(cells) < named or any(cells[width:])):
            fix = "Give it a cell for each column." if len(cells) < named else "Quote values that hold the delimiter."
            row_names = all(len(row) == width + 1 for _, row in head[top + 1 :])
            raise input_error(
                "data",
                f"line {line} has {counted(len(cells), 'cell')}, but the header on line {first} has {named}.",
                fix + " " + (NAME_ALL_COLUMNS if row_names else other),
            )
        flat += cells if len(cells) == width else (cells + [""] * width)[:width]
        lines.append(line)
    grid = pd.DataFrame(np.array(flat, object).reshape(-1, width), dtype=object, copy=False)
    hint = f"The header was taken from line {first}. " + other if named == 1 or first > 1 else ""
    return TextTable.of_cells(grid, np.array(lines), "line", delimiter=delimiter, above=head[:top], hint=hint)


def _delimiter(text: str) -> str:
    import duckdb

    sample = text[: text.rfind("\n", 0, 2**18) + 1] if len(text) > 2**18 else text
    query = f"SELECT Delimiter FROM sniff_csv($file, {DIALECT}, null_padding = true, ignore_errors = true)"
    try:
        with in_duckdb(sample.encode()) as (engine, file):
            found = str(engine.execute(query, {"file": file}).fetchone()[0])
    except duckdb.Error as error:
        raise input_error(
            "data", "no delimiter was found.", Message("Close any open quote, or {}.", OTHER_DELIMITER)
        ) from error
    return found if found in sample else ","  # For a single column, DuckDB names an arbitrary delimiter.


def _records(text: str, first: int, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line that it starts on."""
    lines = map(re.Match.group, re.finditer(".*\n|.+", text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=strict)
    line = first
    try:
        for row in reader:
            if any(cells := [cell.strip(SPACES) for cell in row]):
                yield line, cells
            line = first + reader.line_num
    except csv.Error:
        raise input_error(
            "data", f"a quote on line {line} does not close at the end of its cell.", "Close it, and double any inside."
        ) from None
