import pytest

import cutline as cl

Y, S = [0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9]


def test_a_verdict_has_a_row_for_each_requirement():
    verdict = cl.evaluate(Y, S, goal=cl.Goal({"recall": 1}, {"flagged": 0.5})).check()
    assert not verdict
    assert verdict.table[["rule", "limit", "value", "met"]].T.to_dict("list") == {
        "recall": ["at_least", 1, 1, True],
        "flagged": ["at_most", 0.5, 0.75, False],
    }


def test_an_undefined_metric_fails():
    verdict = cl.evaluate(Y, S).check(cl.Goal({"precision": 0}), 0.95)
    assert not verdict and "precision is undefined" in str(verdict)


def test_a_limit_that_is_met_on_paper_is_met():
    ev = cl.from_counts([[7, 3], [9, 1]], rows="actual", labels=[1, 0])  # In floats, (0.7 + 0.1) / 2 < 0.4.
    assert ev.check(cl.Goal({"balanced_accuracy": 0.4}))


def test_a_near_miss_is_not_rounded_onto_the_limit():
    ev = cl.from_counts([[799_999, 200_001], [0, 1]], rows="actual", labels=[1, 0])
    assert "recall is 0.799999, and must be at least 0.8." in str(ev.check(cl.Goal({"recall": 0.8})))


def test_a_goal_met_by_luck_is_pointed_out_and_fails_with_confidence():
    ev = cl.from_counts([[9, 1], [0, 10]], rows="actual", labels=[1, 0])
    assert "but its 95% interval reaches 0.5958." in str(ev.check(cl.Goal({"recall": 0.8})))
    assert not ev.check(cl.Goal({"recall": 0.8}, confidence=0.95))
    assert not ev.check(cl.Goal(at_most={"fpr": 0.1}, confidence=0.95))


def test_check_never_picks_a_threshold():
    ev, goal = cl.evaluate(Y, [-3, 2, 1, 5]), cl.Goal({"recall": 1})
    with pytest.raises(cl.InputError, match="threshold: the scores are not probabilities"):
        ev.check(goal)
    assert ev.check(goal, 0) and ev.check(cl.Goal({"roc_auc": 0.9}))


def test_only_a_threshold_from_these_rows_gets_a_warning():
    ev, goal = cl.evaluate(Y, S), cl.Goal({"recall": 1})
    assert "picked on these rows" in str(ev.check(goal, ev.best()))
    assert "picked on these rows" not in str(cl.evaluate(Y[1:], S[1:]).check(goal, ev.best()))


@pytest.mark.parametrize("goal", [None, cl.Goal(costs={"fn": 1})])
def test_a_check_that_cannot_fail_is_refused(goal):
    with pytest.raises(cl.InputError, match="goal: there is no limit to check"):
        cl.evaluate(Y, S).check(goal)
