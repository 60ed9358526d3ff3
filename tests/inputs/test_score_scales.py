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


def test_records_that_all_name_the_positive_class_are_its_scores():
    records = [{"label": "spam", "score": score} for score in (0.1, 0.2, 0.8, 0.9)]
    ev = cl.evaluate(["ham", "ham", "spam", "spam"], records, positive="spam")
    assert (ev.threshold, ev.metrics()["accuracy"]) == (0.5, 1)


def test_the_best_classes_of_each_row_are_read_from_a_struct_with_nulls(tmp_path):
    scores = [(0.6, 0.3, None), (None, 0.7, 0.2), (0.5, None, 0.4)]
    data = pl.DataFrame({"y": list("abc"), "s": [dict(zip("abc", row, strict=True)) for row in scores]})
    data.write_parquet(path := tmp_path / "a.parquet")
    for table in (data, path):
        rows = cl.evaluate("y", "s", data=table).rows(predicted="a")
        assert list(rows["y"]) == ["a", "c"]
