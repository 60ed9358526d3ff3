"""A file's path, read into a table. The name's ending gives the format."""

import gzip
import io
import json
import sys
import zlib
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from cutline.errors import InputError
from cutline.inputs.delimited import read_delimited
from cutline.inputs.duck import in_duckdb, reason
from cutline.inputs.saved import SavedTable, TextTable, header_row
from cutline.inputs.table import Table


def read_table(path: str | PathLike[str], *, delimiter: str | None = None, encoding: str | None = None) -> Table:
    """Parquet, JSON Lines, xlsx or else delimited text, gzipped or not. "-" is delimited text on standard input."""
    name = Path(path).name.lower()
    content = _content(path, zipped=name.endswith(".gz"))
    match Path(name.removesuffix(".gz")).suffix:
        case ".parquet" | ".pq":
            return _parquet(content)
        case ".xlsx" | ".xlsm":
            return _workbook(content)
        case ".jsonl" | ".ndjson":
            return _json_lines(_text(content, encoding))
        case ".json" | ".xls" | ".ods" | ".zip" | ".feather" | ".arrow" | ".pkl" | ".npy" | ".npz" as suffix:
            raise InputError(f"data: {suffix} files are not read. Save it as .csv, .parquet, .jsonl or .xlsx.")
    return read_delimited(_text(content, encoding), delimiter)


def _content(path: str | PathLike[str], zipped: bool) -> bytes:
    try:
        content = sys.stdin.buffer.read() if path == "-" else Path(path).expanduser().read_bytes()
        return gzip.decompress(content) if zipped else content
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"data: cannot read {str(path)!r} ({cause}). Check the path and the file.") from None


def _text(content: bytes, encoding: str | None) -> str:
    """The text, with every line ending in a line feed."""
    encoding = encoding or json.detect_encoding(content)  # UTF-8, unless the first bytes say UTF-16 or UTF-32.
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"encoding: {encoding!r} is not known. Pass one such as cp1252 or utf-16.") from None
    except UnicodeError as error:
        before = content[: getattr(error, "start", 0)]
        line = max(before.count(b"\n"), before.count(b"\r")) + 1
        raise InputError(
            f"data: line {line} is not {encoding} text. Save the file as UTF-8, or name its encoding on the "
            "command line, such as --encoding cp1252."
        ) from None


def _parquet(content: bytes) -> Table:
    import duckdb

    try:
        frame = in_duckdb(content, "FROM read_parquet($file, hive_partitioning = false)")
    except duckdb.Error as error:
        raise InputError(f"data: cannot read the file as Parquet ({reason(error)}). Save it again.") from None
    return SavedTable(frame, places=np.arange(1, len(frame) + 1), unit="row")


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
            raise InputError(f"data: line {number} is not a JSON object. Put one whole object on each line.")
    if not records:
        raise InputError("data: the file is empty. Pass one with a JSON object for each row.")
    # As objects, whole numbers stay whole beside a null.
    return SavedTable(pd.DataFrame(list(records.values()), dtype=object), places=np.array(list(records)), unit="line")


def _workbook(content: bytes) -> Table:
    try:
        with pd.ExcelFile(io.BytesIO(content), engine="openpyxl") as book:
            sheet = next(sheet.title for sheet in book.book.worksheets if sheet.sheet_state == "visible")
            cells = pd.read_excel(book, sheet, header=None, dtype=object, na_filter=False)
    except Exception as error:  # A damaged workbook fails in zipfile, the XML parser or openpyxl, each in its way.
        raise InputError(f"data: cannot read the file as a workbook ({error}). Save it again as .xlsx.") from None
    cells = cells.fillna("").map(lambda cell: str(cell).strip())
    top = header_row(cells.head(200).to_numpy().tolist())
    rows = np.arange(1, len(cells) + 1)
    return TextTable.of_cells(cells.iloc[top:], rows[top:], f"sheet {sheet!r}, row")
