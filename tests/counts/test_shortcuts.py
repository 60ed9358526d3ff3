"""The quicker ways to sort and to bin many scores, against NumPy's own."""

import numpy as np
import pytest

from cutline.counts.binning import bin_of
from cutline.counts.label_sweeps import LabelSweeps
from cutline.counts.order import sorted_with_order
from cutline.counts.sweep import Sweep
from cutline.inputs.indicator_matrix import IndicatorMatrix

RANDOM = np.random.default_rng(0)
SIZE = 2**15
SCORES = {
    "distinct": RANDOM.normal(size=SIZE),
    "tied": RANDOM.integers(-5, 6, SIZE) / 10,
    "neighbouring floats": 1 - RANDOM.integers(1_000, size=SIZE) * 2.0**-53,
    "of every size": RANDOM.choice([-1, 1], SIZE) * 10 ** RANDOM.uniform(-320, 308, SIZE),
    "infinite": RANDOM.choice([-np.inf, -0.0, 0.0, 1.0, np.inf], SIZE),
    "float32": RANDOM.random(SIZE, np.float32),
}


@pytest.mark.parametrize("scores", SCORES.values(), ids=SCORES)
def test_the_order_sorts_the_scores_and_holds_each_position_once(scores):
    ordered, order = sorted_with_order(scores)
    assert np.array_equal(ordered, np.sort(scores)) and np.array_equal(scores[order], ordered)
    assert np.array_equal(np.sort(order), np.arange(SIZE))


@pytest.mark.parametrize("scores", SCORES.values(), ids=SCORES)
@pytest.mark.parametrize("count", [0, 1, 3, 200, SIZE - 1])
def test_each_score_falls_in_the_bin_that_a_binary_search_finds(scores, count):
    edges = np.sort(scores[:count])
    assert np.array_equal(bin_of(edges, scores), edges.searchsorted(scores, "right"))


@pytest.mark.parametrize("scores", SCORES.values(), ids=SCORES)
@pytest.mark.parametrize("step", [2, 20])
def test_a_sweep_sorts_each_class_whether_positives_are_few_or_many(scores, step):
    positive = np.arange(SIZE) % step == 0
    sweep = Sweep.of(positive, scores, None)
    assert np.array_equal(sweep.positives.scores, np.sort(scores[positive]))
    assert np.array_equal(sweep.negatives.scores, np.sort(scores[~positive]))


@pytest.mark.parametrize("weight", [None, RANDOM.integers(1, 5, SIZE)], ids=["unweighted", "weighted"])
def test_pooled_scores_count_as_all_the_parts_do(weight):
    columns = [scores.astype(float) for scores in SCORES.values()] * 2
    scores, actual = np.array(columns).T, RANDOM.random((SIZE, len(columns))) < 0.3
    pooled = LabelSweeps(IndicatorMatrix.where(actual), scores, weight, SIZE).pooled()
    for side, own in zip(pooled.sides, (actual, ~actual), strict=True):
        assert np.array_equal(side.scores, np.sort(scores[own]))
        for threshold in (-np.inf, -0.3, 0, 0.5, 1):
            by_row = (own & (scores >= threshold)).sum(axis=1)
            assert side.at_least(threshold) == np.sum(by_row * (1 if weight is None else weight))
