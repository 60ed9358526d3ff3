"""What may be passed, and what is said about the rest."""

import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.special import expit, softmax

import cutline as cl
from cutline.api.subjects import unwrap_subject

Y, S = ["fraud", "ok", "fraud", "ok", "ok"], [0.9, 0.2, 0.4, 0.6, 0.1]
SCORES = np.array([[0.7, 0.2, 0.1], [0.1, 0.8, 0.1], [0.2, 0.2, 0.6], [0.5, 0.1, 0.4]])
COUNTS = [[1, 0, 0], [0, 1, 0], [1, 0, 1]]  # Of SCORES, where the actual classes are 0, 1, 2, 2.
TABLES = [pd.DataFrame, pl.DataFrame, pa.table]


def counts(ev):
    return ev.matrix().counts.to_numpy().tolist()


@pytest.mark.parametrize(
    "kind", [list, tuple, iter, np.array, pd.Series, pd.Index, pl.Series, pa.array, lambda v: pa.chunked_array([v])]
)
def test_any_kind_of_column(kind):
    assert cl.evaluate(kind(Y), kind(S), positive="fraud").metrics()["roc_auc"] == pytest.approx(5 / 6)


@pytest.mark.parametrize("table", TABLES)
def test_any_kind_of_table(table):
    data = table({"y": Y, "s": S, "w": [1, 2, 3, 4, 5]})
    ev = cl.evaluate("y", "s", data=data, weight="w", positive="fraud")
    assert counts(ev) == [[1, 3], [4, 7]]
    assert ev.rows("ok", "ok").to_dict("index") == {4: {"y": "ok", "s": 0.1, "w": 5}, 1: {"y": "ok", "s": 0.2, "w": 2}}
    assert ev.rows("ok", "ok").index.tolist() == [4, 1]


@pytest.mark.parametrize("dtype", ["Int64", "boolean", "Float64", "category", "object", "int64[pyarrow]", "uint8"])
def test_any_dtype_of_labels(dtype):
    ev = cl.evaluate(pd.Series([1, 0, 1, 1]).astype(dtype), predicted=[1, 0, 0, 1])
    assert counts(ev) == [[2, 1], [0, 1]]


@pytest.mark.parametrize("labels", [[True, False], [1, 0], [1, -1]])
def test_the_usual_positive_class_needs_no_naming(labels):
    ev = cl.evaluate(labels[::-1], [0.1, 0.9])
    assert repr(ev.labels) == repr(labels) and counts(ev) == [[1, 0], [0, 1]]


def test_two_text_labels_with_no_positive_are_two_classes():
    assert cl.evaluate(Y, predicted=Y).task == "multiclass"
    assert cl.evaluate(Y, predicted=Y, positive="ok").labels == ["ok", "fraud"]


def test_an_absent_class_keeps_its_row_and_column():
    ev = cl.evaluate(["cat", "fox", "fox"], predicted=["cat", "fox", "cat"], labels=["cat", "dog", "fox"])
    assert counts(ev) == [[1, 0, 0], [0, 0, 0], [1, 0, 1]]


def test_digits_as_text_keep_their_spelling():
    ev = cl.evaluate(["007", "7", "x", "7"], predicted=["7", "7", "x", "7"])
    assert ev.labels == ["007", "7", "x"] and ev.metrics()["accuracy"] == 0.75


def test_ids_are_shown_by_name():
    ev = cl.evaluate([0, 1, 2, 2], SCORES, labels={0: "zebra", 1: "yak", 2: "ox"})
    assert ev.labels == ["zebra", "yak", "ox"] and counts(ev) == COUNTS
    assert ev.rows("ox", "zebra").index.tolist() == ev.rows(2, 0).index.tolist() == [3]


def test_logits_become_probabilities_without_overflow():
    logits = np.array([[1000, 0, -1000], [0, 2, 1], [-3, -2, -1], [1, 0, 0.5]])
    several = cl.evaluate([0, 1, 2, 2], logits, logits=True).rows().sort_index()
    assert several["score"].tolist() == pytest.approx(softmax(logits, axis=1).max(axis=1))
    one = cl.evaluate([1, 0, 1, 0], [1000, -1000, 2, -1], logits=True).rows().sort_index()
    assert one["score"].tolist() == pytest.approx(expit([1000, -1000, 2, -1]))


def test_two_columns_give_the_positive_one():
    both = np.column_stack([S, 1 - np.array(S)])
    assert cl.evaluate(Y, both, positive="fraud").rows().sort_index()["score"].tolist() == S


@pytest.mark.parametrize("names", [list, np.array, pd.Index])
@pytest.mark.parametrize("spelling", [int, str])
@pytest.mark.parametrize("label", [int, float])
def test_columns_named_by_number_are_matched_by_name(names, spelling, label):
    data = pd.DataFrame({spelling(k): SCORES[:, k] for k in (2, 0, 1)} | {"y": map(label, [0, 1, 2, 2])})
    assert counts(cl.evaluate("y", names([spelling(k) for k in (2, 0, 1)]), data=data)) == COUNTS


def test_a_numbered_column_can_be_any_argument():
    data = pd.DataFrame([[1, 0.9, 2], [0, 0.6, 3]])
    actual, score, weight = np.arange(3)
    assert counts(cl.evaluate(actual, score, weight=weight, data=data)) == [[2, 0], [3, 0]]


def test_a_numbered_column_of_an_absent_class_is_a_number_too():
    ev = cl.evaluate([2, 10, 10, 2], dict(zip(["2", "10", "3"], SCORES.T, strict=True)))
    assert ev.labels == [2, 3, 10]


@pytest.mark.parametrize("missing_value", [None, np.nan, pd.NA])
def test_dropped_rows_are_counted_and_the_rest_keep_their_index(missing_value):
    ev = cl.evaluate(["a", "b", missing_value, "a", "b"], [0.9, np.inf, 0.3, 0.8, 0.1], positive="a", missing="drop")
    assert ev.dropped == 2 and sorted(ev.rows().index) == [0, 3, 4]


def test_changing_an_input_afterwards_changes_nothing():
    actual, score, weight = np.array([0, 1, 2, 2]), SCORES.copy(), np.ones(4)
    data = pd.DataFrame({"y": Y, "s": S})
    arrays, table = cl.evaluate(actual, score, weight=weight), cl.evaluate("y", "s", data=data, positive="fraud")
    actual[:], score[:], weight[:] = 0, 0, 9
    data.loc[:, "s"] = 0.0
    assert counts(arrays) == COUNTS and arrays.metrics()["roc_auc_macro"] == 1
    assert table.rows().sort_index()["s"].tolist() == S


SHUFFLED = pd.Series([0, 1, 0, 1], [3, 2, 1, 0]), pd.Series([0.1, 0.9, 0.2, 0.8])
FRAME = pd.DataFrame({"y": [0, 1], "score": [0.2, np.nan]}, ["first", "second"])


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((Y, S), {}, "positive: the positive class is not known. Say which of 'fraud', 'ok' a high score stands for"),
        ((Y, S), {"positive": "Fraud"}, "positive: 'Fraud' is not a class. The classes are 'fraud', 'ok'. Did you"),
        ((["a", "b", np.nan, "a"],), {"predicted": list("abab")}, "actual: row 2 is missing (1 such row). Fix it, or"),
        (([0, 1, 1], [0.1, np.inf, np.nan]), {}, 'score: row 1 is inf (2 such rows). Fix them, or pass missing="drop"'),
        (("y", "score"), {"data": FRAME}, "score: row 'second' is missing"),
        (("y", "scores"), {"data": FRAME}, "Did you mean 'score'?"),
        (("y", "score"), {}, "actual: 'y' looks like a column name. Pass its table as data=."),
        (SHUFFLED, {}, "Align them with .reindex(), or pass .to_numpy()"),
        (([0, 1, 2, 3, 4], [0, 1, 2, 3, 3]), {}, "pass them as predicted=."),
        ((list("abc"), list("abb")), {}, "not a number. If these are predicted labels, pass them as predicted=."),
        (([0.2, 0.8], [0, 1]), {}, "actual: 0.2 is a fraction, not a label."),
        (([0, 1], [0.2]), {}, "score: has 1 rows, but actual has 2."),
        (([], []), {}, "actual: there are no rows."),
        (([0, 1],), {}, "score: there is nothing to evaluate. Pass the model's scores, or its labels as predicted=."),
        (([0, 1], [0.2, 0.8]), {"weight": [1, -2]}, "weight: row 1 is -2 (1 such row). Weights cannot be negative."),
        (([0, 1], [0.2, 0.8]), {"threshold": np.nan}, "threshold: got nan. Pass a finite number"),
        (([0, 1],), {"predicted": [0, 1], "threshold": 0.5}, "threshold: predicted labels have no threshold."),
        (([1, 2],), {"predicted": ["1", "2"]}, "The labels hold both 1 and the text '1'."),
        ((list("ab"),), {"predicted": list("ac"), "labels": list("ab")}, "predicted: row 1 is 'c' (1 such row), which"),
        ((list("abab"), SCORES), {}, "score: has 3 columns for 2 classes ('a', 'b'). Pass labels="),
    ],
)
def test_a_message_names_the_argument_the_row_and_the_fix(arguments, options, message):
    with pytest.raises(cl.InputError, match=re.escape(message)):
        cl.evaluate(*arguments, **options)


@pytest.mark.parametrize(
    ("matrix", "options", "message"),
    [
        ([[1, 2], [3, 4]], {"rows": "true", "labels": [1, 0]}, "rows: got 'true'"),
        ([[1, 2], [3, 4]], {"rows": "actual"}, "labels: a bare matrix does not name its classes."),
        ([[1, 2], [3, -4]], {"rows": "actual", "labels": [1, 0]}, "counts: row 1, column 1 is -4."),
        ([[1, 2], [3, 4]], {"rows": "actual", "labels": list("abc")}, "counts: has shape (2, 2) for 3 labels"),
    ],
)
def test_a_bad_matrix_is_refused(matrix, options, message):
    with pytest.raises(cl.InputError, match=re.escape(message)):
        cl.from_counts(matrix, **options)


@pytest.mark.parametrize("options", [{}, {"normalize": True}])
@pytest.mark.parametrize("predicted", ["abbbb", "aaaaa"])
def test_a_matrix_with_its_totals_is_warned_of(predicted, options):
    counts = pd.crosstab(pd.Series(list("aabbb")), pd.Series(list(predicted)), margins=True, **options)
    with pytest.warns(cl.CutlineWarning, match="sums of the others, but 'All' is counted as a class"):
        cl.from_counts(counts, rows="actual")
    assert not unwrap_subject(cl.from_counts(counts.iloc[:-1, :-1], rows="actual")).warnings()


def test_a_warning_points_at_the_users_line():
    with pytest.warns(cl.CutlineWarning, match="ROC AUC is 0.167, below chance") as caught:
        cl.evaluate(Y, S, positive="ok")
    assert caught[0].filename == __file__


@pytest.mark.parametrize("score", ["s", ["s", "t"]])
@pytest.mark.parametrize("engine", [pl.DataFrame, pl.LazyFrame])
def test_a_few_ids_as_labels_are_refused_rather_than_the_scores(engine, score):
    data = engine({"id": range(12), "y": [0, 1, 2, 3] * 3, "s": [0.4] * 12, "t": [0.6] * 12})
    with pytest.raises(cl.InputError, match=r"^actual: has 12 distinct values in 12 rows .* looks like an ID"):
        cl.evaluate("id", score, data=data)
    with pytest.raises(cl.InputError, match=r"^score: "):
        cl.evaluate("y", score, data=data)


@pytest.mark.parametrize("last", ["Total,2", "TOTAL:,1", "Grand Total,Grand Total"])
def test_a_row_of_totals_among_predicted_labels_is_named(tmp_path, last):
    (path := tmp_path / "a.csv").write_text(f"y,p\n1,1\n0,0\n0,1\n{last}\n")
    with pytest.warns(cl.CutlineWarning, match=f"label '{last.split(',')[0]}'.* a row of totals, delete it"):
        ev = cl.evaluate("y", predicted="p", data=path)
    assert "a row of totals" in cl.report(ev, tmp_path / "a.html", rows=0).read_text("utf-8")


@pytest.mark.parametrize(("last", "words"), [("Total,1.1", "3 classes ('0', '1', 'Total')"), ("Total,", "line 4")])
def test_a_row_of_totals_among_scores_is_refused(tmp_path, last, words):
    (path := tmp_path / "a.csv").write_text(f"y,s\n1,0.9\n0,0.2\n{last}\n")
    with pytest.raises(cl.InputError, match=re.escape(words)):
        cl.evaluate("y", "s", data=path)


@pytest.mark.parametrize("engine", [pl.DataFrame, pl.LazyFrame])
def test_total_is_a_class_like_any_other_in_several_rows_or_among_labels(engine):
    data = engine({"y": ["partial", "total", "total"]})
    assert cl.evaluate("y", predicted="y", data=data).metrics()["accuracy"] == 1
    assert cl.evaluate("y", predicted="y", data=data.head(2), labels=["partial", "total"]).metrics()["accuracy"] == 1
    with pytest.warns(cl.CutlineWarning, match="a row of totals"):
        cl.evaluate("y", predicted="y", data=data.head(2))
