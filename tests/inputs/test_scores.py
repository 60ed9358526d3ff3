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
