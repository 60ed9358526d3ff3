"""The one rule for whether scores are probabilities."""

# Exported probabilities are often rounded to a little outside [0, 1]. The second term allows for 1.0001 as a float32.
ROUNDING = 1e-4 + 1e-7


def are_probabilities(low: float, high: float) -> bool:
    """Whether scores from `low` to `high` lie in [0, 1], give or take rounding."""
    return float(low) >= -ROUNDING and float(high) <= 1 + ROUNDING


def are_percentages(lowest_score: float, sums: tuple[float, float]) -> bool:
    """Whether rows of class scores, whose sums have this range, are percentages. Each may be rounded to a whole one."""
    return bool(lowest_score >= 0 and sums[0] >= 99 and sums[1] <= 101)
