"""Measure how near `stability` comes to the truth, on simulated scores whose true metrics are known exactly.

Run `python benchmarks/stability.py [SAMPLES]`.
"""

import sys
from statistics import NormalDist

import numpy as np

import cutline as cl

PREVALENCE, SEPARATION = 0.2, 1.5
# The metric to optimise, the goal, and the metric to compare.
CHOICES = {
    "peak F1": ("f1", None, "f1"),
    "lowest cost": ("cost", cl.Goal(costs={"fp": 1, "fn": 5}), "cost_per_row"),
    "recall at precision ≥ 70%": ("recall", cl.Goal(at_least={"precision": 0.7}), "precision"),
}


def true_metrics(threshold: float) -> dict[str, float]:
    tp = PREVALENCE * NormalDist().cdf(SEPARATION - threshold)
    fp, fn = (1 - PREVALENCE) * NormalDist().cdf(-threshold), PREVALENCE - tp
    return {"f1": 2 * tp / (2 * tp + fp + fn), "cost_per_row": fp + 5 * fn, "precision": tp / (tp + fp)}


def errors(choice: str, rows: int, samples: int) -> list[list[float]]:
    """For each sample in which the goal can be met, the errors of `value` and of `expected`."""
    metric, goal, compared = CHOICES[choice]
    found = []
    for seed in range(samples):
        random = np.random.default_rng([rows, seed])
        actual = random.random(rows) < PREVALENCE
        try:
            table = cl.evaluate(actual, random.normal(SEPARATION * actual)).stability(metric, goal, seed)
        except cl.GoalNotMet:
            continue
        truth = true_metrics(table["value"]["threshold"])[compared]
        found.append([table[column][compared] - truth for column in ("value", "expected")])
    return found


def main(samples: int) -> None:
    print("| Choice | Compared | Rows | Bias of `value` | of `expected` | Mean error of `value` | of `expected` |")
    print("|---|---|---|---|---|---|---|")
    for choice, (_, _, compared) in CHOICES.items():
        for rows in (100, 1_000):
            found = np.array(errors(choice, rows, samples))
            figures = [
                *(f"{one:+.3f}" for one in found.mean(axis=0)),
                *(f"{one:.3f}" for one in abs(found).mean(axis=0)),
            ]
            print(f"| {choice} | `{compared}` | {rows:,} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
