"""Converts an array or a tensor of any layout and range to 8-bit pixels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.inputs.columns.arrays import Floats, from_tensor

CHANNELS = (1, 3, 4)
DARKEST_PEAK = 32  # Values that all lie below this are not taken to be on a scale of 0 to 255, where they look black.


def to_pixels(image: Any) -> NDArray[np.uint8]:
    """Pixels of the shape (height, width), or (height, width, 3 or 4)."""
    array = _channels_last(_as_array(image))
    if array.dtype != np.uint8:
        values = array.astype(np.float64)
        if values.shape[2] == 4:
            opacity = values[..., 3:]
            values = np.dstack([_scaled(values[..., :3]), opacity / (255 if opacity.max() > 1 else 1)])
        else:
            values = _scaled(values)
        array = (np.nan_to_num(values).clip(0, 1) * 255).round().astype(np.uint8)
    return array[..., 0] if array.shape[2] == 1 else array


def _as_array(image: Any) -> NDArray[Any]:
    array = np.asarray(from_tensor(image))
    if array.dtype == object and array.ndim == 1:  # pandas reads nested lists from Parquet as arrays of arrays.
        return np.stack([_as_array(part) for part in array])
    return array


def _channels_last(array: NDArray[Any]) -> NDArray[Any]:
    if array.ndim == 2:
        return array[..., np.newaxis]
    if array.ndim == 3 and array.shape[2] in CHANNELS:
        return array
    if array.ndim == 3 and array.shape[0] in CHANNELS:
        return np.moveaxis(array, 0, 2)
    raise ValueError(f"An array of shape {array.shape} is not an image.")


def _scaled(values: Floats) -> Floats:
    """Values from 0 to 1. A range other than 0 to 1 or 0 to 255 is stretched from its lowest to its highest value."""
    finite = values[np.isfinite(values)]
    low, high = finite.min(), finite.max()
    if low >= 0 and high <= 1:
        return values
    if low == high or (low >= 0 and DARKEST_PEAK <= high <= 255):
        return values / 255
    stretched: Floats = (values - low) / (high - low)
    return stretched
