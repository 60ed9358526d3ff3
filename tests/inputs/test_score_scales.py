"""Scores that are percentages, similarities or probabilities where something else is expected."""

import polars as pl
import pytest

import cutline as cl

engines = pytest.mark.parametrize("engine", [pl.DataFrame, pl.LazyFrame])


def scores_of(ev):
    return sorted(ev.curve().reset_index()["threshold"])[:-1]  # The last threshold lies above every score.


@engines
def test_two_columns_of_percentages_keep_the_positive_column(engine):
    data = engine({"y": [0, 0, 1, 1], "0": [90, 70, 40, 30], "1": [10, 30, 60, 70]})
    ev = cl.evaluate("y", ["0", "1"], data=data, threshold=50)
    assert scores_of(ev) == [10, 30, 60, 70] and ev.metrics()["accuracy"] == 1


@engines
def test_two_columns_are_margins_unless_every_row_adds_up_to_100(engine):
    data = engine({"y": [0, 0, 1, 1], "0": [90, 20, 40, 30], "1": [10, 5, 60, 70]})
    assert scores_of(cl.evaluate("y", ["0", "1"], data=data)) == [-80, -15, 20, 40]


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


def test_similarities_that_disagree_with_the_default_threshold_are_warned_of():
    actual, scores = [0, 0, 1, 1], [[0.3, 0.1], [0.2, 0.1], [0.1, 0.3], [0.2, 0.4]]
    with pytest.warns(cl.CutlineWarning, match='in 50% of the rows.*task="multiclass"'):
        assert cl.evaluate(actual, scores).metrics()["accuracy"] == 0.5
    assert cl.evaluate(actual, scores, task="multiclass").metrics()["accuracy"] == 1
    assert cl.evaluate(actual, scores, threshold=0.2).metrics()["accuracy"] == 1


@engines
def test_probabilities_that_are_passed_as_logits_are_warned_of(engine):
    data = engine({"y": [1, 0] * 50, "0": [0.1, 0.9] * 50, "1": [0.9, 0.1] * 50, "cosine": [0.2, 0.3] * 50})
    for score in ("1", ["0", "1"]):
        with pytest.warns(cl.CutlineWarning, match="probabilities already"):
            cl.evaluate("y", score, data=data, logits=True)
    assert cl.evaluate("y", {0: "cosine", 1: "1"}, data=data, logits=True).metrics()["accuracy"] == 1


def test_a_confidence_in_percent_is_told_to_be_divided():
    actual, confidence = [1, 1, 0, 0] * 50, [99, 80, 90, 70] * 50
    with pytest.warns(cl.CutlineWarning, match="divide it by 100"):
        cl.evaluate(actual, confidence)
    with pytest.raises(cl.InputError, match="divide it by 100"):
        cl.evaluate(actual, confidence, predicted=actual, positive=1)


@engines
@pytest.mark.parametrize("reply", [None, "I cannot say."])
def test_a_row_with_no_answer_needs_no_confidence(engine, reply):
    data = engine({"y": list("ababa"), "p": ["a", "b", "a", reply, "a"], "s": [0.9, 0.8, 0.7, None, None]})
    options = {"predicted": "p", "unknown": "no_answer"}
    assert cl.evaluate("y", "s", data=data.head(4), **options).metrics()["coverage"] == 0.75
    dropping = cl.evaluate("y", "s", data=data, missing="drop", **options)
    assert (dropping.dropped, dropping.metrics()["coverage"]) == (1, 0.75)
    with pytest.raises(cl.InputError, match=r"is missing \(1 such row"):
        cl.evaluate("y", "s", data=data, **options)
