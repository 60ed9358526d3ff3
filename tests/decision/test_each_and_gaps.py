"""Goals that limit the gap between groups, or that each group or each class must meet."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cutline as cl

pytestmark = pytest.mark.filterwarnings("ignore::cutline.CutlineWarning")
LIMITS = st.sampled_from([0, 0.25, 0.5, 0.75])

# North catches 4 of 4, west 1 of 2 and east 1 of 4. Only north has a false positive.
REGIONS = pd.DataFrame(
    {
        "y": [1] * 10 + [0] * 3,
        "s": [0.9, 0.9, 0.8, 0.8, 0.7, 0.4, 0.6, 0.3, 0.3, 0.2, 0.6, 0.1, 0.1],
        "region": ["north"] * 4 + ["west"] * 2 + ["east"] * 4 + ["north", "west", "east"],
    }
)


def regions(goal, data=REGIONS, **options):
    return cl.evaluate("y", "s", data=data, group="region", goal=goal, **options)


def share(part, whole):
    return (part & whole).sum() / whole.sum() if whole.any() else np.nan


def assert_best(ev, metric, goal, merits):
    """`merits` has the metric at each threshold that meets the goal."""
    merits = {threshold: merit for threshold, merit in merits.items() if not np.isnan(merit)}
    if not merits:
        with pytest.raises(cl.GoalNotMet):
            ev.best(metric, goal)
        return
    top = max(merits.values())
    point = ev.best(metric, goal)
    assert point.threshold == max(threshold for threshold, merit in merits.items() if merit >= top - 1e-12)
    assert ev.check(goal, point)


def candidates(score):
    return [*np.unique(score), np.nextafter(score.max(), np.inf)]


@given(
    st.lists(
        st.tuples(st.booleans(), st.integers(0, 7), st.integers(0, 2), st.integers(1, 3)), min_size=4, max_size=30
    ),
    LIMITS,
    st.none() | LIMITS,
    st.sampled_from([None, "group", "class"]),
)
def test_best_equals_brute_force_in_a_binary_task(rows, least, widest, each):
    actual, score, group, weight = map(np.array, zip(*rows, strict=True))
    ev = cl.evaluate(actual, score / 7, group=group, weight=weight)
    actual, score, group = (column.repeat(weight) for column in (actual, score / 7, group))
    goal = cl.Goal({"recall": least}, {"flagged": 0.9}, max_gap={} if widest is None else {"fpr": widest}, each=each)
    merits = {}
    for threshold in candidates(score):
        flagged, groups = score >= threshold, [group == name for name in np.unique(group)]
        recalls = [share(flagged, actual)]
        if each == "group":
            recalls += [share(flagged, actual & own) for own in groups]
        if each == "class":
            recalls.append(share(~flagged, ~actual))
        rates = [rate for own in groups if not np.isnan(rate := share(flagged, ~actual & own))]
        is_close = widest is None or (len(rates) > 1 and np.ptp(rates) <= widest + 1e-12)
        if all(recall >= least for recall in recalls) and is_close and flagged.mean() <= 0.9:
            merits[threshold] = np.mean(flagged == actual)
    assert_best(ev, "accuracy", goal, merits)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.integers(1, 6)), max_size=25), LIMITS)
def test_best_equals_brute_force_for_each_of_several_classes(rows, least):
    actual, predicted, score = np.array([*rows, (0, 0, 5), (1, 1, 4), (2, 2, 5)]).T
    merits = {}
    for threshold in candidates(score / 6):
        answered = score / 6 >= threshold
        if all(share(actual == code, answered & (predicted == code)) >= least for code in range(3)):
            merits[threshold] = answered.mean()
    ev = cl.evaluate(actual, score / 6, predicted=predicted)
    assert_best(ev, "coverage", cl.Goal({"precision": least}, each="class"), merits)


@pytest.mark.parametrize(
    "limits",
    [
        {"max_gap": {"fpr": 0.2}, "at_least": {"recall": 0.5}},
        {"at_least": {"recall": 0.75}, "each": "group"},
        {"at_least": {"precision": 0.8}, "each": "class"},
    ],
)
def test_best_with_confidence_is_the_best_threshold_that_check_accepts(limits):
    random, group = np.random.default_rng(0), np.arange(900) % 3
    actual = random.random(900) < 0.5
    score = (random.normal(2.5 * actual + group / 3) * 2).round()
    ev, goal = cl.evaluate(actual, score, group=group), cl.Goal(**limits, confidence=0.95)
    merits = {
        at: ev.metrics(at)["recall"] - 3 * ev.metrics(at)["fpr"] for at in candidates(score) if ev.check(goal, at)
    }
    assert 0 < len(merits) < len(candidates(score))
    costs = {"fn": 1 / actual.sum(), "fp": 3 / (~actual).sum()}
    assert_best(ev, "cost", cl.Goal(**limits, confidence=0.95, costs=costs), merits)


@pytest.mark.parametrize("data", [REGIONS, pl.from_pandas(REGIONS).lazy()], ids=["in memory", "lazy"])
def test_each_group_must_meet_the_limits_only_if_the_goal_says_so(data):
    assert regions(cl.Goal({"recall": 0.6}), data).check()
    verdict = regions(cl.Goal({"recall": 0.6}, each="group"), data).check()
    assert not verdict and verdict.table[["value", "met", "worst"]].to_numpy().tolist() == [
        [0.6, True, None],
        [0.25, False, "east"],
    ]
    assert str(verdict).splitlines()[2:] == [
        "missed: recall is 0.25 in the worst group 'east' (5 rows), and must be at least 0.6 in each group. "
        "Its 95% interval is 0.04559 to 0.6994.",  # Wilson's, for 1 of 4.
        "The groups 'east' (recall 0.25; 5 rows) and 'west' (recall 0.5; 3 rows) miss the goal.",
    ]
    assert regions(cl.Goal({"recall": 0.6}, each="group"), data).best("precision").threshold == 0.2
    assert regions(cl.Goal({"recall": 0.65}, each="class"), data).best("precision").threshold == 0.2


def test_a_gap_is_checked_and_names_its_groups():
    verdict = regions(cl.Goal(max_gap={"tpr": 0.5})).check()
    assert not verdict and verdict.table.loc["recall", ["rule", "limit", "value"]].tolist() == ["max_gap", 0.5, 0.75]
    assert "differs by 0.75 between the groups 'east' (lowest; 5 rows) and 'north' (highest; 5 rows)" in str(verdict)
    assert regions(cl.Goal(max_gap={"recall": 0.75})).check()
    assert not regions(cl.Goal(max_gap={"recall": 0.75}, confidence=0.9)).check()
    assert "but is defined in fewer than two" in str(regions(cl.Goal(max_gap={"precision": 1})).check(threshold=0.8))


def test_a_goal_that_fails_on_combinations_says_how_to_judge_one_column():
    data, goal = REGIONS.assign(shop=["a"] * 9 + ["b"] + ["a"] * 3), cl.Goal({"precision": 1}, max_gap={"recall": 0.1})
    ev = cl.evaluate("y", "s", data=data, group=["region", "shop"], goal=goal)
    advice = "4 combinations of 'region' and 'shop', however small. To judge one column alone, such as 'region'"
    assert "('east', 'b') (lowest; 1 row)" in str(ev.check()) and advice in str(ev.check())
    with pytest.raises(cl.GoalNotMet, match=advice):
        ev.best(goal=cl.Goal({"recall": 1, "precision": 0.9}, each="group"))
    assert "combinations" not in str(ev.check(cl.Goal(max_gap={"recall": 1}))) + str(regions(goal).check())


@pytest.mark.parametrize(
    ("limits", "behaviour"),
    [
        ({"max_gap": {"flagged": 0}}, "flags every row"),
        ({"max_gap": {"flagged": 0}, "at_most": {"fpr": 0.5}}, "flags no row"),
    ],
)
def test_a_gap_that_is_closed_by_one_answer_for_all_rows_is_pointed_out(limits, behaviour):
    ev = regions(cl.Goal(**limits))
    with pytest.warns(cl.CutlineWarning, match=f"The best threshold within the goal {behaviour}, which"):
        point = ev.best()
    with pytest.warns(cl.CutlineWarning, match=f"A model's best threshold within the goal {behaviour}"):
        cl.compare({"a": ev, "b": ev})
    assert f"At this threshold the model {behaviour}" in str(ev.check(threshold=point))
    assert "of little use" not in str(regions(cl.Goal(max_gap={"recall": 0.75})).check())


def test_a_threshold_that_flags_nearly_every_row_is_pointed_out_too():
    ev = cl.evaluate(np.arange(200) % 2, np.arange(200) / 200, group=np.arange(200) // 2 % 2)
    assert "flags 98.0% of the rows" in str(ev.check(cl.Goal(max_gap={"fpr": 0.1}), 0.02))
    assert "flags" not in str(ev.check(cl.Goal(max_gap={"fpr": 0.1}), 0.2))


def test_a_gap_that_is_closed_by_answering_no_row_is_pointed_out():
    ev = cl.evaluate(list("abcabc"), [0.9] * 6, predicted=list("abcbca"), group=list("nnnsss"))
    with pytest.warns(cl.CutlineWarning, match="answers no row"):
        ev.best("coverage", cl.Goal(max_gap={"accuracy": 0.1}))


def test_weak_groups_are_named_worst_first_when_the_whole_misses_too(tmp_path):
    group = np.arange(31).repeat(20)
    caught = np.tile(np.arange(20), 31) < np.where(group == 17, 4, 15)
    ev = cl.evaluate(np.ones(620, int), predicted=caught.astype(int), group=group, goal=cl.Goal({"recall": 0.8}))
    assert not ev.check() and ev.check().groups[0] == 17 and len(ev.check().groups) == 31
    assert "17 (recall 0.2; 20 rows), 0 (recall 0.75; 20 rows), 1 (recall 0.75; 20 rows), 2, " in str(ev.check())
    assert "The groups “17” (recall 20" in cl.report(ev, tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize("each", [None, "group"])
def test_a_review_budget_and_a_total_cost_limit_only_the_whole(each):
    # North has every row flagged. It also costs 1, which the gains of the others make up for.
    goal = cl.Goal(at_most={"flagged": 0.6, "cost": -1}, costs={"fp": 1, "tn": -1}, each=each)
    ev = regions(goal)
    assert ev.check() and ev.check().groups == () and ev.by_group()["meets_goal"].all()
    assert ("No limit was checked in each group" in str(ev.check())) == (each == "group")


def test_each_class_is_judged_by_its_counts_in_the_matrix():
    ev = cl.evaluate(list("aaaabbcc"), predicted=list("aaaabacc"))
    assert ev.check(cl.Goal({"recall_macro": 0.8}))
    verdict = ev.check(cl.Goal({"recall_macro": 0.8}, each="class"))
    assert not verdict and str(verdict).endswith("The class 'b' (recall 0.5) misses the goal.")
    low = cl.evaluate([1, 1], predicted=[1, 0]).intervals().loc["recall", "low"]
    assert verdict.table.loc["recall", "low"] == low


def test_each_label_is_judged_and_searched():
    actual, score = [[1, 0], [1, 1], [0, 1], [0, 0]], [[0.9, 0.1], [0.8, 0.3], [0.1, 0.7], [0.4, 0.2]]
    ev = cl.evaluate(actual, score, goal=cl.Goal({"recall": 1}, each="class"))
    assert not ev.check() and ev.best().threshold == {0: 0.8, 1: 0.3} and ev.check(threshold=ev.best())
    assert ev.best("precision_micro").threshold == 0.3


def test_a_regression_takes_the_tolerance_that_its_worst_group_needs():
    ev = cl.evaluate([0.5] * 4, predicted=[1.5, 1.5, 1.5, 4.5], group=list("aaab"))
    assert [ev.best(goal=cl.Goal({"within_tolerance": 0.75}, each=each)).threshold for each in (None, "group")] == [
        1,
        4,
    ]
    assert not ev.check(cl.Goal(max_gap={"mae": 2.9})) and ev.check(cl.Goal(max_gap={"mae": 3}))


def test_a_comparison_recommends_no_model_whose_gap_is_too_wide():
    even = REGIONS.assign(s=np.where(REGIONS["y"] == 1, 0.9, 0.8))
    models = {"uneven": regions(None, threshold=0.5), "even": regions(None, even, threshold=0.5)}
    for goal in (cl.Goal(max_gap={"recall": 0.1}), cl.Goal({"recall": 0.6}, each="group")):
        assert cl.compare(models, goal=goal).table()["meets_goal"].to_dict() == {"uneven": False, "even": True}


def test_a_report_without_rows_keeps_a_small_groups_error_out_of_its_verdict(tmp_path):
    goal = cl.Goal(at_most={"mae": 100}, each="group", max_gap={"mae": 1})
    ev = cl.evaluate([0.5] * 5, predicted=[0.5] * 4 + [777.5], group=list("aaaab"), goal=goal, threshold=1)
    shown, private = (cl.report(ev, tmp_path / "a.html", rows=rows).read_text("utf-8") for rows in (5, 0))
    for words in ("is 777", "differs by 777"):
        assert words in shown and words not in private


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"max_gap": {"fpr": 5}}, "max_gap: a gap in fpr runs from 0 to 1, and cannot be 5"),
        ({"max_gap": {"cost": 5}}, "Limit cost_per_row instead"),
        ({"max_gap": {"fpr": 0.1}}, r"max_gap: these rows have no groups\. Pass group="),
        ({"at_least": {"recall": 0.5}, "each": "group"}, "each: these rows have no groups"),
        ({"at_least": {"accuracy": 0.5}, "each": "class"}, "each: a single class has no accuracy"),
        ({"each": "region"}, """each: got 'region'. Pass "group" or "class\""""),
    ],
)
def test_a_goal_that_cannot_apply_is_refused_with_the_fix(limits, message):
    with pytest.raises(cl.InputError, match=message):
        cl.evaluate([0, 1], [0.2, 0.8]).check(cl.Goal(**limits))
