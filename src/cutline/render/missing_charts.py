"""Says why a subject lacks a chart that others of its kind have, and how to get it."""

from cutline.errors import Message
from cutline.formatting import significant
from cutline.metrics.tables import NEEDS
from cutline.panels.panel import Subject
from cutline.tasks.binary import Binary
from cutline.thresholds.apply import has_value_for_each

OF_PROBABILITIES = ("calibration", "net_benefit")
OF_ONE_THRESHOLD = ("scores", "gain", "lift", "net_benefit", "cost")
OF_SCORES = ("thresholds", "roc", "pr", *OF_PROBABILITIES, *OF_ONE_THRESHOLD)


def why_no_chart(subject: Subject, name: str) -> str:
    """The end of a sentence and the fix, or nothing if no binary task has a chart of this name."""
    if not isinstance(subject, Binary) or name not in OF_SCORES:
        return ""
    if name == "cost" and not subject.prices:
        return "it needs " + NEEDS["costs"] + "."
    if not subject.has_scores:
        return Message("it needs scores, and not only predicted labels. Pass {score}.")
    if name in OF_PROBABILITIES and not subject.has_probabilities:
        low, high = (significant(end, 4) for end in subject.sweep.extent)
        scores = "are a difference of two margins" if subject.rows.margins else f"run from {low} to {high}"
        return Message(
            "it needs probabilities, and the scores {}. If they are logits, pass {logits}. Otherwise calibrate them.",
            scores,
            logits=True,
        )
    if subject.has_zone or has_value_for_each(subject.threshold):
        return Message("it needs a single threshold. Pass {threshold}.")
    return ""
