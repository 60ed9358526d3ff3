"""Which model leads, which others cannot be told apart from it, and so which one to choose."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from cutline.comparison.difference import Difference
from cutline.metrics.metric import Metric

LEVEL = 0.95


@dataclass(frozen=True, eq=False)
class Lead:
    """Each difference is in the primary metric, and allows for the number of `comparisons`."""

    leader: str | None  # The best of the models that meet the goal.
    differences: dict[str, Difference]  # The leader minus each other model, the best of them first.
    tied: list[str]  # The models that meet the goal, and that the leader leads by what could be chance.
    over_baseline: dict[str, Difference]  # For each model that is ahead of the baseline model, it minus the baseline.
    recommended: str | None
    comparisons: int
    # The model to set beside the leader: the one that is recommended in its place, or else its closest rival.
    rival: str | None = None


def find_lead(
    table: pd.DataFrame,
    primary: Metric,
    secondary: pd.DataFrame,
    baseline: str | None,
    difference: Callable[[str, str], Difference],
) -> Lead:
    # The leader is known only after looking at every model, so every pair counts as a comparison.
    comparisons = max(math.comb(len(table), 2), 1)

    def tested(first: str, second: str) -> Difference:
        return difference(first, second).among(comparisons)

    ranked = list(primary.merit(table[primary.name].dropna()).sort_values(ascending=False, kind="stable").index)
    passing = [name for name in ranked if table["meets_goal"][name]]
    over_baseline = {}
    if baseline is not None and baseline in ranked:
        # A model that meets the goal beats a baseline that misses it, whatever their primary metrics.
        ahead = table["beats_baseline"] & (table["meets_goal"] == table["meets_goal"][baseline])
        over_baseline = {name: tested(name, baseline) for name in ranked if ahead[name]}
    if not passing:
        return Lead(None, {}, [], over_baseline, None, comparisons)
    leader = passing[0]
    differences = {name: tested(leader, name) for name in ranked if name != leader}
    tied = [name for name in passing[1:] if could_be_chance(differences[name])]
    recommended = _cheapest([leader, *tied], secondary)
    rival = recommended if recommended != leader else next(iter([*tied, *passing[1:], *differences]), None)
    return Lead(leader, differences, tied, over_baseline, recommended, comparisons, rival)


def could_be_chance(difference: Difference) -> bool:
    """False if the difference is significant, and also if it could not be tested."""
    return not difference.value or difference.p_value >= 1 - LEVEL


def is_significant(difference: Difference) -> bool:
    return difference.p_value < 1 - LEVEL


def _cheapest(models: Sequence[str], secondary: pd.DataFrame) -> str:
    """Go down the ranking, and change to any model that needs less of one resource, and no more of any other."""
    costs, chosen = secondary.fillna(math.inf), models[0]
    for name in models[1:]:
        if (costs.loc[name] <= costs.loc[chosen]).all() and (costs.loc[name] < secondary.loc[chosen]).any():
            chosen = name
    return chosen
