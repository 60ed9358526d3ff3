"""Rows that are summed in several batches give what one pass over them all does."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm, rankdata
from sklearn.metrics import brier_score_loss, log_loss

import cutline as cl

RANDOM = np.random.default_rng(0)
SCORE = RANDOM.integers(1, 5_000, 100_000) / 5_000
ACTUAL = RANDOM.random(100_000) < SCORE


@pytest.mark.parametrize("weight", [None, RANDOM.random(100_000)], ids=["plain", "weighted"])
def test_calibration_of_many_rows_matches_scikit_learn(weight):
    found = cl.evaluate(ACTUAL, SCORE, weight=weight).calibration(bins=4)
    assert found.brier == pytest.approx(brier_score_loss(ACTUAL, SCORE, sample_weight=weight))
    assert found.log_loss == pytest.approx(log_loss(ACTUAL, SCORE, sample_weight=weight))
    sums = pd.DataFrame({"count": 1, "score": SCORE, "observed": ACTUAL * 1.0}).mul(1 if weight is None else weight, 0)
    sums = sums.groupby(SCORE // 0.25).sum()
    for name in ("score", "observed"):
        assert found.bins[name].tolist() == pytest.approx((sums[name] / sums["count"]).tolist())


def test_delongs_interval_of_many_rows_matches_midranks():
    ranks, sides = rankdata(SCORE), (ACTUAL, ~ACTUAL)
    variance = sum(np.var((ranks[s] - rankdata(SCORE[s])) / (~s).sum(), ddof=1) / s.sum() for s in sides)
    found = cl.evaluate(ACTUAL, SCORE).intervals().loc["roc_auc"]
    assert found["high"] - found["value"] == pytest.approx(norm.ppf(0.975) * variance**0.5)
