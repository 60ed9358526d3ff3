import numpy as np
import pytest
from scipy.special import softmax
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, log_loss

import cutline as cl


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("weighted", [False, True])
def test_calibration_equals_scikit_learns(classes, weighted):
    random = np.random.default_rng(0)
    actual, times = random.integers(0, classes, 300), random.integers(1, 4 if weighted else 2, 300)
    scores = softmax(random.normal(np.eye(classes)[actual]) * 2, axis=1)
    found = cl.evaluate(actual, scores, weight=times if weighted else None).calibration()
    each = [brier_score_loss(actual == code, scores[:, code], sample_weight=times) for code in range(classes)]
    assert found.brier == pytest.approx(each[1] if classes == 2 else sum(each), 1e-12)
    assert found.log_loss == pytest.approx(log_loss(actual, scores, sample_weight=times), 1e-12)
    happened, claimed = (actual, scores[:, 1]) if classes == 2 else (scores.argmax(1) == actual, scores.max(1))
    observed, mean = calibration_curve(happened.repeat(times), claimed.repeat(times), n_bins=10)
    assert pytest.approx(np.array([observed, mean])) == found.bins[["observed", "score"]].to_numpy().T
    counts = np.histogram(claimed, 10, (0, 1), weights=times)[0]
    assert found.ece == pytest.approx(np.average(abs(observed - mean), weights=counts[counts > 0]))


def test_a_bin_holds_its_lower_edge_and_the_last_holds_one():
    found = cl.evaluate([1, 0, 1, 1, 0], [0, 0.3, 0.9, 1, 0.3]).calibration()
    assert found.bins[["start", "count"]].to_numpy().tolist() == [[0, 1], [0.3, 2], [0.9, 2]]
    assert found.log_loss == pytest.approx(log_loss([1, 0, 1, 1, 0], [0, 0.3, 0.9, 1, 0.3]))


def test_only_probabilities_can_be_calibrated():
    with pytest.raises(cl.InputError, match=r"the scores run from -2 to 3.*logits=True"):
        cl.evaluate([0, 1], [-2.0, 3.0]).calibration()
    with pytest.raises(cl.InputError, match="predicted labels have no probabilities"):
        cl.examples.news().calibration()
