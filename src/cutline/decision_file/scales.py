"""Warn when new scores seem to be on another scale than those that a decision was made on."""

from cutline.decision.record import Scale
from cutline.errors import warn
from cutline.inputs.probabilities import are_probabilities

ENOUGH_ROWS = 50  # Fewer margins or percentages than this may all lie in [0, 1] by chance.


def warn_of_scale(saved: Scale, low: float, high: float, rows: int) -> None:
    """`low` and `high` are the extremes of the scores that the threshold is compared with."""
    if saved == "probabilities":
        differs = not are_probabilities(low, high)
    else:
        differs = saved in ("margins", "percentages") and rows >= ENOUGH_ROWS and are_probabilities(low, high)
    if differs:
        warn(
            f"The decision was made on {saved}, but these scores run from {low:g} to {high:g}. "
            "Its threshold means something else on another scale."
        )
