"""Warn when multi-class or multi-label scores rank the rows worse than chance."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from cutline.counts.pairs import Pairs
from cutline.errors import python_or_cli
from cutline.formatting import fixed, significant
from cutline.inputs.columns.arrays import Floats, Ints, Mask
from cutline.inputs.indicator_matrix import IndicatorMatrix

SAMPLED_ROWS, SAMPLED_COLUMNS = 4_000, 20
STANDARD_ERRORS = 3.5  # Pure noise lies this far below chance about once in 4,000 times.
BY_NAME = {
    "class": python_or_cli("score={class: column}", "--score CLASS=COLUMN"),
    "label": python_or_cli("score={label: column}", "--score LABEL=COLUMN"),
}
HIGHEST_AUC = 0.45  # With many rows, even a trivial shortfall is significant, so it must also be this large.


class BelowChance(NamedTuple):
    finding: str
    noun: str  # What a score column stands for: "class" or "label".

    def added_to(self, warnings: list[str]) -> list[str]:
        """Add the finding to an existing warning about the score columns, if any, since both have one cause."""
        for position, warning in enumerate(warnings):
            if "score columns" in warning:
                return [*warnings[:position], warning + " " + self.finding, *warnings[position + 1 :]]
        return [
            *warnings,
            f"{self.finding} Each column may hold the scores of another {self.noun}: match them with "
            + BY_NAME[self.noun]
            + f". If a low score stands for a {self.noun}, as with distances or losses, "
            "negate the scores.",
        ]


def auc_below_chance(
    scores: Floats,
    actual_of: Callable[[Ints], IndicatorMatrix],
    macro_auc: Callable[[], float],
    noun: str,
    cluster: Ints | None,
) -> BelowChance | None:
    """Test a sample of the rows, whose classes `actual_of` gives. Only if it fails is `macro_auc` computed."""
    rows = np.random.default_rng(0).choice(len(scores), min(len(scores), SAMPLED_ROWS), replace=False)
    if cluster is not None:  # The test needs independent rows, so it takes one of each cluster.
        rows = rows[np.unique(cluster[rows], return_index=True)[1]]
    actual = actual_of(rows)
    positives = actual.counts(None)
    minority = np.minimum(positives, len(rows) - positives)
    columns = np.argsort(-minority, kind="stable")[: min(SAMPLED_COLUMNS, np.count_nonzero(minority))]
    if not len(columns):
        return None
    if not _ranks_below_chance(
        np.column_stack([actual.column(column) for column in columns]), scores[np.ix_(rows, columns)]
    ):
        return None
    auc = macro_auc()
    return BelowChance(f"Macro ROC AUC is {fixed(auc, 3)}, below chance.", noun) if auc < HIGHEST_AUC else None


def accuracy_below_chance(pairs: Pairs) -> BelowChance | None:
    """The test for a lazy table. It uses only the confusion matrix, because each AUC would need another query."""
    cells, total = pairs.per_class(), float(pairs.count.sum())
    accuracy = cells.tp.sum() / total
    chance = ((cells.tp + cells.fn) / total) @ ((cells.tp + cells.fp) / total)
    error = np.sqrt(max(chance * (1 - chance), 0) * pairs.squares.sum()) / total
    if accuracy >= min(chance - STANDARD_ERRORS * error, 0.85 * chance):
        return None
    return BelowChance(f"Accuracy is {significant(accuracy, 3)}, below chance ({significant(chance, 3)}).", "class")


def _ranks_below_chance(actual: Mask, scores: Floats) -> bool:
    """A permutation test of the mean AUC. Its variance is exact, so it allows for ties and for correlated columns."""
    size, positives = len(actual), actual.sum(axis=0)
    weights = (actual - positives / size) / (positives * (size - positives) * actual.shape[1])
    ranks = pd.DataFrame(scores).rank().to_numpy() - (size + 1) / 2
    excess = (weights * ranks).sum()  # The mean AUC minus 0.5.
    variance = ((weights.T @ weights) * (ranks.T @ ranks)).sum() / (size - 1)
    return bool(excess < min(HIGHEST_AUC - 0.5, -STANDARD_ERRORS * np.sqrt(max(variance, 0))))
