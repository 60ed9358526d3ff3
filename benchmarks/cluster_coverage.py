"""How often 95% intervals with `cluster` cover the truth. Run: python benchmarks/cluster_coverage.py [SAMPLES]"""

import sys
from collections import Counter

import numpy as np

import cutline as cl
from cutline.api.evaluation import unwrap
from cutline.tasks.task import Task

SETTINGS = [(100, "unequal"), (20, "unequal"), (20, "equal")]  # The number of clusters, and their sizes.
METRICS = {
    "binary": ["precision", "recall", "accuracy", "f1", "roc_auc", "mcc", "cost_per_row"],
    "multiclass": ["f1_macro"],
    "regression": ["mae"],
}


def sample(random: np.random.Generator, clusters: int, sizes: str) -> list[Task]:
    """A binary, a multi-class and a regression task, in each of which a cluster's rows share part of their error."""
    counts = np.ceil(random.lognormal(1.6, 1, clusters)).astype(int) if sizes == "unequal" else 8
    cluster = np.repeat(np.arange(clusters), counts)
    rows = len(cluster)

    def shared() -> np.ndarray:
        return random.normal(size=clusters)[cluster]

    sick = 0.7 * shared() + 0.7 * random.normal(size=rows) > 0.4
    margin = (2 * sick - 1) * (0.9 + 0.8 * shared()) + 0.5 * shared() + 0.6 * random.normal(size=rows)
    kind = random.integers(3, size=rows)
    guess = np.where(random.random(rows) < random.beta(2, 1, clusters)[cluster], kind, random.integers(3, size=rows))
    error = random.normal(size=rows) * random.lognormal(0, 0.4, clusters)[cluster] + 0.5 * shared()
    height = random.normal(size=rows) + 0.5
    evaluations = [
        cl.evaluate(sick, 1 / (1 + np.exp(-margin)), cluster=cluster, goal=cl.Goal(costs={"fp": 1, "fn": 5})),
        cl.evaluate(kind, predicted=guess, cluster=cluster),
        cl.evaluate(height, predicted=height + error, cluster=cluster),
    ]
    return [unwrap(ev) for ev in evaluations]


def values(task: Task) -> dict[str, float]:
    return task.values(task.threshold, METRICS[task.kind])


def main(samples: int) -> None:
    random = np.random.default_rng(0)
    truth = {name: value for task in sample(random, 150_000, "equal") for name, value in values(task).items()}
    for clusters, sizes in SETTINGS:
        covered: Counter[str] = Counter()
        for seed in range(samples):
            for task in sample(random, clusters, sizes):
                found = task.intervals_around(values(task), task.threshold, 0.95, seed)
                covered.update(name for name, (low, high, _) in found.items() if low <= truth[name] <= high)
        print(f"{clusters} {sizes} clusters:", ", ".join(f"{name} {covered[name] / samples:.1%}" for name in truth))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000)
