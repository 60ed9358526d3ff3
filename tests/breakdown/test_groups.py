"""Several group columns, missing values, and the table that counts all groups at once."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import TimeSeriesSplit

import cutline as cl

DATA = pd.DataFrame(
    {
        "y": [1, 1, 1, 0, 0, 1],
        "s": [0.9, 0.2, 0.8, 0.7, 0.1, 0.6],
        "site": ["b", "a", None, "a", "b", "b"],
        "size": pd.array([10, 2, 2, None, 10, 2], "Int64"),
    }
)
CROSSED = {("a", 2): 1, ("a", "(missing)"): 1, ("b", 2): 1, ("b", 10): 2, ("(missing)", 2): 1}


def test_propublicas_figures_by_race_and_sex(shared):
    ev = cl.evaluate("two_year_recid", "decile_score", data=shared / "compas.csv", threshold=5, group=["race", "sex"])
    by_race = ev.by_group(by="race").loc[["African-American", "Caucasian"]]
    assert by_race[["tp", "fp", "fn", "tn"]].to_numpy().tolist() == [[1369, 805, 532, 990], [505, 349, 461, 1139]]
    assert (100 * by_race[["fpr", "fnr"]]).round(2).to_numpy().tolist() == [[44.85, 27.99], [23.45, 47.72]]
    women = ev.by_group().loc["African-American", "Female"]
    assert (women["fp"], women["fp"] + women["tn"]) == (164, 405)
    assert ev.by_group()[["tp", "fp", "fn", "tn"]].sum().tolist() == [2035, 1282, 1216, 2681]


@pytest.mark.parametrize(
    ("data", "group"),
    [
        (DATA, ["site", "size"]),
        (DATA, ("site", "size")),
        (pl.from_pandas(DATA), ["site", "size"]),
        (DATA, DATA[["site", "size"]]),
        (DATA, pl.from_pandas(DATA[["site", "size"]])),
        (DATA, [DATA["site"], DATA["size"]]),
        (DATA, {"site": "site", "size": DATA["size"].tolist()}),
    ],
)
def test_several_columns_are_crossed_in_order_with_missing_values_last(data, group):
    ev = cl.evaluate("y", "s", data=data, group=group)
    assert list(ev.by_group()["rows"].items()) == list(CROSSED.items())
    assert ev.by_group().index.names == ["site", "size"] and ev.dropped == 0
    assert list(ev.by_group(by="size")["rows"].items()) == [(2, 3), (10, 2), ("(missing)", 1)]


def test_missing_groups_are_dropped_only_on_request_and_a_missing_fold_is_an_error():
    assert cl.evaluate("y", "s", data=DATA, group=["site", "size"], missing="drop").dropped == 2
    with pytest.raises(cl.InputError, match="fold: row 2 is missing"):
        cl.evaluate("y", "s", data=DATA, fold="site")


def test_an_empty_cell_of_a_file_is_the_missing_group_and_the_rest_stay_numbers(tmp_path):
    DATA.to_csv(tmp_path / "a.csv", index=False)
    ev = cl.evaluate("y", "s", data=tmp_path / "a.csv", group=["SITE", "size"])
    assert ev.by_group()["rows"].to_dict() == CROSSED and ev.by_group(by="Site").index.name == "site"


def test_a_list_with_an_entry_for_each_row_holds_groups_even_if_they_are_spelt_like_columns():
    ev = cl.evaluate("y", "s", data=DATA.iloc[[0, 4]], group=["site", "size"])
    assert ev.by_group()["tp"].to_dict() == {"site": 1, "size": 0}


def test_each_element_of_a_sequence_takes_its_rows_groups_and_date():
    data = pd.DataFrame({"y": [[1, 0], [1]], "p": [[1, 1], [0]], "a": ["x", "y"], "b": [1, None]})
    data = pd.concat([data, data], ignore_index=True).assign(day=["2024-01-31", "2024-02-01"] * 2)
    ev = cl.evaluate("y", predicted="p", data=data, group=["a", "b"], time="day", flatten=True)
    assert ev.by_group()["rows"].to_dict() == {("x", 1): 4, ("y", "(missing)"): 2}
    assert ev.by_time(period="month")["rows"].tolist() == [4, 2]


@pytest.mark.parametrize(
    ("group", "by", "message"),
    [
        (["site", "sise"], None, r"group: there is no column 'sise'\..*Did you mean 'size'\?"),
        (["sight", "sise"], None, "group: there is no column 'sight'"),
        (["site", "site"], None, "group: 'site' is there twice"),
        (["site", "size"], "sise", r"by: 'sise' is not a group column\. Pass one of 'site', 'size'"),
        ("site", "size", r"by: 'size' is not a group column\. Pass one of 'site', or"),
        (None, None, r"group: these rows have no groups\. Pass group= to evaluate"),
    ],
)
def test_an_unknown_column_is_refused_with_the_fix(group, by, message):
    with pytest.raises(cl.InputError, match=message):
        cl.evaluate("y", "s", data=DATA, group=group).gaps(by=by)


def test_too_many_combinations_are_refused():
    rows = np.arange(6_000)
    with pytest.raises(cl.InputError, match="'a', 'b' make over 5,000 combinations"):
        cl.evaluate(rows % 2, predicted=rows % 2, group={"a": rows // 100, "b": rows % 100})


@pytest.mark.parametrize("by_name", [True, False])
def test_cross_validation_that_tests_some_rows_keeps_their_groups_and_dates(by_name):
    rows = np.arange(60)
    data = pd.DataFrame({"x": rows % 2, "a": rows // 30, "b": rows % 3, "day": np.datetime64("2024-01-01") + rows})
    options = {"group": ["a", "b"], "time": "day"} if by_name else {"group": data[["a", "b"]], "time": data["day"]}
    with pytest.warns(cl.CutlineWarning, match="tests no fold on 20 rows"):
        ev = cl.from_cv(LogisticRegression(), data[["x"]], data["x"], TimeSeriesSplit(2), data=data, **options)
    assert ev.by_group(by="a")["rows"].to_dict() == {0: 10, 1: 30}
    assert ev.by_time(period="month")["rows"].tolist() == [11, 29]


@pytest.mark.filterwarnings("ignore::cutline.CutlineWarning")
@settings(max_examples=30)
@given(
    st.lists(
        st.tuples(st.booleans(), st.integers(0, 6), st.sampled_from("abc"), st.sampled_from([0.25, 1, 40])),
        min_size=1,
        max_size=25,
    ),
    st.booleans(),
    st.sampled_from([None, 0.6]),
)
def test_counting_all_groups_at_once_equals_counting_each_alone(rows, weighted, confidence):
    data = pd.DataFrame(rows, columns=["y", "s", "g", "w"]).assign(s=lambda data: data["s"] / 6, one=1.0)

    def table(cost):
        goal = cl.Goal({"precision": 0.5}, costs={"fp": cost, "fn": 3}, confidence=confidence)
        return cl.evaluate("y", "s", data=data, group="g", weight="w" if weighted else None, goal=goal).by_group()

    # A cost from a column makes each group a task of its own.
    assert_frame_equal(table(1), table("one"), rtol=1e-12, atol=1e-14)
