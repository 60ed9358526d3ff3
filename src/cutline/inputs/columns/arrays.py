"""Convert lists, arrays, tensors and any library's Series to NumPy arrays and pandas Series."""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import islice
from typing import Any, TypeAlias

import narwhals as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cutline.errors import Message, input_error, python_or_cli
from cutline.inputs.columns.dtypes import needs_conversion, to_pandas

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Column: TypeAlias = "pd.Series[Any]"

CELLS_IN_BATCH = 2**19
BATCH = 1 << 15  # Arithmetic on this many entries at a time stays in the processor's cache.
FIRST_CELLS = 1_000  # How many cells are inspected to detect what a column holds.


def as_array(values: Any, argument: str) -> Any:
    """`values` as a pandas Series or a NumPy array, with each value's type kept."""
    if isinstance(values, pd.Series):
        return values.map(_tensor_to_list) if values.dtype == object and _is_tensor(first_cell(values)) else values
    if isinstance(values, pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(values)
    if hasattr(values, "to_pylist") and hasattr(getattr(values, "type", None), "extension_name"):
        return pd.Series(values.to_pandas())  # An Arrow array of pandas' periods or intervals.
    series = from_native(values, series_only=True)
    if isinstance(series, nw.Series) and needs_conversion(series):
        return to_pandas(series)
    if isinstance(series, nw.Series):
        # If there is a null, NumPy would turn integers into floats.
        values = series.to_list() if series.null_count() or series.dtype.is_nested() else series.to_numpy()
    elif hasattr(values, "to_pylist"):
        values = values.to_pylist()
    else:
        values = from_tensor(values)
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()
    if hasattr(values, "__array__"):
        return np.asarray(values)
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise input_error(argument, f"got a {type(values).__name__}.", "Pass a list, an array or a Series.")
    items = list(values)
    if _is_tensor(first_cell(items)):
        items = list(map(_tensor_to_list, items))
    try:
        return np.array(items, dtype=object)
    except ValueError:  # The items are arrays that agree only in their first dimension.
        return np.fromiter(items, object)


def as_cells(values: Any, argument: str) -> Column:
    """A Series with one cell for each row, even if the cells hold lists or arrays."""
    cells = values if isinstance(values, list | tuple) else as_array(values, argument)
    if isinstance(cells, pd.Series):
        return cells
    rows = map(_tensor_to_list, cells) if _is_tensor(first_cell(cells)) else cells
    return pd.Series(np.fromiter(rows, object, len(cells)), dtype=object)


def first_cell(values: Any) -> Any:
    """The first value of a column that is not missing. None for a table, a matrix or a column's name."""
    if isinstance(values, str | bytes | Mapping) or len(getattr(values, "shape", [0])) != 1:
        return None
    if hasattr(values, "head"):  # pandas, Polars and narwhals.
        values = values.head(FIRST_CELLS).to_list()
    elif hasattr(values, "to_pylist"):
        values = values[:FIRST_CELLS].to_pylist()
    elif hasattr(values, "detach"):
        values = from_tensor(values)
    cells = islice(values, FIRST_CELLS) if isinstance(values, Iterable) else ()
    return next((cell for cell in cells if not is_missing(cell)), None)


def is_missing(cell: Any) -> bool:
    return cell is None or cell is pd.NA or cell is np.ma.masked or (isinstance(cell, float) and cell != cell)


def is_sequence(cell: Any) -> bool:
    """Whether it is a list, a tuple, or an array or tensor with at least one axis."""
    return isinstance(cell, list | tuple) or len(getattr(cell, "shape", ())) > 0


def from_tensor(value: Any) -> Any:
    """A tensor, or a row that is held as a Series, as a NumPy array. Any other value is unchanged."""
    if hasattr(value, "detach"):
        # A PyTorch tensor may be part of a graph, or in bfloat16. It leaves the GPU first, as Apple's has no float64.
        value = value.detach().cpu()
        return (value.double() if value.is_floating_point() else value).numpy()
    return np.asarray(value) if _is_tensor(value) else value


def _is_tensor(value: Any) -> bool:
    return hasattr(value, "detach") or (hasattr(value, "__array__") and not isinstance(value, np.ndarray | np.generic))


def _tensor_to_list(cell: Any) -> Any:
    return from_tensor(cell).tolist() if _is_tensor(cell) else cell


def as_column(values: Any, argument: str) -> Column:
    array = as_array(values, argument)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        fix = python_or_cli(f"Pass one column; for one-hot rows, pass {argument}.argmax(axis=1).", "Pass one column.")
        if argument in ("actual", "predicted"):
            fix += Message(" For sequences or masks, pass {flatten}.", flatten=True)
        raise input_error(argument, f"needs one value for each row, but has shape {array.shape}.", fix)
    if isinstance(array, pd.Series):
        return array
    return pd.Series(array, dtype=object if array.dtype == object else None, copy=False)


def batches(length: int, size: int = BATCH) -> list[slice]:
    """Slices that cover an array. An empty array has one too."""
    return [slice(start, start + size) for start in range(0, length or 1, size)]


def row_batches(rows: int, columns: int) -> list[slice]:
    """Slices of a matrix's rows that each fit in the CPU cache."""
    return batches(rows, max(CELLS_IN_BATCH // columns, 256))


def top_classes(scores: Floats) -> Ints:
    """`argmax` copies a matrix whose rows are not contiguous, so it gets one batch at a time."""
    return np.concatenate([scores[batch].argmax(axis=1) for batch in row_batches(*scores.shape)], dtype=np.int16)


def as_matrix(columns: Sequence[Any], rows: Ints | None = None, dtype: type = np.float64) -> Floats:
    """A copy of these rows of the columns, in which each column is contiguous.

    The columns may be views into one matrix of rows. Copying in batches then reads each part of it only once.
    """
    size = len(columns[0] if rows is None else rows)
    copy: Floats = np.empty((len(columns), size), dtype)
    for batch in row_batches(size, len(columns)):
        taken = batch if rows is None else rows[batch]
        for target, column in zip(copy[:, batch], columns, strict=True):
            target[:] = column[taken]
    return copy.T


def to_python(value: Any) -> Any:
    """Convert a NumPy scalar to the equivalent Python value. Any other value is unchanged."""
    return value.item() if isinstance(value, np.generic) else value


def from_native(value: Any, **options: bool) -> Any:
    """Wrap another library's table or series with narwhals, and return anything else as it is.

    narwhals refuses a pandas table in which a name is repeated. For a type that it does not know, it first searches
    every installed package for plugins, which takes longer than a small evaluation.
    """
    if value is None or isinstance(value, str | list | tuple | dict | np.ndarray | pd.DataFrame):
        return value
    return nw.from_native(value, pass_through=True, **options)
