"""What repeating a choice on resamples gives, before it is summarised."""

from dataclasses import dataclass

from cutline.inputs.columns.arrays import Floats, Mask


@dataclass(frozen=True, eq=False)
class Trials:
    """Each array has one entry for each resample in which a threshold could be chosen and measured."""

    thresholds: Floats  # One column for each of the threshold's numbers.
    values: dict[str, Floats]  # Each metric on the rows that the resample left out.
    met: Mask  # Whether those rows meet the goal's limits.
    pooled: dict[str, float]  # The metrics of all the left-out rows together, with each row counted once.
