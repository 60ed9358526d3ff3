"""Read a file into a table. The file's extension gives its format."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import InputError, Message, input_error, python_or_cli
from cutline.inputs.columns.limits import FIRST_ROWS, MAX_CLASSES
from cutline.inputs.columns.table import FileTable, Table
from cutline.readers.delimited import read_delimited
from cutline.readers.duckdb_reader import in_duckdb, parquet_names, parquet_types, reason, to_frame
from cutline.readers.text_table import HEADER_SEARCH_ROWS, TextTable, header_row

PARQUET = (".parquet", ".pq")
WORKBOOK = (".xlsx", ".xlsm")
LONG = 4_000_000  # A file of more bytes than this is previewed.
OTHER_ENCODING = python_or_cli(
    'read it with pandas.read_csv(path, encoding="cp1252") or the like and pass the table',
    "name its encoding, such as --encoding cp1252",
)


def read_table(
    path: str | PathLike[str],
    *,
    delimiter: str | None = None,
    encoding: str | None = None,
    preview: Callable[[Table], None] = lambda first_rows: None,
) -> Table:
    """Read Parquet, JSON Lines, xlsx or delimited text, gzipped or not. "-" is delimited text on standard input.

    `preview` may refuse a long file by its first rows, before the wait for the rest.
    """
    name = Path(path).name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix in (".json", ".xls", ".ods", ".zip", ".feather", ".arrow", ".pkl", ".npy", ".npz"):
        raise input_error("data", f"{suffix} files are not read.", "Save it as .csv, .parquet, .jsonl or .xlsx.")
    content = _content(path, zipped=name.endswith(".gz"))

    def read(most: int | None) -> Table:
        if suffix in PARQUET:
            return _parquet(content, most)
        if suffix in WORKBOOK:
            return _workbook(content, most)
        text = _text(content, encoding, most)
        return _json_lines(text) if suffix in (".jsonl", ".ndjson") else read_delimited(text, delimiter)

    # A workbook is compressed and slow to read, so it is previewed at a smaller size, and with fewer rows.
    long, most = (LONG // 20, MAX_CLASSES + 2 * HEADER_SEARCH_ROWS) if suffix in WORKBOOK else (LONG, FIRST_ROWS)
    first_rows = None
    with suppress(InputError):  # The preview may end inside a quote. A real error recurs on the whole file.
        first_rows = read(most) if len(content) > long else None
    if first_rows:
        preview(first_rows)
    return read(None)


def _content(path: str | PathLike[str], zipped: bool) -> bytes:
    try:
        content = sys.stdin.buffer.read() if path == "-" else Path(path).expanduser().read_bytes()
        return gzip.decompress(content) if zipped else content
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise input_error("data", f"cannot read {str(path)!r} ({cause}).", "Check the path and the file.") from None


def _text(content: bytes, encoding: str | None, most: int | None) -> str:
    """The text or its first lines, each ending in a line feed."""
    encoding = encoding or json.detect_encoding(content)  # UTF-8, unless the first bytes say UTF-16 or UTF-32.
    try:
        lines = io.TextIOWrapper(io.BytesIO(content), encoding)
        return ("".join(islice(lines, most)) if most else lines.read()).removeprefix("\ufeff")
    except LookupError:
        raise input_error(
            "encoding", f"{encoding!r} is not known.", "Pass one such as cp1252 or utf-16.", value=encoding
        ) from None
    except UnicodeError as error:
        before = content[: getattr(error, "start", 0)]
        line = max(before.count(b"\n"), before.count(b"\r")) + 1
        raise input_error(
            "data", f"line {line} is not {encoding} text.", Message("Save the file as UTF-8, or {}.", OTHER_ENCODING)
        ) from None


def _parquet(content: bytes, most: int | None) -> Table:
    import duckdb

    try:
        with in_duckdb(content) as (engine, file):
            relation = engine.read_parquet(file, hive_partitioning=False)
            frame = to_frame(relation.limit(most) if most else relation)
            names = parquet_names(engine.execute("FROM parquet_schema(?)", [file]).df())
            types = parquet_types(engine, [file])
    except duckdb.Error as error:
        raise input_error("data", f"cannot read the file as Parquet ({reason(error)}).", "Save it again.") from None
    for own, name in zip(frame.columns, names, strict=True):
        if name in types:
            frame[own] = types[name].restore(frame[own])
    return FileTable(frame.set_axis(names, axis=1), places=np.arange(1, len(frame) + 1), unit="row")


def _json_lines(text: str) -> Table:
    records = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            records[number] = json.loads(line)
        except ValueError:
            records[number] = None
        if not isinstance(records[number], dict):
            raise input_error("data", f"line {number} is not a JSON object.", "Put one whole object on each line.")
    if not records:
        raise input_error("data", "the file is empty.", "Pass one with a JSON object for each row.")
    # With the type object, integers do not become floats in a column that has a null.
    return FileTable(pd.DataFrame(list(records.values()), dtype=object), places=np.array(list(records)), unit="line")


def _workbook(content: bytes, most: int | None) -> Table:
    try:
        with pd.ExcelFile(io.BytesIO(content), engine="openpyxl") as book:
            sheet, *others = (sheet.title for sheet in book.book.worksheets if sheet.sheet_state == "visible")
            cells = pd.read_excel(book, sheet, header=None, dtype=object, na_filter=False, nrows=most)
            failed = _formula_errors(book.book[sheet], cells)
    except (
        Exception
    ) as error:  # A damaged workbook fails in zipfile, the XML parser or openpyxl, with any kind of error.
        raise input_error("data", f"cannot read the file as a workbook ({error}).", "Save it again as .xlsx.") from None
    cells = cells.fillna("").map(lambda cell: str(cell).strip())
    head = cells.head(HEADER_SEARCH_ROWS).to_numpy().tolist()
    top, rows = header_row(head), np.arange(1, len(cells) + 1)
    hint = f"Only the first sheet, {sheet!r}, is read: move the predictions' sheet to the front." if others else ""
    above = list(enumerate(head[:top], 1))
    errors = {(row, head[top][column - 1]): error for (row, column), error in failed.items()}
    unit = f"sheet {sheet!r}, row"
    return TextTable.of_cells(cells.iloc[top:], rows[top:], unit, above=above, hint=hint, errors=errors)


def _formula_errors(sheet: Any, cells: pd.DataFrame) -> dict[tuple[int, int], str]:
    """The text of the cells that hold an error, by row and column. pandas reads them, and only them, as NaN."""
    failed = np.flatnonzero(cells.isna().any(axis=1))
    rows = sheet.iter_rows(max_row=int(failed[-1]) + 1) if len(failed) else []
    return {(cell.row, cell.column): cell.value for row in rows for cell in row if cell.data_type == "e"}
