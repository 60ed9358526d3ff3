"""The playground's synthetic rows.

`src/frontend/model/teaching/playground.ts` computes the same counts in closed form.
"""

from dataclasses import dataclass, fields
from statistics import NormalDist

import numpy as np

from cutline.decision.goals import Goal
from cutline.errors import input_error
from cutline.inputs.arguments import Arguments
from cutline.inputs.classification import check_predictions
from cutline.inputs.columns.table import Table
from cutline.inputs.scalars import is_number
from cutline.tasks.binary import Binary
from cutline.thresholds.kinds import Single
from cutline.thresholds.validation import check_single

ROWS = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class PlaygroundTask(Binary):
    separation: float
    prevalence: float

    def warnings(self) -> list[str]:
        return []

    def validate_threshold(self, threshold: object) -> Single:
        return check_single(threshold)

    def validate_goal(self, goal: Goal) -> None:
        raise input_error("goal", "the playground does not take a goal.", "Evaluate a model's scores.")


def playground_task(separation: float, prevalence: float) -> PlaygroundTask:
    """Each class's scores are the sigmoid of evenly spaced quantiles of a normal distribution with variance 1."""
    for name, value, low, high in [("separation", separation, 0, 8), ("prevalence", prevalence, 0.001, 0.999)]:
        if not (is_number(value) and low <= value <= high):
            raise input_error(name, f"got {value!r}.", f"Pass a number from {low} to {high}.", value=value)
    positives = int(ROWS * prevalence + 0.5)
    classes = [(NormalDist(separation / 2), positives), (NormalDist(-separation / 2), ROWS - positives)]
    logits = [normal.inv_cdf((i + 0.5) / rows) for normal, rows in classes for i in range(rows)]
    actual = np.repeat(["positive", "negative"], [positives, ROWS - positives])
    rows = check_predictions(Arguments(actual, logits, positive="positive", logits=True), Table())
    task = Binary.from_rows(rows, "Playground")
    state = {field.name: getattr(task, field.name) for field in fields(task)}
    return PlaygroundTask(**state, separation=float(separation), prevalence=float(prevalence))
