"""What `cutline metrics` prints."""

import json
import math
from collections.abc import Mapping

import pandas as pd

from cutline.cli.breakdowns import Breakdowns
from cutline.cli.json_values import finite
from cutline.decision.goals import has_limits
from cutline.decision.wording import goal_met_sentence
from cutline.formatting import aligned, terminal_text
from cutline.tasks.check import verdict_on
from cutline.tasks.task import Task
from cutline.thresholds.kinds import as_option, to_value


def as_json(
    evaluation: Task,
    picked: bool,
    extra: Mapping[str, float],
    breakdowns: Breakdowns,
    stability: pd.DataFrame | None = None,
) -> str:
    found = finite({**evaluation.metrics().to_dict(), **extra})
    if picked:
        found["threshold"] = to_value(evaluation.threshold)
    if stability is not None:
        lines = {name: finite(line.to_dict()) for name, line in stability.iterrows()}
        found["stability"] = lines | finite(stability.attrs)
    return json.dumps(found | breakdowns.as_json(), indent=2, allow_nan=False)


def as_text(
    evaluation: Task, extra: Mapping[str, float], breakdowns: Breakdowns, stability: pd.DataFrame | None = None
) -> str:
    values = [*evaluation.metrics().items(), *extra.items()]
    lines = [[str(name), terminal_text(value, evaluation.limits_on(str(name)))] for name, value in values]
    threshold = None if evaluation.threshold is None else f"threshold {as_option(evaluation.threshold)}"
    if evaluation.is_at_peak_f1:
        threshold = f"{threshold}{evaluation.threshold_note}"
    elif evaluation.is_tuned:
        threshold = f"{threshold}, picked on these rows"
    size, *others = evaluation.all_facts()
    facts = ", ".join([size, *evaluation.rows.selection_facts(), *others])
    heading = "\n".join(filter(None, [evaluation.name, facts, threshold]))
    matrix = [str(evaluation.matrix())] if 0 < len(evaluation.labels) <= 50 else []
    parts = breakdowns.as_text()
    limited = has_limits(evaluation.goal)
    verdict = [str(verdict_on(evaluation.at(evaluation.explicit_threshold or evaluation.threshold)))] if limited else []
    resampled = [] if stability is None else [_stability_text(evaluation, stability)]
    return "\n\n".join([heading, *matrix, aligned(lines), *parts, *resampled, *verdict])


def _stability_text(evaluation: Task, stability: pd.DataFrame) -> str:
    def cell(name: str, value: float) -> str:
        """A threshold keeps all of its digits, since a rounded one would flag other rows."""
        return repr(float(value)) if name.startswith("threshold") else terminal_text(value, evaluation.limits_on(name))

    lines = [[str(name), *(cell(str(name), value) for value in line)] for name, line in stability.iterrows()]
    text = aligned([["stability", *stability.columns], *lines])
    if math.isnan(share := stability.attrs["goal_met"]):
        return text
    return f"{text}\n{goal_met_sentence(share)}"
