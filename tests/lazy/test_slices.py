"""`where` and `slices` on lazy tables give the counts of the same rows in memory."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import cutline as cl

from .slice_samples import DATA, QUERIES, check_sampled_slices, with_weak_slices


@pytest.mark.parametrize("query", QUERIES)
def test_a_query_selects_the_same_rows_as_in_memory(lazily, query):
    lazy, eager = (cl.evaluate("y", "p", data=data, group="member").where(query) for data in (lazily(DATA), DATA))
    assert lazy.matrix(0.3).counts.equals(eager.matrix(0.3).counts)
    assert lazy.by_group()["rows"].equals(eager.by_group()["rows"])
    assert lazy.mistakes()["p"].tolist() == eager.mistakes()["p"].tolist()


@pytest.mark.parametrize(("query", "rows"), [("k != 1", 8), ("not k > 0", 8), ("not flag", 8), ("k <= 1", 8)])
def test_a_comparison_with_a_missing_value_is_false_in_nullable_columns_too(lazily, query, rows):
    data = pd.DataFrame({"y": [0, 1] * 6, "p": 0.5, "k": pd.array([0, 1, None] * 4)})
    data["flag"] = data["k"] > 0
    for table in (lazily(data), data, pl.from_pandas(data)):
        assert cl.evaluate("y", "p", data=table).where(query).matrix().counts.sum().sum() == rows


def test_dates_as_text_with_the_day_first_are_sliced_and_compared_as_dates(lazily):
    data = DATA[["y", "p"]].assign(day=DATA["moment"].dt.strftime("%d/%m/%Y %H:%M"))
    ev = cl.evaluate("y", "p", data=lazily(data))
    assert ev.slices()[["query", "rows"]].to_numpy().tolist() == [
        ["day >= '2025-01-01'", (DATA["moment"] >= "2025-01-01").sum()]
    ]
    days = DATA["moment"].dt.strftime("%Y-%m-%d")
    part = ev.where("'2024-02-01' < day <= '2024-03-05' or day in ['2024-07-01']")
    assert part.matrix().counts.sum().sum() == (days.between("2024-02-02", "2024-03-05") | (days == "2024-07-01")).sum()


def test_slices_are_found_in_a_sample_and_counted_in_all_rows(lazily, monkeypatch):
    check_sampled_slices(lazily(DATA), monkeypatch)


def test_binned_scores_are_exact_at_the_default_threshold_of_the_whole(lazily):
    data = with_weak_slices(45_000).assign(p=lambda data: 10 * data["p"])
    ev = cl.evaluate("y", "p", data=lazily(data))
    part = ev.where("age > 25")
    assert part.threshold == ev.threshold
    assert part.matrix().fp == ((data["age"] > 25) & ~data["y"] & (data["p"] >= ev.threshold)).sum()


def test_several_classes_with_scores_have_slices(lazily):
    data = DATA.assign(y=np.where(DATA["y"], "a", "b"), a=DATA["p"], b=1 - DATA["p"], c=0.0).drop(columns="p")
    data["moment"] = data["moment"].dt.tz_localize(None)  # DuckDB would cut it in the session's time zone.
    lazy, eager = (cl.evaluate("y", ["a", "b", "c"], data=one).slices() for one in (lazily(data), data))
    assert len(eager) == 3
    pd.testing.assert_frame_equal(lazy.drop(columns=["slice", "query"]), eager.drop(columns=["slice", "query"]))


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ([True] * 6_000, "no order for a mask to follow. Pass a query"),
        ("age > 200", "no row meets"),
        ("age", "does not give True or False"),
        ("agee > 2", "there is no column 'agee'"),
        ("day > 'soon'", "'soon' is not a date"),
        ("day > '01/02/2024'", "the day or the month may come first"),
        ("age = 3 AND member", "Write: age == 3 and member"),
        ("`home ``town``` > 3", "cannot evaluate|failed while selecting rows"),
        ("age.rank() > 2", "needs the rows.*Collect"),
    ],
)
def test_what_the_engine_cannot_select_is_refused(lazily, condition, message):
    with pytest.raises(cl.InputError, match=message):
        cl.evaluate("y", "p", data=lazily(DATA)).where(condition)
