import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.api.evaluation import Evaluation, unwrap

Y = [1, 1, 1, 1, 0, 0, 0, 0]
PERFECT = cl.evaluate(Y, [0.9, 0.8, 0.7, 0.6, 0.4, 0.3, 0.2, 0.1])
GOOD = cl.evaluate(Y, [0.9, 0.8, 0.7, 0.3, 0.4, 0.2, 0.2, 0.1])
POOR = cl.evaluate(Y, [0.9, 0.8, 0.1, 0.1, 0.4, 0.3, 0.2, 0.1])
GOAL = cl.Goal({"recall": 0.75, "precision": 0.75})


def test_procs_paired_delong_test(shared):
    data = pd.read_csv(shared / "asah.csv")
    c = cl.compare({name: cl.evaluate("outcome", name, data=data, positive="Poor") for name in ("wfns", "s100b")})
    published = [0.823678861788618 - 0.731368563685637, 0.0104061769564846, 0.174214419249478]
    found = c.test("wfns", "s100b")[["auc_difference", "low", "high", "z", "p_value"]]
    assert found.tolist() == pytest.approx([*published, 2.20898359144091, 0.0271757822291882], abs=1e-9)


def test_the_published_mcnemar_tests(shared):
    data = pd.read_csv(shared / "ecg_multilabel.csv")
    for label, p in {"1dAVb": 0.225, "RBBB": 0.414, "LBBB": 0.083, "SB": 1, "AF": 0.180, "ST": 0.096}.items():
        models = {who: cl.evaluate(f"true_{label}", predicted=f"{who}_{label}", data=data) for who in ("dnn", "cardio")}
        found = cl.compare(models).test("dnn", "cardio")
        assert found["mcnemar_p"] == pytest.approx(p, abs=5e-4) and np.isnan(found["p_value"])


@pytest.mark.parametrize("classes", [2, 3])
def test_equal_models_are_told_apart_about_5_times_in_100_under_weights(classes):
    random, found = np.random.default_rng(0), []
    for _ in range(300):
        actual, weight = random.integers(0, classes, 200), random.uniform(0.1, 5, 200)
        common = random.normal(2 * np.eye(classes)[actual])
        models = {name: cl.evaluate(actual, random.normal(common), weight=weight, logits=True) for name in "ab"}
        models = {name: ev.at(ev.threshold) for name, ev in models.items()}
        found.append(cl.compare(models).test("a", "b")[["p_value", "mcnemar_p"]] < 0.05)
    assert np.mean(found, axis=0) == pytest.approx([0.05, 0.05], abs=0.03)


def test_a_model_does_not_differ_from_itself():
    assert cl.compare({"a": GOOD, "b": GOOD}).test("a", "b").tolist() == [0, 0, 0, 0, 1, 1]


def test_each_model_stands_at_its_stated_threshold_or_its_best():
    c = cl.compare({"stated": GOOD.at(0.75), "good": GOOD, "poor": POOR}, goal=GOAL)
    assert c.table()["chosen"].to_dict() == {"stated": "stated", "good": "best", "poor": "nearest miss"}
    assert c.table()[["threshold", "recall", "meets_goal"]].to_numpy().tolist() == [
        [0.75, 0.5, False],
        [0.3, 1, True],
        [0.8, 0.5, False],  # 0.1 misses by as much, with the same F1, and is lower.
    ]


def test_a_model_that_misses_the_goal_is_never_on_the_front_however_cheap():
    watts = {"perfect": 40, "good": 5, "hungry": 6, "poor": 1}
    models = {"perfect": PERFECT, "good": GOOD, "hungry": GOOD, "poor": POOR, "unmeasured": GOOD}
    c = cl.compare(models, goal=GOAL, baseline="good", secondary={name: {"watts": w} for name, w in watts.items()})
    assert c.table()["pareto"].tolist() == [True, True, False, False, False]
    assert c.table()["beats_baseline"].tolist() == [True, False, False, False, False]
    assert "watts" in str(c)


def test_with_no_baseline_model_the_one_to_beat_is_a_constant_answer():
    c = cl.compare({"good": GOOD.at(0.5), "poor": POOR.at(0.5)}, goal=cl.Goal(costs={"fp": 1, "fn": 2}))
    assert c.table()[["cost", "beats_baseline"]].to_numpy().tolist() == [[2, True], [4, False]]


def test_max_drop_is_a_rise_where_lower_is_better():
    c = cl.compare({"old": PERFECT.at(0.5), "new": GOOD.at(0.35)}, baseline="old")
    assert c.check(max_drop={"recall": 0.25, "fpr": 0.25})
    assert c.check(max_drop={"tpr": 0.25, "fpr": 0.2}).table["met"].to_dict() == {"recall": True, "fpr": False}


def test_a_drop_gives_the_table_of_a_goal_with_the_same_limits():
    new = Evaluation(replace(unwrap(GOOD.at(0.35)), name="new"))
    drops = cl.compare({"old": PERFECT.at(0.5), "new": new}, baseline="old").check({"recall": 0.25, "fpr": 0.2})
    pd.testing.assert_frame_equal(drops.table, new.check(cl.Goal({"recall": 0.75}, {"fpr": 0.2})).table)


def test_disagreements_keep_the_users_index():
    data = pd.DataFrame({"y": list("abca"), "p": list("abaa"), "q": list("adcb")}, list("wxyz"))
    c = cl.compare({name: cl.evaluate("y", predicted=name, data=data) for name in "pq"})
    assert c.disagreements("p", "q").T.to_dict("list") == {"x": list("pbbd"), "z": list("paab"), "y": list("qcac")}


SCORES = np.linspace(0.9, 0.1, 8)


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (cl.evaluate(Y[1:], SCORES[1:]), "one has 8 rows and the other 7"),
        (cl.evaluate(Y[::-1], SCORES[::-1]), "the actual class differs at position 0"),
        (cl.evaluate(Y, SCORES, weight=SCORES), "their weights differ"),
        (cl.evaluate(pd.Series(Y, list("bacdefgh")), SCORES), "their indexes differ"),
        (cl.from_counts([[3, 1], [1, 3]], rows="actual", labels=[1, 0]), "a matrix of counts has no rows"),
    ],
)
def test_a_paired_test_needs_the_same_rows(other, reason):
    c = cl.compare({"a": cl.evaluate(pd.Series(Y, list("abcdefgh")), SCORES), "b": other})
    assert len(c.table()) == 2
    with pytest.raises(cl.InputError, match=f"not on the same rows: {reason}. Evaluate both on the same rows"):
        c.test("a", "b")


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        ([GOOD, POOR], {}, "models: pass evaluations by name"),
        ({"a": GOOD, "b": cl.examples.news()}, {}, "'b' is multiclass, but 'a' is binary."),
        ({"a": GOOD, "b": cl.evaluate(Y, 1 - SCORES, positive=0)}, {}, "Pass the same positive= for all."),
        ({"a": GOOD.at(goal=GOAL), "b": GOOD.at(goal=cl.Goal(beta=2))}, {}, "the models have different goals."),
        ({"svm": GOOD}, {"baseline": "SVM"}, "baseline: 'SVM' is not a model's name. The models are 'svm'. Did you"),
        ({"a": GOOD}, {"secondary": {"a": {"watts": "5"}}}, "secondary: 'watts' of 'a' is '5'."),
        ({"a": GOOD}, {"secondary": {"a": {"recall": 5}}}, "'recall' is already a column"),
        ({"a": GOOD}, {"goal": cl.Goal(costs={"fn": "amount"})}, "model 'a': costs: 'amount' looks like a column"),
    ],
)
def test_a_bad_comparison_is_refused(models, options, message):
    with pytest.raises(cl.InputError, match=re.escape(message)):
        cl.compare(models, **options)


def test_max_drop_says_which_models_it_judges_at_their_default():
    old, new = cl.evaluate([0, 1], [0.1, 0.9], threshold=0.8), cl.evaluate([0, 1], [0.1, 0.3])
    c = cl.compare({"old": old, "new": new}, baseline="old")
    assert c.table()["recall"].tolist() == [1, 1]
    assert str(c.check(max_drop={"recall": 0})).splitlines()[1:3] == [
        "'new' missed: recall is 0, and must be at least 1.",
        "'new' states no threshold, so it is judged at 0.5, not at its best.",
    ]


def test_a_check_of_drops_names_a_model_that_misses_the_goal():
    old, new = cl.evaluate([0, 1, 1], predicted=[0, 1, 1]), cl.evaluate([0, 1, 1], predicted=[0, 1, 0])
    verdict = cl.compare({"old": old, "new": new}, goal=cl.Goal({"recall": 0.8}), baseline="old").check({"fpr": 0})
    assert verdict
    assert str(verdict).splitlines()[2:] == [
        "'new' misses the goal, which max_drop does not check: recall is 0.5, and must be at least 0.8."
    ]


@pytest.mark.parametrize(
    ("copies", "metric", "said"), [(2, "cost", True), (1, "cost", False), (2, "cost_per_row", False)]
)
def test_a_drop_in_total_cost_over_other_rows_points_to_the_cost_per_row(copies, metric, said):
    old, new = (cl.evaluate([0, 1, 1] * times, predicted=[0, 1, 0] * times) for times in (copies, 1))
    verdict = cl.compare({"old": old, "new": new}, goal=cl.Goal(costs={"fn": 1}), baseline="old").check({metric: 0})
    assert ("'new' has 3 rows where 'old' has 6. Limit cost_per_row instead." in str(verdict)) == said


def test_without_limits_no_model_is_printed_as_meeting_a_goal():
    ev = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9])
    models = {"loose": ev.at(0.5), "strict": ev.at(0.9)}
    assert "meets_goal" not in repr(cl.compare(models)) and cl.compare(models).table()["meets_goal"].all()
    assert "meets_goal" in repr(cl.compare(models, goal=cl.Goal({"recall": 0.9})))
