"""Lists, arrays, tensors and any library's Series, as the few array types that the rest trusts."""

from collections.abc import Iterable, Mapping, Set
from typing import Any, TypeAlias

import narwhals as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cutline.errors import InputError

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Column: TypeAlias = "pd.Series[Any]"

BATCH = 1 << 15  # Entries at a time, so that the steps of some arithmetic stay in the processor's cache.


def as_array(values: Any, argument: str) -> Any:
    """`values` as a pandas Series or a NumPy array, with each value's type kept."""
    if isinstance(values, pd.Series):
        return values
    if isinstance(values, pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(values)
    series = nw.from_native(values, series_only=True, pass_through=True)
    if isinstance(series, nw.Series):
        # Beside a null, NumPy would turn whole numbers into floats.
        values = series.to_list() if series.null_count() or series.dtype.is_nested() else series.to_numpy()
    elif hasattr(values, "to_pylist"):
        values = values.to_pylist()
    elif hasattr(values, "detach"):  # A PyTorch tensor may be on a GPU, in bfloat16, or part of a graph.
        values = (values.double() if values.is_floating_point() else values).detach().cpu().numpy()
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()
    if hasattr(values, "__array__"):
        return np.asarray(values)
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise InputError(f"{argument}: got a {type(values).__name__}. Pass a list, an array or a Series.")
    return np.array(list(values), dtype=object)


def as_column(values: Any, argument: str) -> Column:
    array = as_array(values, argument)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(
            f"{argument}: needs one value for each row, but has shape {array.shape}. "
            f"Pass one column; for one-hot rows, pass {argument}.argmax(axis=1)."
        )
    if isinstance(array, pd.Series):
        return array
    return pd.Series(array, dtype=object if array.dtype == object else None, copy=False)


def batches(length: int, size: int = BATCH) -> list[slice]:
    """Slices that cover an array. An empty array has one too."""
    return [slice(start, start + size) for start in range(0, length or 1, size)]


def plain(value: Any) -> Any:
    """A NumPy scalar as the Python value that it prints as."""
    return value.item() if isinstance(value, np.generic) else value
