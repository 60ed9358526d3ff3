import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.api.evaluation import Evaluation, unwrap


def test_a_one_class_fold_has_no_auc_and_is_left_out_of_the_mean():
    ev = cl.evaluate([0, 1, 0, 1, 1, 1], [0.2, 0.9, 0.1, 0.7, 0.3, 0.8], fold=[1, 1, 2, 2, 3, 3])
    areas = ev.by_fold()["roc_auc"]
    assert areas.isna().tolist() == [False, False, True] and (areas.mean(), areas.count()) == (1, 2)
    assert ev.by_fold()[["tp", "fn"]].sum().tolist() == [ev.matrix().tp, ev.matrix().fn] == [3, 1]


def test_a_group_is_its_own_rows_at_the_threshold_of_the_whole():
    random = np.random.default_rng(0)
    data = pd.DataFrame(
        {"y": random.integers(0, 2, 300), "w": random.integers(0, 3, 300), "amount": random.random(300)}
    )
    data = data.assign(s=random.normal(data["y"] * 2), region=random.choice(["b", "c", "a", None], 300))
    options = {"weight": "w", "goal": cl.Goal({"recall": 0.85}, costs={"fn": "amount", "fp": 0.3})}
    ev = cl.evaluate("y", "s", data=data, group="region", missing="drop", **options)
    table = ev.by_group()
    assert list(table.index) == ["a", "b", "c"] and ev.dropped == data["region"].isna().sum()
    for region, rows in data.groupby("region"):
        alone = cl.evaluate("y", "s", data=rows, threshold=ev.threshold, **options)
        assert table.loc[region, alone.metrics().index].tolist() == pytest.approx(alone.metrics().tolist())
        assert table.loc[region, "recall_low"] == pytest.approx(alone.check().table.loc["recall", "low"])
        assert table.loc[region, "meets_goal"] == bool(alone.check())
        assert Evaluation(unwrap(ev).parts("group")[region]).rows(1, 0).equals(alone.rows(1, 0))


def test_the_verdict_names_a_group_that_misses_what_the_whole_meets():
    ev = cl.evaluate(
        [1] * 5, [0.9, 0.9, 0.9, 0.9, 0.1], group=list("nnnww"), labels=[1, 0], goal=cl.Goal({"recall": 0.8})
    )
    assert (
        ev.check()
        and ev.check().groups == ("w",)
        and "The group 'w' (recall 0.5; 2 rows) misses the goal." in str(ev.check())
    )
    assert ev.check(threshold=0.05).groups == ()


def test_a_group_without_positives_fails_a_recall_goal_but_is_not_said_to_miss_it(tmp_path):
    actual, score = [1, 1, 1, 1, 1, 0], [0.9, 0.9, 0.9, 0.9, 0.1, 0.1]
    ev = cl.evaluate(actual, score, group=["north"] * 3 + ["west"] * 2 + ["east"], goal=cl.Goal({"recall": 0.8}))
    assert ev.check().groups == ("west", "east") and ev.by_group()["meets_goal"].tolist() == [False, True, False]
    assert str(ev.check()).splitlines()[-2:] == [
        "The group 'west' (recall 0.5; 2 rows) misses the goal.",
        "The group 'east' cannot be judged, as recall is undefined there.",
    ]
    html = cl.report(ev, tmp_path / "a.html").read_text("utf-8")
    assert "The group west (recall 50" in html and "The group east cannot be judged, as recall is undefined" in html


def test_a_report_without_rows_does_not_tell_that_a_withheld_metric_is_undefined(tmp_path):
    actual, group = [1.5, 2.5, 3.5, 4.5, 9.5], ["north"] * 4 + ["alone"]
    ev = cl.evaluate(actual, predicted=[1.4, 2.6, 3.4, 4.6, 9.4], group=group, goal=cl.Goal({"r2": 0.5}))
    told = "The group alone cannot be judged"
    assert told in cl.report(ev, tmp_path / "a.html").read_text("utf-8")
    assert told not in cl.report(ev, tmp_path / "a.html", rows=0).read_text("utf-8")


@pytest.mark.parametrize(("caught", "worse"), [(35, True), (36, False)])
def test_a_group_is_worse_only_if_its_corrected_interval_is_below_the_overall_value(caught, worse):
    """Two groups of 50 positives and four metrics give z² = 2 ln 80 = 8.76, and the other group has 50 caught.

    Wilson's upper bound lies below p exactly if (p − caught / 50)² > z² p (1 − p) / 50. With 35 caught, p is 0.85 and
    0.0225 > 0.0223. With 36, p is 0.86 and 0.0196 < 0.0211, although the 95% interval still lies below p.
    """
    predicted = [1] * (50 + caught) + [0] * (50 - caught)
    table = cl.evaluate([1] * 100, predicted=predicted, labels=[1, 0], group=["a"] * 50 + ["b"] * 50).by_group()
    assert table["recall_worse"].tolist() == [False, worse]
    assert table.loc["b", "recall_high"] < (50 + caught) / 100


def test_folds_of_several_classes(shared):
    data = pd.read_csv(shared / "hpc_cv.csv")
    ev = cl.evaluate("obs", ["VF", "F", "M", "L"], data=data, fold="Resample")
    assert (
        ev.by_fold()["accuracy"].to_dict() == (data["obs"] == data["pred"]).groupby(data["Resample"]).mean().to_dict()
    )
    assert ev.one_vs_rest("L").by_fold()[["tp", "fn"]].sum().sum() == (data["obs"] == "L").sum()


def test_missing_groups_are_asked_for():
    with pytest.raises(cl.InputError, match=r"group: these rows have no groups. Pass group="):
        cl.evaluate([0, 1], [0.2, 0.8]).by_group()
    with pytest.raises(cl.InputError, match="fold: row 1 is missing"):
        cl.evaluate([0, 1], [0.2, 0.8], fold=[1, None])
