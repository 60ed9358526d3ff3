"""Prepares values for the commands' JSON output."""

import math
from collections.abc import Mapping
from typing import Any

from cutline.inputs.columns.arrays import to_python


def finite(value: Any) -> Any:
    """Plain lists, dicts and numbers, with None where a number is undefined or infinite."""
    if isinstance(value, Mapping):
        return {str(key): finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else to_python(value)
