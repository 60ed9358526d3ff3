"""Reads the bundled front end."""

from functools import cache
from pathlib import Path
from zlib import crc32

STATIC = Path(__file__).parents[1] / "static"


@cache
def asset(name: str) -> str:
    return (STATIC / name).read_text("utf-8").replace("CUTLINE_BUILD", build())


@cache
def build() -> str:
    """A checksum that distinguishes this bundle from those of other releases in a notebook's saved outputs."""
    return f"{crc32((STATIC / 'cutline.js').read_bytes()):08x}"
