"""Where a threshold came from, and what carries it along."""

import numpy as np
import pytest

import cutline as cl


def scored(seed, rows=300):
    random = np.random.default_rng(seed)
    actual = random.random(rows) < 0.3
    return actual, 1 / (1 + np.exp(-random.normal(2 * actual - 1)))


GOAL = cl.Goal(at_least={"recall": 0.1})


def test_a_threshold_is_known_to_be_tuned_on_the_same_rows_evaluated_anew_in_any_order():
    actual, score = scored(0)
    chosen = cl.evaluate(actual, score).best()
    assert "picked on these rows" in str(cl.evaluate(actual[::-1], score[::-1], threshold=chosen).check(GOAL))
    assert "picked on these rows" not in str(cl.evaluate(*scored(1), threshold=chosen).check(GOAL))


def test_an_explorer_remembers_that_its_threshold_is_one_of_the_optima():
    ev = cl.evaluate(*scored(0))
    explorer = cl.explore(ev)
    explorer.threshold = ev.best().threshold
    assert "picked on these rows" in str(explorer.evaluation.check(GOAL))
    explorer.threshold = 0.25
    assert "picked on these rows" not in str(explorer.evaluation.check(GOAL))


def test_a_comparison_checks_models_at_their_defaults_and_not_at_their_best():
    actual, score = scored(0)
    models = {"old": cl.evaluate(actual, score), "new": cl.evaluate(actual, score / 2)}  # No score reaches 0.5.
    verdict = cl.compare(models, baseline="old").check(max_drop={"recall": 0.01})
    assert not verdict and verdict.table["value"].tolist() == [0]


def test_a_projection_keeps_a_default_threshold():
    actual, score = scored(0)
    ev = cl.evaluate(actual, 10 * score)
    assert ev.at_prevalence(0.01).threshold == ev.threshold


def test_leaving_a_review_zone_with_a_goal_for_it_is_refused_and_changes_nothing():
    explorer = cl.explore(*scored(0), threshold=(0.3, 0.7), goal=cl.Goal(at_least={"coverage": 0.5}))
    with pytest.raises(cl.InputError, match="coverage"):
        explorer.threshold = 0.5
    assert explorer.threshold == explorer.evaluation.threshold == (0.3, 0.7)


def test_a_coarser_level_answers_the_same_rows():
    ev = cl.examples.animals(300).at(0.5)
    assert ev.at_level(1).metrics()["coverage"] == ev.metrics()["coverage"] < 1


def test_confusions_are_the_mistakes_most_common_first():
    ev = cl.evaluate(list("aaabbc"), predicted=list("abbbcc"))
    assert ev.confusions().to_numpy().tolist() == [["a", "b", 2], ["b", "c", 1]]


def test_a_guessed_positive_class_that_is_most_rows_warns_and_its_threshold_fits_no_other():
    actual, bad = ["bad", "ok", "ok", "ok", "ok"], np.array([0.9, 0.1, 0.2, 0.3, 0.4])
    with pytest.warns(cl.CutlineWarning, match="taken to be 'ok', which is 80%"):
        chosen = cl.evaluate(actual, np.column_stack([bad, 1 - bad])).best()
    with pytest.raises(cl.InputError, match="chosen for the positive class 'ok'"):
        cl.evaluate(actual, bad, positive="bad", threshold=chosen)
