"""Errors about groups lead to a call that works."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import cutline as cl

ROWS = pd.DataFrame(
    {
        "y": [1, 0, 1, 0],
        "s": [0.9, 0.2, 0.7, 0.4],
        "gaps": [0.9, None, 0.7, 0.4],
        "sex": ["f", "m", None, "f"],
        "site": ["a", "a", "b", "b"],
        "day": pd.to_datetime(["2024-01-05"] * 4),
    }
)


@pytest.mark.parametrize(
    ("call", "option", "name"),
    [("by_group", "by", "sex"), ("gaps", "by", ["site", "sex"]), ("by_time", "period", "month")],
)
def test_a_name_in_place_of_the_threshold_is_sent_to_its_argument(call, option, name):
    method = getattr(cl.evaluate("y", "s", data=ROWS, group=["sex", "site"], time="day"), call)
    with pytest.raises(cl.InputError) as raised:
        method(name)
    assert raised.value.fix == f"Pass {option}={name!r}." and len(method(**{option: name}))
    with pytest.raises(cl.InputError, match="Pass a finite number"):
        method("0.5")


def test_by_takes_one_group_column_or_all():
    ev = cl.evaluate("y", "s", data=ROWS, group=["sex", "site", "y"])
    with pytest.raises(cl.InputError, match="Pass one of 'sex', 'site', 'y', or leave it out to cross them all"):
        ev.by_group(by=["sex", "site"])
    with pytest.raises(cl.InputError, match="make it a group column too"):
        ev.by_group(by="gaps")


@pytest.mark.parametrize("rows", [500, 6000])
def test_a_column_of_amounts_is_to_be_cut_into_ranges(rows):
    amount = pd.Series(np.random.default_rng(0).random(rows))
    with pytest.raises(cl.InputError, match=r"cut numbers into a few ranges first, as pd\.qcut\(column, 4\) does"):
        cl.evaluate(amount > 0.5, amount, group=amount)
    assert cl.evaluate(amount > 0.5, amount, group=pd.qcut(amount, 4)).by_group()["rows"].tolist() == [rows / 4] * 4


@pytest.mark.parametrize("data", [ROWS, pl.from_pandas(ROWS).lazy()], ids=["in memory", "lazy"])
@pytest.mark.parametrize("group", ["sex", "site", ["site", "sex"]], ids=str)
def test_advice_to_drop_rows_says_that_the_missing_group_goes_too(data, group):
    costs = cl.Goal(costs={"fp": "gaps"})
    for call in (
        lambda: cl.evaluate("y", "gaps", data=data, group=group),
        lambda: cl.evaluate("y", "s", data=data, group=group, goal=costs),
        lambda: cl.evaluate("y", "s", data=data, group=group).at(goal=costs),
    ):
        with pytest.raises(cl.InputError, match='missing="drop"') as raised:
            call()
        assert ("also leaves out the rows with no group" in raised.value.fix) == ("sex" in group)
