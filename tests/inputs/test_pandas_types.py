"""pandas' intervals and periods, after a trip through Arrow, Polars or Parquet."""

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import cutline as cl

BINS = pd.DataFrame({"y": [0, 1, 1], "bin": pd.cut([1, 5, 5], [0, 2, 6])})
INTERVALS = [pd.Interval(0, 2), pd.Interval(2, 6)]


@pytest.mark.parametrize("form", ["arrow", "parquet", "polars"])
def test_intervals_are_groups_and_classes(form, tmp_path):
    BINS.astype({"bin": "interval[int64]"}).to_parquet(path := tmp_path / "a.parquet")
    data = {"arrow": pa.table(BINS), "parquet": path, "polars": pl.read_parquet(path)}[form]
    assert list(cl.evaluate("y", predicted="y", group="bin", data=data).by_group().index) == INTERVALS
    assert list(cl.evaluate("bin", predicted="bin", data=data).labels) == INTERVALS


def test_an_arrow_array_of_periods_keeps_them():
    quarters = pd.Series(pd.period_range("2024Q1", periods=2, freq="Q"))
    assert list(cl.evaluate([0, 1], [0.1, 0.9], group=pa.array(quarters)).by_group().index) == list(quarters)
