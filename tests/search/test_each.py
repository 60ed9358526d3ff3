"""The search for a threshold for each group or class, against trying every threshold on the rows themselves."""

from itertools import product

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.search import joint

COSTS = {"fp": 3, "fn": "amount"}


def table(seed, size=90):
    random = np.random.default_rng(seed)
    y = np.arange(size) % 2
    return pd.DataFrame(
        {
            "y": y,
            "group": np.array(["a", "b", "c"])[np.arange(size) % 3],
            "fold": random.integers(0, 2, size),
            "score": random.normal(0.3 + 0.25 * y + 0.05 * (np.arange(size) % 3), 0.2).clip(0, 1).round(1 + seed % 2),
            "weight": random.integers(1, 5, size) / 2 if seed % 3 else 1.0,
            "amount": random.integers(0, 12, size),
        }
    )


def evaluation(rows, **options):
    return cl.evaluate("y", "score", weight="weight", group="group", data=rows, **options)


def candidates(score):
    return np.append(np.unique(score), np.nextafter(score.max(), np.inf))


def every_threshold(rows):
    thresholds, y, weight = candidates(rows.score), rows.y.to_numpy() == 1, rows.weight.to_numpy()
    flagged = rows.score.to_numpy() >= thresholds[:, None]
    tp, fp, fn = (flagged & y) @ weight, (flagged & ~y) @ weight, (~flagged & y) @ weight
    cost = 3 * fp + (~flagged & y) @ (weight * rows.amount.to_numpy())
    found = {"tp": tp, "fp": fp, "fn": fn, "cost": cost, "f1": 2 * tp / (2 * tp + fp + fn)}
    return pd.DataFrame(found | {"recall": tp / (tp + fn), "fpr": fp / (~y @ weight)}, thresholds)


def highest_best(merit):
    return merit.index[merit >= merit.max() - 1e-12].max()


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("recall", "costs"), [(0, None), (0.9, None), (0, COSTS), (0.9, COSTS)])
def test_each_group_gets_its_own_best_threshold(seed, recall, costs):
    rows, expected = table(seed), {}
    for group, own in rows.groupby("group"):
        found = every_threshold(own).query(f"recall >= {recall} - 1e-12")
        expected[group] = highest_best(-found.cost if costs else found.f1)
    assert evaluation(rows).best(goal=cl.Goal({"recall": recall}, costs=costs), each="group").threshold == expected


def every_combination(rows):
    groups = [every_threshold(own) for _, own in rows.groupby("group")]
    picks = np.array(list(product(*(range(len(group)) for group in groups))))
    chosen = [group.iloc[own].reset_index(drop=True) for group, own in zip(groups, picks.T, strict=True)]
    whole = sum(chosen)
    return whole.assign(
        f1=2 * whole.tp / (2 * whole.tp + whole.fp + whole.fn),
        flagged=(whole.tp + whole.fp) / rows.weight.sum(),
        gap=np.ptp([group.fpr for group in chosen], axis=0),
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("costs", [None, COSTS])
@pytest.mark.parametrize("tries_all", [True, False])
def test_a_review_budget_is_shared_out_among_the_groups(seed, costs, tries_all, monkeypatch):
    if not tries_all:
        monkeypatch.setattr(joint, "MAX_COMBINATIONS", 0)
    rows = table(seed)
    allowed = every_combination(rows).query("flagged <= 0.2 + 1e-12")
    point = evaluation(rows).best(goal=cl.Goal(at_most={"flagged": 0.2}, costs=costs), each="group")
    assert point.value == pytest.approx(allowed.cost.min() if costs else allowed.f1.max())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.filterwarnings("ignore:The best threshold within the goal flags:cutline.CutlineWarning")
def test_the_cheapest_thresholds_within_a_gap_are_found(seed, monkeypatch):
    rows, goal = table(seed), cl.Goal(costs=COSTS, max_gap={"fpr": 0.03})
    cheapest = every_combination(rows).query("gap <= 0.03").cost.min()
    assert evaluation(rows).best(goal=goal, each="group").value == cheapest
    monkeypatch.setattr(joint, "MAX_COMBINATIONS", 0)
    with pytest.warns(UserWarning, match="too many combinations"):
        assert evaluation(rows).best(goal=goal, each="group").value == cheapest


def test_thresholds_by_group_count_as_the_predictions_that_they_make():
    rows, thresholds = table(1), {"c": 0.7, "a": 0.3, "b": 0.5}
    options = {"fold": "fold", "goal": cl.Goal(costs=COSTS)}
    ev = evaluation(rows, threshold=thresholds, **options)
    rows = rows.assign(made=(rows.score >= rows.group.map(thresholds)).astype(int))
    made = cl.evaluate("y", predicted="made", weight="weight", group="group", data=rows, **options)
    names = list(made.metrics().index)
    assert ev.threshold == thresholds and "net_benefit" not in ev.metrics()
    pd.testing.assert_frame_equal(ev.intervals().loc[names], made.intervals())
    pd.testing.assert_frame_equal(ev.by_group()[names], made.by_group()[names])
    pd.testing.assert_frame_equal(ev.by_fold()[names], made.by_fold()[names])
    assert set(ev.mistakes().index) == set(rows.index[rows.made != rows.y])
    assert ev.where("group != 'a'").matrix().tp == made.where("group != 'a'").matrix().tp
    assert cl.compare({"by group": ev, "shared": ev.at(0.5)}).models["by group"].threshold == thresholds


def test_equal_thresholds_for_all_groups_give_the_clustered_intervals_of_one_threshold():
    ev = evaluation(table(1, 300), cluster=np.arange(300) // 4)
    each = ev.intervals(dict.fromkeys("abc", 0.5))
    pd.testing.assert_frame_equal(each, ev.intervals(0.5).loc[each.index])


def test_a_lazy_table_is_counted_at_each_groups_threshold():
    rows, thresholds = table(1), {"a": 0.305, "b": 0.5, "c": 0.777}
    lazy, memory = evaluation(duckdb.from_df(rows)), evaluation(rows)
    assert lazy.matrix(thresholds).counts.equals(memory.matrix(thresholds).counts)
    assert lazy.best(each="group").threshold == memory.best(each="group").threshold
    assert sorted(lazy.mistakes(thresholds).score) == sorted(memory.mistakes(thresholds).score)
    goal = cl.Goal({"answer_precision": 0.9})
    assert lazy.best(goal=goal, zone=True).threshold == memory.best(goal=goal, zone=True).threshold


def test_several_group_columns_are_keyed_by_their_combinations():
    ev = cl.evaluate("y", "score", group=["group", "fold"], data=table(0))
    point = ev.best(each="group")
    assert list(point.threshold) == list(product("abc", [0, 1]))
    assert ev.at({f"{a},{b}": value for (a, b), value in point.threshold.items()}).threshold == point.threshold
    assert ev.by_group(point, by="fold")["tp"].sum() == point.matrix.tp


def test_a_group_without_positives_flags_nothing_and_a_chosen_point_fits_rows_with_fewer_groups():
    rows = table(0).query("group != 'c' or y == 0")
    point = evaluation(rows).best(goal=cl.Goal({"recall": 0.8}), each="group")
    assert point.threshold["c"] > rows.query("group == 'c'").score.max()
    assert list(evaluation(rows.query("group != 'c'"), threshold=point).threshold) == ["a", "b"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ev: ev.at({"a": 0.1, "b": 0.2}), "there is none for 'c'. Pass one for each group"),
        (lambda ev: ev.at({"a": 0.1, "b": 0.2, "c": 0.3, "d": 0.4}), "'d' is not a group. The groups are 'a'"),
        (lambda ev: cl.evaluate([0, 1], [0.1, 0.9], threshold={"a": 0.5}), "these rows have no groups"),
        (lambda ev: cl.evaluate([0, 1], [0.1, 0.9]).best(each="group"), "these rows have no groups"),
        (lambda ev: ev.best(each="class"), "a binary task has no threshold for each class"),
        (lambda ev: ev.best(each="fold"), "got 'fold'"),
        (lambda ev: classes(0)[0].at({0: 0.5, 1: 0.5}), "there is none for 2. Pass one for each class"),
        (lambda ev: classes(0)[0].best("mcc", each="class"), "one class has no mcc"),
    ],
)
def test_an_error_says_what_is_wrong(call, message):
    with pytest.raises(cl.InputError, match=message):
        call(evaluation(table(0)))


def test_the_groups_that_cannot_meet_the_goal_are_named():
    ev = cl.evaluate([0, 1, 1, 0], [0.1, 0.9, 0.2, 0.8], group=list("aabb"))
    with pytest.raises(cl.GoalNotMet, match="limits for 'b'") as miss:
        ev.best(goal=cl.Goal({"precision": 0.6}), each="group")
    assert miss.value.nearest.threshold == {"a": 0.9, "b": 0.2}


def classes(seed, size=150):
    random = np.random.default_rng(seed)
    y, weight = np.arange(size) % 3, random.integers(1, 4, size) if seed % 2 else np.ones(size)
    scores = (random.random((size, 3)) + 0.45 * np.eye(3)[y]).round(1) / 2 + [0.002, 0.001, 0]
    rows = pd.DataFrame({"y": y, "top": scores.argmax(axis=1), "score": scores.max(axis=1), "weight": weight})
    return cl.evaluate(y, scores, weight=weight), rows


CLASS_COSTS = {(a, p): 4 for a in range(3) for p in range(3) if a != p} | {(a, cl.NO_ANSWER): 1 for a in range(3)}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("metric", "goal", "merit"),
    [
        (None, None, "2 * right / (right + total)"),
        (None, cl.Goal({"answer_precision": 0.9}), "(right + wrong) * (right >= 9 * wrong)"),
        (None, cl.Goal({"precision": 0.9}), "(right + wrong) * (right >= 9 * wrong)"),
        (None, cl.Goal(costs=CLASS_COSTS), "right - 3 * wrong"),
        ("f1_macro", None, "2 * right / (right + wrong + support)"),
    ],
)
def test_each_class_gets_its_own_best_threshold(seed, metric, goal, merit):
    (ev, rows), expected = classes(seed), {}
    for top, own in rows.groupby("top"):
        thresholds = candidates(own.score)
        answered, is_right = own.score.to_numpy() >= thresholds[:, None], (own.y == top).to_numpy()
        sums = {"right": (answered & is_right) @ own.weight, "wrong": (answered & ~is_right) @ own.weight}
        totals = {"total": own.weight.sum(), "support": rows.weight[rows.y == top].sum()}
        expected[top] = highest_best(pd.DataFrame(sums | totals, thresholds).eval(merit))
    point = ev.best(metric, goal, each="class")
    assert point.threshold == expected
    answered = rows.score >= rows.top.map(expected)
    assert point.metrics["coverage"] == pytest.approx(np.average(answered, weights=rows.weight))
    assert set(ev.rows(predicted=cl.NO_ANSWER, threshold=expected).index) == set(rows.index[~answered])


def test_equal_thresholds_for_all_classes_are_one_threshold():
    ev, _ = classes(1)
    pd.testing.assert_frame_equal(ev.intervals(dict.fromkeys(range(3), 0.5)), ev.intervals(0.5))
