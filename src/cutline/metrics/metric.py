"""What a metric is, and how its formula is run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cutline.errors import InputError, listed, nearest
from cutline.metrics.wilson import Bounds, share, share_of

ALIASES = {"sensitivity": "recall", "tpr": "recall", "ppv": "precision"}
NEEDS = {
    **dict.fromkeys(["cost", "cost_per_row"], 'a goal with costs, such as Goal(costs={"fp": 1, "fn": 20})'),
    "fbeta": "a goal with beta, such as Goal(beta=2), on a binary task",
    "amount_caught": (
        'a goal with a column for the cost of a miss, such as Goal(costs={"fn": "amount"}), on a binary task'
    ),
    **dict.fromkeys(
        ["coverage", "answer_precision", "answer_recall", "answer_f1"],
        "several classes with scores, or a binary task at threshold=(low, high)",
    ),
    **dict.fromkeys(["hierarchical_precision", "hierarchical_recall", "hierarchical_f1"], "hierarchy= in evaluate()"),
}


@dataclass(frozen=True)
class Metric:
    """One entry of a metric table.

    A formula uses only `+ - * / **`, so that it runs on NumPy arrays, and on `alt.datum` to give the expression
    that the browser runs. A metric with no formula belongs to the whole curve, not to one threshold.

    In `sentence` and `undefined`, `{positive}` and `{negative}` stand for the classes, and `{tp + fp}` for a count.
    """

    name: str
    title: str
    formula: Callable[[Any], Any] | None
    sentence: str
    undefined: str = ""  # Why it can be 0/0.
    better: Literal["higher", "lower", "zero"] = "higher"
    percent: bool = True  # A share, shown as a percentage.
    over: Literal["macro", "weighted", "micro", "actual"] | None = None  # How it is averaged over classes.
    span: tuple[float, float] = (0, 1)  # The values that it can take.
    needs: Literal["goal", "costs", "amounts", "confidence", "hierarchy"] | None = None
    bounds: Bounds | None = None  # Wilson's, as a formula that also reads `z` and the sums of squared weights.

    @classmethod
    def share(
        cls, name: str, title: str, part: str, rest: str, sentence: str, undefined: str = "", **options: Any
    ) -> "Metric":
        """`part / (part + rest)` with its bounds, where each lists the fields that add up to it."""
        return cls(name, title, share(part, rest), sentence, undefined, bounds=share_of(part, rest), **options)

    def __call__(self, counts: Any) -> Any:
        assert self.formula
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.formula(_InFloats(counts))

    def interval(self, record: Mapping[str, Any], z: float) -> tuple[Any, Any]:
        assert self.bounds
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.bounds(_InFloats({**record, "z": z}))


class _InFloats:
    """Reads a record's fields in float64, where products cannot overflow and 0/0 is NaN."""

    def __init__(self, record: Any) -> None:
        self._record = record if isinstance(record, Mapping) else vars(record)

    def __getattr__(self, field: str) -> Any:
        return np.asarray(self._record[field], np.float64)


def by_name(*metrics: Metric) -> dict[str, Metric]:
    return {metric.name: metric for metric in metrics}


def find_metric(name: str, table: Mapping[str, Metric], argument: str) -> Metric:
    """The metric of that name or alias, in any letter case."""
    stem, _, average = str(name).lower().partition("_")
    spelling = "_".join(filter(None, [ALIASES.get(stem, stem), average]))
    if spelling not in table and spelling in NEEDS:
        raise InputError(f"{argument}: {spelling} needs {NEEDS[spelling]}.")
    if spelling not in table:
        known = f"The metrics here are {listed(table, 40)}."
        raise InputError(f"{argument}: there is no metric {name!r}.{nearest(name, table)} {known}")
    return table[spelling]
