"""Some of a lazy table's rows: those that meet a condition, which stay in the engine, or a sample in memory."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.inputs.columns.arrays import to_python
from cutline.inputs.columns.table import Table
from cutline.inputs.predictions import Predictions
from cutline.inputs.rows import Source
from cutline.inputs.selection import Selection
from cutline.lazy.conditions import typed_column
from cutline.lazy.counting import Binned, count, detail_of
from cutline.lazy.table import LazyTable, fetch

SAMPLE_ROWS = 200_000
RARE_CLASS_ROWS = 20_000  # A binary task's rare class is sampled at a higher rate, to get this many rows.
HASHES = 1_000_003  # Each row gets a pseudo-random whole number below this.


def rows_where(rows: Binned, frame: Any, thresholds: Sequence[float], selection: Selection) -> Binned | None:
    """Count a filtered `rows.query.frame`, exactly at these thresholds. Return None if there are none."""
    query, source = rows.query, rows.query.checked.source
    assert source is not None
    size = int(fetch(frame.select(size=nw.len()), "selecting rows")["size"].iloc[0])
    if not size:
        return None
    checked = replace(query.checked, source=replace(source, dropped=0, selection=selection), warnings=())
    selected = replace(query, frame=frame, size=size, checked=checked)
    if rows.prevalence is not None:  # It holds for all rows together, and is only an estimate for some of them.
        selected = selected.then(lambda rows: replace(rows, prevalence=None))
    # No bin may straddle an edge of the whole's bins, since a page counts both at the same thresholds.
    plan = replace(rows.plan, thresholds=(*rows.plan.thresholds, *thresholds), detail=detail_of(query, rows.plan))
    return count(selected, plan)


def can_be_compared(table: LazyTable, name: Hashable) -> bool:
    """Whether a query's values can be compared with this column in the engine."""
    dtype, stored = table.dtype(name, "by"), table.types.get(name)
    if stored and (stored.extension or stored.duration_unit):
        return False
    return bool(dtype.is_numeric() or dtype in (nw.String, nw.Categorical, nw.Enum, nw.Boolean, nw.Date, nw.Datetime))


def sample(rows: Binned, names: Sequence[Hashable]) -> Predictions:
    """Fetch a random sample with these columns. Its weights undo any difference between the sampling rates."""
    query, table = rows.query, rows.query.table
    rate = min(1, SAMPLE_ROWS / query.size)
    sizes = np.bincount(rows.actual, rows.found["size"], len(rows.classes))
    rare = int(sizes.argmin())
    rare_rate = min(1, max(rate, RARE_CLASS_ROWS / max(sizes[rare], 1))) if rows.binary else rate
    frame = query.frame
    if rate < 1:
        kept = nw.col("draw") < rate * HASHES
        if rare_rate > rate and sizes[rare]:
            labels = list(map(to_python, pd.Series(rows.found["actual"][rows.actual == rare]).unique()))
            kept |= query.among("actual", labels) & (nw.col("draw") < rare_rate * HASHES)
        frame = _with_draws(frame).filter(kept)
    columns = {f"column{position}": typed_column(table, name) for position, name in enumerate(names)}
    found = fetch(frame.select(*query.keys, *query.numbers, **columns), "sampling rows")

    own = {}
    for column, name in zip(columns, names, strict=True):
        is_single = table.dtype(name, "by") == nw.Float32
        own[name] = found[column].astype(np.float32) if is_single else table.restored(found[column], name)
    fields = query.fields(query.with_labels(found))
    fields["source"] = Source(Table(pd.DataFrame(own, found.index)), found.index, None, 0)
    fields["weight"] = found["weight"].to_numpy(np.float64) if "weight" in query.numbers else None
    sampled: Predictions = query.derived(Predictions(**fields))
    if rare_rate == rate:
        return sampled
    return replace(sampled, weight=sampled.weighted(np.where(sampled.actual == rare, rate / rare_rate, 1)))


def _with_draws(frame: Any) -> Any:
    """Add the column `draw`, a hash of the row's position. narwhals has no sampling for lazy tables."""
    native, engine = frame.to_native(), frame.implementation
    if engine.is_duckdb():
        return nw.from_native(native.project(f"*, (hash(row_number() OVER ()) % {HASHES})::INTEGER AS draw"))
    if engine.is_spark_like():
        return nw.from_native(native.selectExpr("*", f"pmod(xxhash64(monotonically_increasing_id()), {HASHES}) draw"))
    draw = nw.get_native_namespace(frame).col("draw").hash(0) % HASHES
    return nw.from_native(native.with_row_index("draw").with_columns(draw))
