"""`where` and `slices` on lazy tables give the counts of the same rows in memory."""

import numpy as np
import pandas as pd
import pytest

import cutline as cl

from .slice_samples import DATA, QUERIES, check_sampled_slices, with_weak_slices


@pytest.mark.parametrize("query", QUERIES)
def test_a_query_selects_the_same_rows_as_in_memory(lazily, query):
    lazy, eager = (cl.evaluate("y", "p", data=data, group="member").where(query) for data in (lazily(DATA), DATA))
    assert lazy.matrix(0.3).counts.equals(eager.matrix(0.3).counts)
    assert lazy.by_group()["rows"].equals(eager.by_group()["rows"])
    assert lazy.mistakes()["p"].tolist() == eager.mistakes()["p"].tolist()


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
        ("age.rank() > 2", "needs the rows.*Collect"),
    ],
)
def test_what_the_engine_cannot_select_is_refused(lazily, condition, message):
    with pytest.raises(cl.InputError, match=message):
        cl.evaluate("y", "p", data=lazily(DATA)).where(condition)
