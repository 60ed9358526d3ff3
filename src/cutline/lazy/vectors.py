"""A lazy table's column of score vectors, as one column for each element."""

from dataclasses import replace
from typing import Any

import narwhals as nw

from cutline.errors import input_error
from cutline.inputs.adapters.packed_scores import is_packed
from cutline.inputs.columns.arrays import first_cell
from cutline.inputs.columns.limits import check_width
from cutline.lazy.table import Element, LazyTable, fetch, needs_rows, spark_vectors

SPARK_FIELDS = ["type", "size", "indices", "values"]  # How a Spark ML vector is stored in Parquet.
SPARSE = -1  # The length that is given to a stored vector that is not dense.


def with_elements(table: LazyTable, name: Any) -> tuple[LazyTable, list[Element]]:
    """The table with the columns `length`, `e0`, `e1` and so on. There are no elements if the column has no vectors."""
    own = table.engine_name(name, "score")
    frame = _with_vector(table, own)
    if frame is None:
        kind = table.frame.collect_schema()[own]
        if kind.is_nested() or (kind == nw.String and is_packed(table.first_rows(name, "score").column(name, "score"))):
            raise needs_rows("score", "reading scores by name or from text")
        return table, []
    first = fetch(frame.select("length").filter(nw.col("length") != 0).head(1), "reading the first rows")
    width = first_cell(first["length"])
    if width is None:
        raise input_error("score", f"no row of column {name!r} has any scores.", "Pass one score for each class.")
    check_lengths(name, width, width)
    check_width(width, "score")
    # Polars and Spark fail on a position past the end, but not on a null.
    frame = frame.with_columns(vector=nw.when(nw.col("length") == width).then(nw.col("vector")))
    elements = {f"e{position}": nw.col("vector").list.get(position) for position in range(width)}
    return replace(table, frame=frame.with_columns(**elements)), [Element(name, n) for n in range(width)]


def check_lengths(name: Any, shortest: int, longest: int) -> None:
    if shortest == SPARSE:
        raise needs_rows("score", "a sparse vector outside Spark")
    if shortest != longest:
        raise input_error(
            "score",
            f"the rows of column {name!r} have from {shortest:,} to {longest:,} scores.",
            "Give every row one score for each class.",
        )


def _with_vector(table: LazyTable, own: str) -> Any:
    """The frame with the columns `vector`, a list of floats, and its `length`. None if the column has no vectors."""
    frame, vector = table.frame, nw.col(own)
    if frame.implementation.is_spark_like() and own in spark_vectors(frame):
        from pyspark.ml.functions import vector_to_array
        from pyspark.sql.functions import col, when

        frame = nw.from_native(
            frame.to_native().withColumn("vector", when(col(own).isNotNull(), vector_to_array(col(own))))
        )
        return frame.with_columns(length=nw.col("vector").list.len().cast(nw.Int64))
    kind, length = frame.collect_schema()[own], nw.col("vector").list.len().cast(nw.Int64)
    if isinstance(kind, nw.Struct) and [field.name for field in kind.fields] == SPARK_FIELDS:
        length = nw.when(vector.struct.field("type") == 0).then(nw.lit(SPARSE, nw.Int64)).otherwise(length)
        vector = vector.struct.field("values")
    elif not (
        isinstance(kind, nw.List | nw.Array) and kind.inner.is_numeric() and len(getattr(kind, "shape", [0])) == 1
    ):
        return None
    return frame.with_columns(vector=vector.cast(nw.List(nw.Float64))).with_columns(length=length)
