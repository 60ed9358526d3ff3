"""Classes and groups in JSON. Text, numbers and booleans are written as they are, and other values with their type."""

import datetime
import math
from decimal import Decimal, InvalidOperation
from typing import Any

import pandas as pd

from cutline.inputs.columns.arrays import to_python
from cutline.inputs.columns.labels import MISSING_GROUP


def encode_label(label: Any) -> Any:
    label = to_python(label)
    if type(label) in (str, int, bool) or (type(label) is float and math.isfinite(label)):
        return label
    match label:
        case tuple():
            return [encode_label(part) for part in label]
        case datetime.datetime():
            return {"datetime": label.isoformat()}
        case datetime.date():
            return {"date": label.isoformat()}
        case Decimal():
            return {"decimal": str(label)}
    return str(label)  # Any other class or group is found by its text.


def encode_group(group: Any) -> Any:
    """The group of rows that have no value is null, whatever a page calls it."""
    if isinstance(group, tuple):
        return [encode_group(part) for part in group]
    return None if group == MISSING_GROUP else encode_label(group)


def decode_group(encoded: Any) -> Any:
    if isinstance(encoded, list):
        return tuple(map(decode_group, encoded))
    return MISSING_GROUP if encoded is None else decode_label(encoded)


def decode_label(encoded: Any) -> Any:
    """Raise ValueError if it is not a label."""
    match encoded:
        case str() | int() | float():
            return encoded
        case list():
            return tuple(map(decode_label, encoded))
        case {"datetime": str(text), **others} if not others:
            return pd.Timestamp(text)
        case {"date": str(text), **others} if not others:
            return datetime.date.fromisoformat(text)
        case {"decimal": str(text), **others} if not others:
            try:
                return Decimal(text)
            except InvalidOperation:
                raise ValueError(text) from None
    raise ValueError(encoded)
