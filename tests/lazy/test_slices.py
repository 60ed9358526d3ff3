"""`where` and `slices` on lazy tables give the counts of the same rows in memory."""

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.lazy import subsets


def table(rows=6_000):
    random = np.random.default_rng(0)
    data = pd.DataFrame(
        {
            "home `town`": random.choice(["O'Hare", "Oslo", "Lima", None], rows, p=[0.1, 0.4, 0.4, 0.1]),
            "size": random.choice([0.05, 0.1, 0.3, np.nan], rows, p=[0.05, 0.05, 0.8, 0.1]).astype(np.float32),
            "moment": pd.Timestamp("2024-01-01", tz="Asia/Kolkata")
            + pd.to_timedelta(random.integers(9_600, size=rows), "h"),
            "day": (pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(400, size=rows), "D")).date,
            "age": random.integers(18, 90, rows),
            "member": random.random(rows) < 0.3,
            "y": random.random(rows) < 0.2,
        }
    )
    weak = (data["home `town`"] == "O'Hare") | (data["size"] <= 0.1) | (data["moment"] >= "2025-01-01")
    flagged = data["y"] ^ (random.random(rows) < np.where(weak, 0.8, 0.02))
    return data.assign(p=(flagged + random.random(rows)) / 2)


DATA = table()
QUERIES = [
    "`home ``town``` != 'Oslo' and not size <= 0.1",
    "day == '2024-02-03'",
    "size.isna() | (30 < age <= 40) & ~member",
    "moment >= '2024-06-01 00:00+05:30' and day < '2024-09-01'",
    "`home ``town```.str.len() > 4 or age * 2 < 50 or age in [70, 71]",
]


@pytest.mark.parametrize("query", QUERIES)
def test_a_query_selects_the_same_rows_as_in_memory(lazily, query):
    lazy, eager = (cl.evaluate("y", "p", data=data, group="member").where(query) for data in (lazily(DATA), DATA))
    assert lazy.matrix(0.3).counts.equals(eager.matrix(0.3).counts)
    assert lazy.by_group()["rows"].equals(eager.by_group()["rows"])
    assert lazy.mistakes()["p"].tolist() == eager.mistakes()["p"].tolist()


@pytest.mark.parametrize("engine", ["duckdb", "polars", "spark"])
def test_slices_are_found_in_a_sample_and_counted_in_all_rows(opened, engine, monkeypatch):
    monkeypatch.setattr(subsets, "SAMPLE_ROWS", 3_000)
    monkeypatch.setattr(subsets, "RARE_CLASS_ROWS", 900)
    found = cl.evaluate("y", "p", data=opened(engine, DATA)).slices()
    assert {text.split()[0] for text in found["slice"]} == {"home", "size", "moment"}
    eager = cl.evaluate("y", "p", data=DATA)
    for one in found.to_dict("records"):
        rows = eager.where(one["query"]).rows()
        wrong = (rows["y"] != (rows["p"] >= 0.5)).sum()
        expected = [len(rows), 1 - wrong / len(rows), wrong / len(eager.mistakes())]
        assert [one["rows"], one["value"], one["share_of_mistakes"]] == pytest.approx(expected)


def test_binned_scores_are_exact_at_the_default_threshold_of_the_whole(lazily):
    data = table(45_000).assign(p=lambda data: 10 * data["p"])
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
        ("agee > 2", "there is no column 'agee'"),
        ("day > 'soon'", "'soon' is not a date"),
        ("age.rank() > 2", "needs the rows.*Collect"),
    ],
)
def test_what_the_engine_cannot_select_is_refused(lazily, condition, message):
    with pytest.raises(cl.InputError, match=message):
        cl.evaluate("y", "p", data=lazily(DATA)).where(condition)
