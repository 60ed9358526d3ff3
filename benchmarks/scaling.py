"""How each task's time grows from 1M to 10M rows, beside that of `np.argsort`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import samples
from samples import MILLION, noise
from timing import Line, spell, timed

import cutline as cl


def works(rows: int) -> dict[str, Callable[[], Any]]:
    actual, score = samples.binary(rows)
    weight = noise(rows)
    group, rival = (10 * weight).astype(int), (3 * score + weight) / 4
    label, predicted = samples.classes(rows, 4)
    marks = predicted[:, None] == np.arange(4)
    scores = (noise(rows, 4) + (label[:, None] == np.arange(4)) / 2) / 1.5
    return {
        "`np.argsort`": lambda: np.argsort(score),
        "binary": lambda: cl.evaluate(actual, score).metrics(),
        "with weights": lambda: cl.evaluate(actual, score, weight=weight).metrics(),
        "with 10 groups": lambda: cl.evaluate(actual, score, group=group).by_group(),
        "with intervals": lambda: cl.evaluate(actual, score).intervals(),
        "two models, paired test": lambda: cl.compare(
            {"a": cl.evaluate(actual, score), "b": cl.evaluate(actual, rival)}
        ).test("a", "b"),
        "`explore`": lambda: cl.explore(actual, score),
        "4 classes with scores": lambda: cl.evaluate(label, scores).metrics(),
        "4 labels with scores": lambda: cl.evaluate(marks, scores).metrics(),
        "regression": lambda: cl.evaluate(score, predicted=rival).metrics(),
    }


def growth() -> Iterator[Line]:
    small, large, limit = works(MILLION), works(10 * MILLION), None
    for name in small:
        before, after = timed(small[name])[0], timed(large[name])[0]
        yield Line(f"1M to 10M rows: {name}", f"{spell(before)} to {spell(after)}", after / before, "× as long", limit)
        limit = limit or after / before
