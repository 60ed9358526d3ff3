"""A line of the table, and the stopwatch."""

import math
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple


class Line(NamedTuple):
    work: str
    measured: str
    result: float
    unit: str
    must: float | None = None
    aim: float | None = None
    higher: bool = False  # Whether a higher result is better.

    def meets(self, limit: float | None) -> bool:
        return limit is None or (self.result >= limit if self.higher else self.result <= limit)

    def __str__(self) -> str:
        limits = [
            ""
            if limit is None
            else f"{'≥' if self.higher else '≤'} {limit:.3g}: {'met' if self.meets(limit) else 'MISSED'}"
            for limit in (self.must, self.aim)
        ]
        return f"| {' | '.join([self.work, self.measured, f'{self.result:.3g}{self.unit}', *limits])} |"


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The best of five runs in seconds, or of as many as start within four seconds, and what the work returns."""
    best, begun = math.inf, time.perf_counter()
    for _ in range(5):
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
        if time.perf_counter() - begun > 4:
            break
    return best, result


def timed_afresh(statement: str, setup: str = "pass") -> float:
    """The seconds that a statement takes in a new Python process."""
    code = f"import time; {setup}; start = time.perf_counter(); {statement}; print(time.perf_counter() - start)"
    return float(subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parent))


def spell(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"
