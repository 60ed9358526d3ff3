import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.api.evaluation import unwrap

NAMES = np.array(["cat", "dog", "fox"])
SHOWN = ["fox", "cat", "dog"]


def sample(signal, shares=(0.9, 0.07, 0.03), seed=0):
    """Scores in sorted order, from a model that nearly always answers the commonest class."""
    random = np.random.default_rng(seed)
    actual = random.choice(3, 1_000, p=shares)
    return NAMES[actual], random.normal(signal * np.eye(3)[actual] + 3 * np.log(shares))


@pytest.mark.parametrize("form", [list, lambda actual: [{one} for one in actual]], ids=["classes", "labels"])
def test_unnamed_columns_that_fit_sorted_order_better_than_that_of_labels_are_warned_of(form):
    actual, scores = sample(2)
    with pytest.warns(cl.CutlineWarning, match=r"order of labels \('fox', 'cat', 'dog'\).*sorted order \('cat'"):
        cl.evaluate(form(actual), scores, labels=SHOWN)
    named = cl.evaluate(form(actual), pd.DataFrame(scores, columns=NAMES), labels=SHOWN)
    pd.testing.assert_frame_equal(cl.evaluate(form(actual), scores[:, [2, 0, 1]], labels=SHOWN).curve(), named.curve())


def test_scores_that_say_nothing_raise_no_warning_about_their_order():
    for seed in range(20):
        assert not unwrap(cl.evaluate(*sample(0, seed=seed), labels=SHOWN)).warnings()


def test_two_models_given_as_two_score_columns_are_pointed_to_compare():
    with pytest.raises(cl.InputError, match=r"different models' scores, evaluate each and pass them to compare\(\)"):
        cl.evaluate(["a", "b"], {"boosted": [0.2, 0.9], "logistic": [0.3, 0.8]}, positive="b")


def test_float32_class_scores_give_the_numbers_of_the_same_values_in_float64():
    random = np.random.default_rng(0)
    actual = random.integers(4, size=300)
    scores = (
        (random.integers(0, 3, (300, 4)) + 5 * np.eye(4)[actual] * (np.arange(300) % 3 > 0)[:, None]) / 20
    ).astype("f4")
    tree = {0: "a", 1: "a", 2: "b", 3: "b"}
    narrow, wide = (cl.evaluate(actual, given, hierarchy=tree) for given in (scores, scores.astype(np.float64)))
    for call in (
        lambda ev: ev.intervals(0.35),  # As a float32, 0.35 is a little less than this threshold.
        lambda ev: ev.curve(),
        lambda ev: ev.one_vs_rest(1).rows(predicted=1, threshold=0.35),
        lambda ev: ev.at_level(1).one_vs_rest("a").curve(),
        lambda ev: pd.DataFrame([[ev.calibration().brier, ev.calibration().log_loss, ev.top_k(2)]]),
    ):
        pd.testing.assert_frame_equal(call(narrow), call(wide), check_exact=True)
