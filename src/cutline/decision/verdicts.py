"""`Verdict`, the result of checking a goal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cutline.decision.findings import Finding


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """True when every requirement is met. Printing it gives the reasons.

    Attributes:
        table: One row for each requirement, by metric: the `model`'s name, the `rule` ("at_least", "at_most" or
            "max_gap"), the `limit`, the `value` with its interval from `low` to `high`, and whether it is `met`.
            With `each`, a limit has one more row for the worst group or class, which the column `worst` names.
        groups: The groups that miss a limit, worst first, and then those in which its metric is undefined. They make
            the verdict false only if the goal has `each="group"`.

    >>> import cutline as cl
    >>> verdict = cl.examples.contracts().check(cl.Goal(at_least={"recall": 0.8}))
    >>> bool(verdict), verdict.groups
    (False, ())
    >>> verdict.table.round(2)  # doctest: +NORMALIZE_WHITESPACE
                model      rule  limit  value   low  high    met
    metric
    recall  Contracts  at_least    0.8    0.2  0.04  0.62  False
    >>> verdict
    The goal is not met.
    missed: recall is 0.2, and must be at least 0.8. Its 95% interval is 0.03622 to 0.6245.
    """

    table: pd.DataFrame
    groups: tuple[Any, ...]
    _lines: tuple[str, ...]

    def __bool__(self) -> bool:
        return bool(self.table["met"].all())

    def __repr__(self) -> str:
        return "\n".join(self._lines)


def finding_table(findings: Sequence[tuple[str | None, Finding]]) -> pd.DataFrame:
    """Build `Verdict.table` from pairs of a model's name and a finding."""
    lines = [
        (model, *finding.requirement, finding.value, finding.low, finding.high, finding.met)
        for model, finding in findings
    ]
    columns = ["model", "metric", "rule", "limit", "value", "low", "high", "met"]
    table = pd.DataFrame(lines, columns=columns)
    if any(finding.scope for _, finding in findings):
        table["worst"] = pd.Series([finding.part if finding.scope else None for _, finding in findings], dtype=object)
    return table.set_index("metric")
