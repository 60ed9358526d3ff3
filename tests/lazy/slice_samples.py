"""A table with three weak slices, and the check that an engine finds them."""

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.lazy import subsets


def with_weak_slices(rows=6_000):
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


DATA = with_weak_slices()
QUERIES = [
    "`home ``town``` != 'Oslo' and not size <= 0.1",
    "day == '2024-02-03'",
    "size.isna() | (30 < age <= 40) & ~member",
    "moment >= '2024-06-01 00:00+05:30' and day < '2024-09-01'",
    "`home ``town```.str.len() > 4 or age * 2 < 50 or age in [70, 71]",
    "age in [30, 40.5] or `home ``town``` in ('Lima')",
    "(age - 30) / (age - 30) > 2 or size in [0.3]",
    "day in ['2024-01-05', '2024-01-06'] or ~day.isin(['2024-02-03']) and age == 20",
]


def check_sampled_slices(lazy, monkeypatch):
    monkeypatch.setattr(subsets, "SAMPLE_ROWS", 3_000)
    monkeypatch.setattr(subsets, "RARE_CLASS_ROWS", 900)
    found = cl.evaluate("y", "p", data=lazy).slices()
    assert {text.split()[0] for text in found["slice"]} == {"home", "size", "moment"}
    eager = cl.evaluate("y", "p", data=DATA)
    for one in found.to_dict("records"):
        rows = eager.where(one["query"]).rows()
        wrong = (rows["y"] != (rows["p"] >= 0.5)).sum()
        expected = [len(rows), 1 - wrong / len(rows), wrong / len(eager.mistakes())]
        assert [one["rows"], one["value"], one["share_of_mistakes"]] == pytest.approx(expected)
