"""The four cells of a two-by-two matrix."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Cells:
    """Each cell is a number, or an array with one entry for each threshold or class."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any

    def counts(self) -> dict[str, Any]:
        return {"tp": self.tp, "fp": self.fp, "fn": self.fn, "tn": self.tn}
