"""Scores that are percentages, similarities or probabilities where something else is expected."""

import polars as pl
import pytest

import cutline as cl

engines = pytest.mark.parametrize("engine", [pl.DataFrame, pl.LazyFrame])


@engines
def test_two_columns_of_percentages_keep_the_positive_column(engine):
    data = engine({"y": [0, 0, 1, 1], "0": [90, 70, 40, 30], "1": [10, 30, 60, 70]})
    ev = cl.evaluate("y", ["0", "1"], data=data, threshold=50)
    assert sorted(ev.rows()["score"]) == [10, 30, 60, 70] and ev.metrics()["accuracy"] == 1


@engines
def test_two_columns_are_margins_unless_every_row_adds_up_to_100(engine):
    data = engine({"y": [0, 0, 1, 1], "0": [90, 20, 40, 30], "1": [10, 5, 60, 70]})
    assert sorted(cl.evaluate("y", ["0", "1"], data=data).rows()["score"]) == [-80, -15, 20, 40]
