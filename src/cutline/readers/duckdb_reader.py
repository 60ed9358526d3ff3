"""Read files with DuckDB, and convert its results to pandas."""

import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from cutline.inputs.columns.dtypes import FLOAT_DIGITS, ArrowType, decimals
from cutline.readers.arrow_schema import arrow_types

WIDE_INTEGERS = ("HUGEINT", "UHUGEINT", "BIGNUM")


@contextmanager
def in_duckdb(content: bytes) -> Iterator[tuple[Any, str]]:
    """A connection, and the path of a file that holds `content`.

    DuckDB would take the user's own path for a pattern or a URL, so it only ever sees a copy.
    """
    import duckdb

    with TemporaryDirectory() as folder, duckdb.connect(config={"autoinstall_known_extensions": False}) as engine:
        file = Path(folder, "table")
        file.write_bytes(content)
        engine.execute("SET enable_progress_bar = false")
        yield engine, str(file)


def to_frame(relation: Any) -> pd.DataFrame:
    """A relation's rows. DuckDB's own conversion rounds wide numbers to floats, so those are fetched as text."""
    types = list(map(str, relation.types))
    scales = list(map(_scale_of_wide, types))
    columns = (f"#{n}{'' if scale is None else '::VARCHAR'} AS c{n}" for n, scale in enumerate(scales, 1))
    found = relation.project(", ".join(columns)).df()
    for name, kind, scale in zip(found.columns, types, scales, strict=True):
        if scale is not None:
            found[name] = decimals(found[name], scale)
        elif kind == "DATE":
            found[name] = found[name].to_numpy().astype("datetime64[D]").astype(object)
        elif kind == "TIMESTAMPTZ_NS":
            found[name] = pd.to_datetime(found[name], utc=True)
        elif kind == "BLOB":
            found[name] = found[name].map(bytes, na_action="ignore")
    return pd.DataFrame(found.set_axis(relation.columns, axis=1))


def _scale_of_wide(kind: str) -> int | None:
    """The number of decimal places of a type that has more digits than a float. None for any other type."""
    if decimal := re.fullmatch(r"DECIMAL\((\d+), ?(\d+)\)", kind):
        return int(decimal[2]) if int(decimal[1]) > FLOAT_DIGITS else None
    return 0 if kind in WIDE_INTEGERS else None


def parquet_types(engine: Any, files: list[str]) -> dict[Hashable, ArrowType]:
    """The columns' types in the Arrow schemas of Parquet files, where the files agree."""
    query = "SELECT DISTINCT value FROM parquet_kv_metadata(?) WHERE key = 'ARROW:schema'"
    types: dict[Hashable, ArrowType] = {}
    for (encoded,) in engine.execute(query, [files]).fetchall():
        for name, kind in arrow_types(encoded).items():
            types[name] = kind if types.get(name, kind) == kind else ArrowType()
    return types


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
    """The first line of an engine's error message."""
    return str(error).partition("\n")[0]
