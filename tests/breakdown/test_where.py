"""`where` evaluates some rows as if only they had been given, at the threshold of the whole."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics as sk

import cutline as cl

from .slice_samples import features, with_errors

DATA = with_errors(features(300, 0), 0.2).rows().sort_index().rename(columns={"shop": "the shop"})
DATA = DATA.set_axis(np.arange(300)[::-1] * 2).assign(w=1.0 + np.arange(300) % 3)
OLD = DATA["age"] > 60


@pytest.mark.parametrize(
    "query",
    [
        "age > 60 & region != 'north' | member",
        "not (30 < age <= 50) and `the shop` in ['s1', 's2', 's3']",
        "income.isna() or abs(x) > 1e0",
        "region.str.contains('NOR', case=False)",
        "age > @limit and region in @regions",
        "index < 100 and ~member and income < inf",
    ],
)
def test_a_query_selects_the_rows_that_pandas_does(query):
    limit, regions = 50, ["east", "west"]  # noqa: F841
    rows = DATA.query(query)
    part = cl.evaluate("y", "p", data=DATA, weight="w", threshold=0.3).where(query)
    assert sorted(part.rows().index) == sorted(rows.index)
    assert part.metrics()["f1"] == pytest.approx(sk.f1_score(rows["y"], rows["p"] >= 0.3, sample_weight=rows["w"]))


@pytest.mark.parametrize(
    "mask", [OLD, OLD.to_numpy(), OLD.tolist(), pl.Series(OLD.tolist()), OLD.astype("boolean").where(OLD)]
)
def test_a_mask_may_be_any_column_of_booleans(mask):
    assert sorted(cl.evaluate("y", "p", data=DATA).where(mask).rows().index) == sorted(DATA.index[OLD])


def test_a_date_is_read_in_the_time_zone_of_its_column():
    data = DATA.assign(day=pd.date_range("2024-01-01", periods=300, tz="Asia/Tokyo"))
    ev = cl.evaluate("y", "p", data=data)
    assert [len(ev.where(f"day {sign} '2024-01-11'").rows()) for sign in ("<", "==")] == [10, 1]


def test_a_mask_covers_the_input_or_the_rows_that_are_left():
    data = DATA.assign(p=DATA["p"].where(DATA["member"]))
    ev, expected = cl.evaluate("y", "p", data=data, missing="drop"), sorted(DATA.index[OLD & DATA["member"]])
    for mask in (OLD, OLD[DATA["member"]], "age > 60"):
        assert sorted(ev.where(mask).rows().index) == expected


def test_the_rows_keep_their_classes_groups_and_goal():
    goal = cl.Goal(at_least={"recall": 0.5})
    part = cl.evaluate("y", "p", data=DATA, group="region", goal=goal).where("y").where("region < 'f'")
    assert (part.labels, part.goal) == ([True, False], goal)
    assert part.by_group()["rows"].to_dict() == DATA.query("y and region < 'f'")["region"].value_counts().to_dict()


@pytest.mark.parametrize("example", ["tickets", "animals", "photo_tags", "house_prices"])
def test_two_halves_of_any_task_have_its_mistakes_between_them(example):
    ev = getattr(cl.examples, example)(rows=400)
    first = np.arange(400) < 150
    halves = [ev.where(mask) for mask in (first, ~first)]
    assert sorted(index for half in halves for index in half.mistakes().index) == sorted(ev.mistakes().index)
    assert all((half.threshold, half.labels) == (ev.threshold, ev.labels) for half in halves)


def test_a_default_threshold_that_was_picked_on_the_rows_stays_and_cannot_be_checked():
    ev = cl.evaluate("y", 10 * DATA["p"], data=DATA)
    assert ev.where(OLD).threshold == ev.threshold
    with pytest.raises(cl.InputError, match="threshold"):
        ev.where(OLD).check(cl.Goal(at_least={"recall": 0.1}))


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("agee > 3", "there is no column 'agee'.*Did you mean 'age'"),
        ("region == north", "there is no column 'north'"),
        ("age >", "cannot evaluate 'age >'.*Write it as for DataFrame.query"),
        ("age = 3", "cannot evaluate"),
        ("", "cannot evaluate"),
        ("age > 'x'", "cannot evaluate"),
        ("age + 1", "does not give True or False"),
        ("age > @nothing", "there is no variable 'nothing'"),
        ("age > 200", "no row meets 'age > 200'"),
        (np.zeros(300, bool), "the mask selects no row"),
        ([True, False], "has 2 values, but there are 300 rows"),
        (np.arange(300), "holds integer values"),
        (pd.Series(OLD.to_numpy()), "its index differs"),
        (None, "got a NoneType"),
    ],
)
def test_a_bad_condition_is_refused_with_its_fix(condition, message):
    with pytest.raises(cl.InputError, match=f"condition: .*{message}"):
        cl.evaluate("y", "p", data=DATA).where(condition)
