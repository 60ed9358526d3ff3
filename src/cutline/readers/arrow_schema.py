"""The Arrow schema that pandas, Polars and pyarrow keep in a Parquet file, and that DuckDB does not read.

Parquet itself has no time zones, durations or periods. The schema is a FlatBuffer, laid out by Arrow's Schema.fbs and
Message.fbs. It is read here so that Parquet does not need pyarrow.
"""

import base64
import struct
from dataclasses import dataclass

from cutline.inputs.columns.dtypes import ArrowType

TIMESTAMP, DURATION = 10, 18  # Their places in the union of types.
UNITS = ("s", "ms", "us", "ns")


@dataclass(frozen=True)
class FlatTable:
    """A FlatBuffer table, whose fields are numbered in the order of their declaration."""

    buffer: bytes
    start: int

    def number(self, field: int, default: int = 0) -> int:
        """An enumeration's value, which fits into the first byte."""
        return self.buffer[position] if (position := self._position(field)) else default

    def text(self, field: int) -> str:
        if not (position := self._position(field)):
            return ""
        start = self._target(position)
        return self.buffer[start + 4 : start + 4 + self._read("<I", start)].decode()

    def table(self, field: int) -> "FlatTable":
        return FlatTable(self.buffer, self._target(self._position(field)))

    def tables(self, field: int) -> list["FlatTable"]:
        if not (position := self._position(field)):
            return []
        start = self._target(position)
        return [FlatTable(self.buffer, self._target(start + 4 + 4 * n)) for n in range(self._read("<I", start))]

    def _position(self, field: int) -> int:
        """Where a field is stored, or 0 if it is left out."""
        offsets, slot = self.start - self._read("<i", self.start), 4 + 2 * field
        offset = self._read("<H", offsets + slot) if slot < self._read("<H", offsets) else 0
        return self.start + offset if offset else 0

    def _target(self, position: int) -> int:
        return position + self._read("<I", position)

    def _read(self, layout: str, position: int) -> int:
        return int(struct.unpack_from(layout, self.buffer, position)[0])


def arrow_types(encoded: bytes) -> dict[str, ArrowType]:
    """Each column's type, from the value of the key ARROW:schema."""
    buffer = base64.b64decode(encoded).removeprefix(b"\xff" * 4)[4:]  # A marker and the length come first.
    schema = FlatTable(buffer, int.from_bytes(buffer[:4], "little")).table(2)
    return {field.text(0): _type(field) for field in schema.tables(1)}


def _type(field: FlatTable) -> ArrowType:
    if field.number(2) == TIMESTAMP:
        return ArrowType(time_zone=field.table(3).text(1) or None)
    if field.number(2) == DURATION:
        return ArrowType(duration_unit=UNITS[field.table(3).number(0, default=1)])
    metadata = {pair.text(0): pair.text(1) for pair in field.tables(6)}
    if name := metadata.get("ARROW:extension:name"):
        return ArrowType(extension=name, metadata=metadata.get("ARROW:extension:metadata", "{}"))
    return ArrowType()
