"""What `cutline metrics` prints."""

import json
import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from cutline.decision.goals import has_limits
from cutline.formatting import aligned, terminal_text
from cutline.tasks.check import verdict_on
from cutline.tasks.task import Task
from cutline.thresholds.kinds import as_option, to_value


def as_json(evaluation: Task, picked: bool, extra: Mapping[str, float]) -> str:
    def finite(values: "pd.Series[float] | Mapping[str, float]") -> dict[Any, Any]:
        return {name: value if math.isfinite(value) else None for name, value in values.items()}

    found = (
        finite(evaluation.metrics()) | finite(extra) | ({"threshold": to_value(evaluation.threshold)} if picked else {})
    )
    for kind in evaluation.rows.parts:
        found[f"{kind}s"] = {str(name): finite(part.metrics()) for name, part in evaluation.parts(kind).items()}
    return json.dumps(found, indent=2, allow_nan=False)


def as_text(evaluation: Task, extra: Mapping[str, float]) -> str:
    values = [*evaluation.metrics().items(), *extra.items()]
    lines = [[str(name), terminal_text(value, evaluation.limits_on(str(name)))] for name, value in values]
    threshold = None if evaluation.threshold is None else f"threshold {as_option(evaluation.threshold)}"
    if evaluation.is_at_peak_f1:
        threshold = f"{threshold}{evaluation.threshold_note}"
    elif evaluation.is_tuned:
        threshold = f"{threshold}, picked on these rows"
    heading = "\n".join(filter(None, [evaluation.name, ", ".join(evaluation.facts()), threshold]))
    matrix = [str(evaluation.matrix())] if 0 < len(evaluation.labels) <= 50 else []
    parts = [_part_table(evaluation, kind) for kind in evaluation.rows.parts]
    limited = has_limits(evaluation.goal)
    verdict = [str(verdict_on(evaluation.at(evaluation.explicit_threshold or evaluation.threshold)))] if limited else []
    return "\n\n".join([heading, *matrix, aligned(lines), *parts, *verdict])


def _part_table(evaluation: Task, kind: str) -> str:
    names = list(dict.fromkeys([*evaluation.headline, *evaluation.limited_metrics]))
    limits = [evaluation.limits_on(name) for name in names]
    lines = [
        [str(name), f"{part.rows.size:,}", *map(terminal_text, part.metrics()[names], limits)]
        for name, part in evaluation.parts(kind).items()
    ]
    return aligned([[kind, "rows", *names], *lines])
