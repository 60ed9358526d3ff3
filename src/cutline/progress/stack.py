"""One part of a running call, as the line of progress names it."""

from typing import NamedTuple


class Step(NamedTuple):
    description: str
    done: int = 0
    total: int | None = None
