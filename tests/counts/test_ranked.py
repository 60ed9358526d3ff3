import numpy as np
import pytest

from cutline.counts.ranked import Ranked


@pytest.mark.parametrize("rows", [0, 1, 500])
@pytest.mark.parametrize("in_order", [False, True])
def test_many_thresholds_count_what_a_comparison_counts(rows, in_order):
    random = np.random.default_rng(0)
    score, weight = random.integers(-50, 50, rows) / 10, random.integers(1, 9, rows)
    thresholds = random.integers(-120, 120, 5_000) / 20
    thresholds = np.sort(thresholds) if in_order else thresholds
    at_least, above = Ranked.of(score, weight, np.ones(rows, bool)).around(thresholds)
    assert at_least.tolist() == ((score >= thresholds[:, None]) @ weight).tolist()
    assert above.tolist() == ((score > thresholds[:, None]) @ weight).tolist()
