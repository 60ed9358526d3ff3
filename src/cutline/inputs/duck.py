"""DuckDB as a reader of files."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd


def in_duckdb(content: bytes, query: str, **parameters: Any) -> pd.DataFrame:
    """Run a query in which `$file` holds `content`.

    DuckDB would take the user's own path for a pattern or a URL, so it only ever sees a copy.
    """
    import duckdb

    with TemporaryDirectory() as folder, duckdb.connect(config={"autoinstall_known_extensions": False}) as engine:
        file = Path(folder, "table")
        file.write_bytes(content)
        engine.execute("SET enable_progress_bar = false")
        return engine.execute(query, {"file": str(file), **parameters}).df()


def parquet_names(schema: pd.DataFrame) -> list[str]:
    """A file's columns, from its `parquet_schema`. Where two differ only in case, `read_parquet` renames one."""
    names, nested = [], 0  # How many of the entries to come lie inside a column.
    for name, children in zip(schema["name"].iloc[1:], schema["num_children"].iloc[1:].fillna(0), strict=True):
        if nested:
            nested -= 1
        else:
            names.append(name)
        nested += children
    return names


def reason(error: Exception) -> str:
    return str(error).partition("\n")[0]
