"""Open a file that is too large for memory as a lazy table, which DuckDB scans on disk."""

import glob
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cutline.errors import InputError, input_error
from cutline.inputs.columns.spelling import matching_name
from cutline.lazy.table import LazyTable, needs_rows
from cutline.readers.delimited import DIALECT, SPACES, read_delimited
from cutline.readers.duckdb_reader import parquet_names, parquet_types, reason
from cutline.readers.files import PARQUET
from cutline.readers.text_table import TextTable

LARGE = 100_000_000  # Bytes.
DELIMITED = (".csv", ".tsv")
MEMORY = "1GB"  # Past this, DuckDB spills to a temporary folder.


@dataclass(frozen=True, eq=False, kw_only=True)
class LargeFile(LazyTable):
    spill: TemporaryDirectory[str]  # It is deleted when the table is garbage collected.
    connection: Any  # Before DuckDB 1.5, a relation does not keep its connection open.

    def find(self, name: Hashable, argument: str) -> Hashable:
        return super().find(matching_name(name, self.names), argument)

    def are_copies(self, name: Hashable) -> bool:
        if self.head and self.head.are_copies(name):  # The first rows agree, but later ones may not.
            raise needs_rows("data", f"comparing the columns named {name!r}")
        return False


def open_large(file: str, delimiter: str | None, encoding: str | None) -> LargeFile | None:
    """Open a pattern of Parquet files, a large Parquet file or a large, regular CSV file. Otherwise return None."""
    path = Path(file).expanduser().absolute()
    suffix, exists = path.suffix.lower(), path.is_file()
    if suffix in PARQUET and not exists and glob.escape(file) != file:
        if not (files := sorted(glob.glob(str(path), recursive=True))):  # noqa: PTH207 - Path.glob takes no absolute pattern.
            raise input_error("data", f"no file matches {file!r}.", "Check the pattern.")
        return _scan(files, None)
    if not exists or path.stat().st_size < LARGE:
        return None
    if suffix in PARQUET:
        return _scan([str(path)], None)
    head = _regular_head(path, delimiter) if suffix in DELIMITED and encoding is None else None
    return None if head is None else _scan([str(path)], head)


def _regular_head(path: Path, delimiter: str | None) -> TextTable | None:
    """The first rows, if they are UTF-8 with a header on line 1. Semicolons are excluded: they imply decimal commas."""
    try:
        with path.open(encoding="utf-8-sig") as lines:
            first = lines.readlines(2**18)
        head = read_delimited("".join(first), delimiter)
    except (OSError, UnicodeError, InputError):
        return None
    is_complete = head.delimiter and len(head.names) == first[0].count(head.delimiter) + 1
    return head if is_complete and head.delimiter != ";" and not head.above and first[0].strip(SPACES + ",") else None


def _scan(files: list[str], head: TextTable | None) -> LargeFile:
    import duckdb

    spill, literal = TemporaryDirectory(), [glob.escape(file) for file in files]
    settings: dict[str, Any] = {"autoinstall_known_extensions": False, "memory_limit": MEMORY}
    engine = duckdb.connect(config=settings | {"temp_directory": spill.name})
    engine.execute("SET enable_progress_bar = false")
    try:
        if head is None:
            relation = engine.read_parquet(literal, union_by_name=True, hive_partitioning=False)
            names = _clashing_names(engine, literal) or relation.columns
            types = parquet_types(engine, literal)
        else:
            # A query with parameters would be run at once, and its rows kept. Variables leave it lazy.
            names, types = list(map(str, head.names)), {}
            columns, header = {f"c{position}": "VARCHAR" for position in range(len(names))}, "".join(names)
            given = {"file": literal, "delimiter": head.delimiter, "names": columns, "spaces": SPACES, "header": header}
            for name, value in given.items():
                engine.execute(f"SET VARIABLE {name} = ?", [value])
            # Empty rows are skipped, as in a small file. On failure the file is read into memory, to name the line.
            relation = engine.sql(f"""
                SELECT nullif(trim(COLUMNS(*), getvariable('spaces')), '') FROM read_csv(
                    getvariable('file'), {DIALECT}, skip = 1, auto_detect = false, hive_partitioning = false,
                    delim = getvariable('delimiter'), columns = getvariable('names')
                ) WHERE CASE trim(concat(*COLUMNS(*)), getvariable('spaces'))
                    WHEN '' THEN false WHEN getvariable('header') THEN error('a row repeats the header') ELSE true
                END""")
    except duckdb.Error as error:
        raise input_error("data", f"cannot read the file ({reason(error)}).", "Save it again.") from None
    return LargeFile(
        LazyTable.of(relation).frame, header=tuple(names), head=head, types=types, spill=spill, connection=engine
    )


def _clashing_names(engine: Any, files: list[str]) -> list[str] | None:
    """The Parquet files' own names for their columns, if DuckDB has changed one that differs only in case."""
    schemas = engine.execute("SELECT file_name, name, num_children FROM parquet_schema(?)", [files]).df()
    headers = {file: parquet_names(schema) for file, schema in schemas.groupby("file_name")}
    for file, names in headers.items():
        if len({name.lower() for name in names}) < len(names):
            if any(other != names for other in headers.values()):
                raise input_error(
                    "data",
                    f"{file!r} has columns that differ only in letter case, so they cannot be matched with the other "
                    "files' columns.",
                    "Rename one.",
                    value=file,
                )
            return names
    return None
