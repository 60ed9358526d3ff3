"""Sequences and masks are judged element by element."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

import cutline as cl

from .test_adapters import Tensor, saved

TAGS = [["B-PER", "O", "O"], ["O", "B-LOC"]]
GUESSES = [["O", "O", "B-PER"], ["B-LOC", "O"]]
WORDS = [["Ada", "is", "here"], ["in", "Rome"]]
RANDOM = np.random.default_rng(0)
MASKS = RANDOM.integers(3, size=(4, 5, 6))
LOGITS = RANDOM.normal(size=(4, 5, 6, 3)) + 2 * np.eye(3)[MASKS]
ACCURACY = np.mean(LOGITS.argmax(axis=-1) == MASKS)


def test_each_token_is_a_row_under_its_sequence_and_position():
    ev = cl.evaluate(TAGS, predicted=GUESSES, flatten=True)
    assert ev.metrics()["accuracy"] == 0.2
    rows = ev.rows(actual="B-LOC", predicted="O")
    assert (rows.index.names, rows.index.tolist()) == (["sequence", "position"], [(1, 1)])


@pytest.mark.parametrize("kind", [np.asarray, Tensor, np.ndarray.tolist, list, lambda array: list(Tensor(array))])
def test_each_pixel_is_a_row(kind):
    ev = cl.evaluate(kind(MASKS), kind(LOGITS), flatten=True, logits=True)
    assert ev.metrics()["accuracy"] == pytest.approx(ACCURACY)
    assert sorted(ev.mistakes().index) == list(map(tuple, np.argwhere(LOGITS.argmax(axis=-1) != MASKS)))
    binary = cl.evaluate(kind(MASKS == 1), kind(LOGITS[..., 1]), flatten=True, logits=True)
    assert binary.metrics()["roc_auc"] == pytest.approx(roc_auc_score((MASKS == 1).ravel(), LOGITS[..., 1].ravel()))


def test_images_may_differ_in_size_and_keep_an_axis_of_one_channel():
    masks, logits = [MASKS[0], MASKS[1, :2, :3]], [LOGITS[0], LOGITS[1, :2, :3]]
    right = sum((one.argmax(axis=-1) == mask).sum() for one, mask in zip(logits, masks, strict=True))
    assert cl.evaluate(masks, logits, flatten=True).metrics()["accuracy"] == pytest.approx(right / 36)
    assert cl.evaluate(MASKS[..., None], LOGITS, flatten=True).metrics()["accuracy"] == pytest.approx(ACCURACY)


def test_scores_may_be_flat_already_or_given_by_class():
    for score in (LOGITS.reshape(-1, 3), {code: LOGITS[..., code] for code in (2, 0, 1)}):
        assert cl.evaluate(MASKS, score, flatten=True).metrics()["accuracy"] == pytest.approx(ACCURACY)


def test_padding_is_ignored_whatever_is_predicted_there():
    ev = cl.evaluate([[0, 1, -100], [1, -100, -100]], [[0.2, 0.9, None], [0.4, 0.1, 0.1]], flatten=True, ignore=-100)
    assert (ev.dropped, ev.metrics()["accuracy"]) == (3, pytest.approx(2 / 3))


@pytest.mark.parametrize("weight", [[2, 5], [[2, 2, 2], [5, 5]], [2, 2, 2, 5, 5], np.array([2.0, 5.0])])
@pytest.mark.parametrize("part", [["a", "b"], [["a"] * 3, ["b"] * 2], list("aaabb")])
def test_weights_groups_and_folds_are_given_for_each_sequence_or_each_element(weight, part):
    ev = cl.evaluate(TAGS, predicted=GUESSES, flatten=True, weight=weight, group=part, fold=part)
    assert ev.metrics()["accuracy"] == pytest.approx(2 / 16)
    assert ev.by_group()["accuracy"].to_dict() == pytest.approx({"a": 1 / 3, "b": 0})
    assert ev.by_fold()["accuracy"]["a"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("source", ["csv", "parquet", "jsonl", pd.DataFrame, pl.DataFrame])
def test_a_tables_rows_show_each_elements_own_token(source, tmp_path):
    columns = {"y": TAGS, "p": GUESSES, "word": WORDS, "site": ["a", "b"], "w": [2.5, 1.0], "tags": [[1], [2]]}
    data = source(columns) if callable(source) else saved(tmp_path, source, **columns)
    ev = cl.evaluate("y", predicted="p", data=data, flatten=True, group="site", weight="w")
    assert ev.metrics()["accuracy"] == pytest.approx(2.5 / 9.5)
    row = ev.rows(actual="B-LOC", predicted="O").loc[1, 1]
    assert row[["y", "p", "word", "site"]].tolist() == ["B-LOC", "O", "Rome", "b"]
    assert "Rome" in cl.report(ev, tmp_path / "a.html", columns=["word"]).read_text("utf-8")


@pytest.mark.parametrize("ending", ["csv", "parquet", "jsonl"])
def test_a_file_holds_a_vector_for_each_token(ending, tmp_path):
    path = saved(tmp_path, ending, y=MASKS[0].tolist(), p=LOGITS[0].tolist())
    expected = accuracy_score(MASKS[0].ravel(), LOGITS[0].argmax(axis=-1).ravel())
    assert cl.evaluate("y", "p", data=path, flatten=True).metrics()["accuracy"] == pytest.approx(expected)


def test_each_class_may_have_a_column_of_sequences():
    data = pd.DataFrame({"y": [["a", "b"], ["b"]], "p_a": [[0.9, 0.2], [0.6]], "p_b": [[0.1, 0.8], [0.4]]})
    assert cl.evaluate("y", ["p_b", "p_a"], data=data, flatten=True).metrics()["accuracy"] == pytest.approx(2 / 3)


def test_the_users_index_names_the_sequences():
    actual = pd.Series(TAGS, pd.Index(["x", "y"], name="document"))
    assert cl.evaluate(actual, predicted=GUESSES, flatten=True).rows(actual="B-LOC").index.tolist() == [("y", 1)]
    with pytest.raises(cl.InputError, match="its index differs"):
        cl.evaluate(actual, predicted=pd.Series(GUESSES), flatten=True)


def test_regression_and_several_labels_are_flattened_too():
    ev = cl.evaluate([[1.5, 2.5], [4.0]], predicted=[[1.0, 2.5], [5.0]], flatten=True)
    assert ev.metrics()["mae"] == 0.5
    marks = np.eye(3, dtype=int)[MASKS]
    ev = cl.evaluate(marks, LOGITS, flatten=True, task="multilabel", logits=True)
    expected = f1_score(marks.reshape(-1, 3), LOGITS.reshape(-1, 3) >= 0, average="macro")
    assert ev.metrics()["f1_macro"] == pytest.approx(expected)


def test_empty_and_missing_sequences():
    actual, predicted = [[], ["a", "b"], None, ["a"]], [[], ["a", "a"], ["a", "b"], None]
    with pytest.raises(cl.InputError, match="actual: row 2, position 0 is missing"):
        cl.evaluate(actual, predicted=predicted, flatten=True)
    ev = cl.evaluate(actual, predicted=predicted, flatten=True, missing="drop")
    assert (ev.dropped, ev.metrics()["accuracy"]) == (2, 0.5)


CUBE = MASKS[:, :3, :3]


@pytest.mark.parametrize(
    ("actual", "arguments", "message"),
    [
        (TAGS, {"predicted": [["O"] * 2, ["O"] * 3]}, "predicted: row 0 has 2 elements, but that of actual has 3"),
        (TAGS, {"predicted": GUESSES[:1]}, "predicted: has 1 sequence, but actual has 2"),
        (TAGS, {"predicted": ["O", "O"]}, "predicted: row 0 is one value"),
        (TAGS, {"predicted": GUESSES, "weight": [[1], [1]]}, "weight: row 0 has 1 element"),
        ([["a"], "b"], {"predicted": [["a"], ["b"]]}, "actual: row 1 has the single value 'b'"),
        (MASKS, {"predicted": MASKS[..., :5]}, "row 0, position 0 has 5 elements, but that of actual has 6"),
        (MASKS, {"score": np.moveaxis(LOGITS, -1, 1)}, r"np.moveaxis\(score, 1, -1\)"),
        (CUBE, {"score": np.moveaxis(np.eye(3)[CUBE], -1, 1)}, r"np.moveaxis\(score, 1, -1\)"),
        (MASKS, {"score": [one.T for one in LOGITS]}, "Class scores go on the last axis"),
        ("y", {"predicted": "p"}, "looks like a column name"),
        ("y", {"predicted": "y", "data": pl.LazyFrame({"y": TAGS})}, "flatten: .* needs the rows"),
    ],
)
def test_shapes_that_do_not_match_are_refused(actual, arguments, message):
    with pytest.raises(cl.InputError, match=message):
        cl.evaluate(actual, **arguments, flatten=True)


@pytest.mark.parametrize(
    "actual", [TAGS, [["B-PER", "O"], ["O", "B-LOC"]], [[0, 0, 1], [1, 0]], [[2, 2, 1], [0, 1, 1]], [[-100, 1], [2, 0]]]
)
def test_sequences_without_flatten_warn(actual):
    with pytest.warns(cl.CutlineWarning, match="flatten=True") as caught:
        cl.evaluate(actual, predicted=actual)
    assert len(caught) == 1
    assert cl.evaluate(actual, predicted=actual, task="multilabel").metrics()["exact_match"] == 1


@pytest.mark.parametrize(
    ("actual", "score"),
    [(MASKS, LOGITS), (MASKS[0], LOGITS[0]), (Tensor(MASKS[0]), LOGITS[0]), (MASKS[0] == 1, LOGITS[0])],
)
def test_an_error_about_masks_without_flatten_names_it(actual, score):
    with pytest.raises(cl.InputError, match="flatten=True"):
        cl.evaluate(actual, score)


def test_sets_of_labels_with_a_stray_repeat_do_not_warn():
    rows = [["a", "b"], ["b", "c"], ["a"], ["c", "a"], ["a", "c"], ["a", "a", "b"]]
    assert cl.evaluate(rows, predicted=rows).metrics()["exact_match"] == 1
