"""Validates the `images` argument, without reading any image."""

import os
from collections.abc import Hashable, Mapping, Sequence, Set, Sized
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from cutline.errors import Message, input_error
from cutline.images.thumbnail import has_pillow, is_image_object
from cutline.inputs.columns.arrays import first_cell, from_native
from cutline.inputs.rows import Source

FORMS = "Pass a column's name, or a list or an array with one image for each row."
NEEDS_PILLOW = 'Pictures need Pillow. Run pip install pillow, or pip install ".[images]" in your clone of cutline.'


@dataclass(frozen=True, eq=False)
class Images:
    """Either a column of the user's table, or `values` with one image for each row of the input."""

    column: Hashable | None = None
    values: Any = None
    folders: tuple[Path, ...] = field(default_factory=lambda: (Path.cwd(),))  # Where a relative path is looked for.


def check_images(given: Any, source: Source | None, columns: Sequence[Hashable]) -> Images | None:
    """None means an example's own images, or else the first of `columns` that holds some. False means none."""
    if given is False:
        return None
    if given is None:
        return _default_images(source, columns) if source and has_pillow() else None
    if source is None:
        raise input_error("images", "a matrix of counts has no rows.", Message("Leave {images:name} out."))
    if isinstance(given, str | int) and given is not True:
        given = Images(column=given)
    images = given if isinstance(given, Images) else Images(values=given)
    if images.values is None:
        return Images(source.table.find(images.column, "images"), folders=images.folders)
    return Images(values=_checked_values(images.values, source), folders=images.folders)


def require_pillow() -> None:
    if not has_pillow():
        raise ImportError(NEEDS_PILLOW)


def holds_image_objects(source: Source, column: Hashable) -> bool:
    return not source.is_lazy and is_image_object(first_cell(source.table.native(column, "columns")))


def _default_images(source: Source, columns: Sequence[Hashable]) -> Images | None:
    if source.images is not None:
        return Images(values=source.images)
    return next((Images(column) for column in columns if holds_image_objects(source, column)), None)


def _checked_values(values: Any, source: Source) -> Any:
    is_indexed = isinstance(values, Sized) and hasattr(values, "__getitem__")
    if not is_indexed or isinstance(values, bytes | os.PathLike | Mapping | Set) or hasattr(values, "columns"):
        raise input_error("images", f"got a {type(values).__name__}.", FORMS)
    if source.is_lazy:
        raise input_error("images", "a lazy table's rows have no order.", "Pass the name of one of its columns.")
    if len(values) != len(source.index):
        problem = f"has {len(values):,} rows, but actual has {len(source.index):,}."
        raise input_error("images", problem, "Pass one image for each row, including any rows that were left out.")
    if len(shape := getattr(values, "shape", ())) == 2 and hasattr(values, "dtype"):
        fix = "Reshape them to (rows, height, width), with an axis for the channels if they have colour."
        raise input_error("images", f"has shape {tuple(shape)}, so each image is flat.", fix)
    if isinstance(values, pd.Series):
        _check_index(values, source)
        return values.to_numpy(copy=True)
    series = from_native(values, series_only=True)
    return list(values) if isinstance(values, list) else series  # A later shuffle of the list must not reach the page.


def _check_index(values: "pd.Series[Any]", source: Source) -> None:
    """Rows that came without an index pair up with a Series by position."""
    is_positions = source.table.frame is None and np.array_equal(source.index, np.arange(len(values)))
    if isinstance(source.table.frame, nw.DataFrame) or is_positions or values.index.equals(source.index):
        return
    raise input_error(
        "images",
        "its index differs from that of the evaluated rows, so they may not pair up.",
        "Align it with .reindex(), or pass .to_numpy() to pair them by position.",
    )
