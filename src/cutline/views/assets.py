"""The built front end."""

from functools import cache
from pathlib import Path

STATIC = Path(__file__).parents[1] / "static"


@cache
def asset(name: str) -> str:
    return (STATIC / name).read_text("utf-8")
