"""The metrics of a model that may give no answer: a right answer is a TP, a wrong one an FP, and none an FN."""

from cutline.intervals.wilson import f1_bounds, summed
from cutline.metrics.metric import Metric


def plus(fields: str) -> str:
    """A sentence's placeholder for the sum of some fields."""
    return "{" + " + ".join(fields.split()) + "}"


def answer_metrics(right: str, wrong: str, none: str) -> list[Metric]:
    """Each argument lists the fields that add up to those rows."""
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
            f"It is right about {plus(right)} of the {plus(answered)} that it answers.",
            "No row gets an answer.",
            needs="confidence",
        ),
        Metric.share(
            "answer_recall",
            "Answer recall",
            right,
            none,
            f"It answers {plus(right)} rightly, and leaves {plus(none)} unanswered.",
            "Every row gets a wrong answer.",
            needs="confidence",
        ),
        Metric(
            "answer_f1",
            "Answer F1",
            lambda c: 2 * summed(c, right) / (summed(c, right) + summed(c, every)),
            "High only when answer precision and answer recall both are.",
            needs="confidence",
            bounds=lambda c: f1_bounds(c, right, f"{wrong} {none}"),
        ),
    ]
