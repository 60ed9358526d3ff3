"""Metrics for a model that can abstain. A right answer counts as a TP, a wrong one as an FP, and none as an FN."""

from cutline.intervals.wilson import f1_bounds, sum_of
from cutline.metrics.metric import Metric


def plus(fields: str) -> str:
    """The placeholder for the sum of these fields in a metric's sentence."""
    return "{" + " + ".join(fields.split()) + "}"


def answer_metrics(right: str, wrong: str, none: str) -> list[Metric]:
    """Each argument lists, separated by spaces, the fields that add up to that kind of row."""
    answered, every = f"{right} {wrong}", f"{right} {wrong} {none}"
    return [
        Metric.share(
            "coverage",
            "Coverage",
            answered,
            none,
            f"It answers {plus(answered)} of all {plus(every)} rows.",
            needs="confidence",
        ),
        Metric.share(
            "answer_precision",
            "Answer precision",
            right,
            wrong,
            f"{plus(right)} of its {plus(answered)} answers are correct.",
            "No row gets an answer.",
            needs="confidence",
        ),
        Metric.share(
            "answer_recall",
            "Answer recall",
            right,
            none,
            f"It answers {plus(right)} rows correctly, and leaves {plus(none)} unanswered.",
            "Every row gets a wrong answer.",
            needs="confidence",
        ),
        Metric(
            "answer_f1",
            "Answer F1",
            lambda c: 2 * sum_of(c, right) / (sum_of(c, right) + sum_of(c, every)),
            "The harmonic mean of answer precision and answer recall.",
            needs="confidence",
            bounds=lambda c: f1_bounds(c, right, f"{wrong} {none}"),
        ),
    ]
