"""What models put out gives the same numbers, and the same warnings, on a lazy table as in memory."""

import warnings

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.lazy import counting
from cutline.page.options import Options
from cutline.render.builder import page

from .samples import assert_same

ROWS = 600


@pytest.fixture(autouse=True)
def _small_tables_are_binned(monkeypatch):
    monkeypatch.setattr(counting, "FEW_ROWS", 100)


def outputs():
    random = np.random.default_rng(2)
    y, kind = random.integers(0, 2, ROWS), random.integers(0, 3, ROWS)
    logits = random.normal(size=(ROWS, 2)) + 1.5 * np.eye(2)[y]
    p = 1 / (1 + np.exp(logits[:, 0] - logits[:, 1]))
    three = np.exp(random.normal(size=(ROWS, 3)) + 2 * np.eye(3)[kind])
    three /= three.sum(axis=1, keepdims=True)
    pets, odd = np.array(["cat", "dog", "fox"], object), random.random(ROWS) < 0.1
    said = np.where(odd, [f"I cannot tell from picture {n}." for n in range(ROWS)], pets[three.argmax(axis=1)])
    said[:3] = None
    columns = {
        "y": y,
        "padded": np.where(odd, -100, y),
        "mostly_dogs": pets[(random.random(ROWS) < 0.2 + 0.75 * p**0.1).astype(int)],
        "few_dogs": pets[y * (random.random(ROWS) < 0.3)],
        "site": np.where(y == 1, random.integers(0, 30, ROWS), 0),
        "p": p,
        "q": 1 - p,
        "p_or_null": np.where(odd, np.nan, p),
        "high": 0.5 + p / 2,
        "logit_0": logits[:, 0],
        "logit_1": logits[:, 1],
        "huge": 40 + logits[:, 1],
        "guess": (p >= 0.5).astype(int),
        "guess_from_1": (p >= 0.5) + 1,
        "eager": (p >= 0.2).astype(int),
        "guess_or_other": np.where(odd, 7, p >= 0.5),
        "sure": np.maximum(p, 1 - p),
        "pair": list(np.column_stack([1 - p, p])),
        "logit_pair": list(logits),
        "kind": kind,
        "pet": pets[kind],
        "said": said,
        "vector": list(three),
        "vector_or_null": [None if skip else row for skip, row in zip(odd, three, strict=True)],
        "rotated": list(three[:, [1, 2, 0]]),
        "stored": [{"type": 1, "size": None, "indices": None, "values": row} for row in three],
        **{f"p_{pet}": three[:, code] for code, pet in enumerate(pets)},
        "weight": random.integers(0, 3, ROWS),
        "id": np.arange(ROWS),
    }
    return pd.DataFrame(columns)


FRAME = outputs()
LOGITS, PETS = {0: "logit_0", 1: "logit_1"}, ["p_fox", "p_cat", "p_dog"]
UNKNOWN = {"unknown": "no_answer"}
# Each has actual, score, other arguments, and the words of the warning that it must raise, if any.
CALLS = {
    "ignored rows": ("padded", "p_or_null", {"ignore": -100, "weight": "weight"}, None),
    "an ignored class": ("pet", None, {"predicted": "said", "ignore": ["fox"], **UNKNOWN}, None),
    "padding": ("padded", None, {"predicted": "guess"}, "ignore=-100"),
    "free text": ("pet", None, {"predicted": "said", "group": "y", **UNKNOWN}, None),
    "free text with a confidence": ("pet", "sure", {"predicted": "said", **UNKNOWN}, None),
    "free text with class scores": ("pet", PETS, {"predicted": "said", **UNKNOWN}, None),
    "free text as classes": ("pet", None, {"predicted": "said", "missing": "drop"}, "no_answer"),
    "binary with no answer": ("y", None, {"predicted": "guess_or_other", **UNKNOWN}, None),
    "two logit columns": ("y", LOGITS, {}, None),
    "two logit columns for the first class": ("y", LOGITS, {"positive": 0}, None),
    "two logit columns with labels": ("y", LOGITS, {"predicted": "eager", "positive": 1}, None),
    "the softmax of two": ("y", LOGITS, {"logits": True}, None),
    "a confidence": ("y", "sure", {"predicted": "guess", "positive": 1, "group": "kind"}, None),
    "a confidence for the first class": ("y", "sure", {"predicted": "guess", "positive": 0}, None),
    "a confidence without positive": ("y", "sure", {"predicted": "guess"}, None),
    "a confidence alone": ("y", "sure", {}, "No score is under 0.5"),
    "a score with its labels": ("y", "p", {"predicted": "eager", "positive": 1}, None),
    "a high score with its labels": ("y", "high", {"predicted": "guess", "positive": 1}, None),
    "a score read as a confidence": ("y", "p", {"predicted": "guess"}, "Beside predicted="),
    "many groups": ("y", "p", {"group": "site"}, None),
    "many groups of a rare class": ("few_dogs", {"cat": "q", "dog": "p"}, {"group": "site"}, None),
    "a common class": ("mostly_dogs", {"cat": "q", "dog": "p"}, {}, "The positive class was taken"),
    "different codings": ("y", None, {"predicted": "guess_from_1"}, "different codings"),
    "saturation": ("y", "huge", {"logits": True}, "saturated"),
    "prefixed columns": ("pet", PETS, {}, None),
    "vectors of two": ("y", "pair", {}, None),
    "vectors of two logits": ("y", "logit_pair", {"positive": 0}, None),
    "vectors": ("kind", "vector", {"weight": "weight"}, None),
    "vectors beside nulls": ("pet", "vector_or_null", {"missing": "drop"}, None),
    "vectors in the order of labels": ("pet", "rotated", {"labels": ["dog", "fox", "cat"]}, None),
    "vectors in another order": ("pet", "rotated", {}, "better in another"),
    "Spark's vectors in Parquet": ("kind", "stored", {}, None),
}


def evaluated(data, actual, score, options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return cl.evaluate(actual, score, data=data, **options), [str(one.message) for one in caught]


@pytest.mark.parametrize("call", CALLS)
def test_a_lazy_table_gives_what_memory_gives(call, lazily):
    *arguments, words = CALLS[call]
    (ev, raised), (exact, expected) = (evaluated(data, *arguments) for data in (lazily(FRAME), FRAME))
    assert (ev.labels, ev.dropped, ev.threshold) == (exact.labels, exact.dropped, exact.threshold)
    assert_same(ev, exact)
    assert sorted(ev.mistakes()["id"]) == sorted(exact.mistakes()["id"])
    assert len(raised) == len(expected)
    assert any(words in message for message in raised) if words else not raised


@pytest.mark.parametrize("call", ["free text", "free text with class scores", "a confidence", "vectors"])
def test_the_page_has_the_views_that_it_has_in_memory(call, lazily):
    ours, theirs = (
        page(unwrap_subject(evaluated(data, *CALLS[call][:3])[0]), Options(rows=3)) for data in (lazily(FRAME), FRAME)
    )
    assert ours["subject"]["views"] == theirs["subject"]["views"]


def test_arrays_of_a_fixed_length_are_vectors():
    frame = pl.from_pandas(FRAME[["kind", "vector"]]).cast({"vector": pl.Array(pl.Float32, 3)})
    for table in (frame.lazy(), duckdb.from_arrow(frame.to_arrow())):
        accuracy = cl.evaluate("kind", "vector", data=table).metrics()["accuracy"]
        assert accuracy == (np.stack(FRAME["vector"]).argmax(axis=1) == FRAME["kind"]).mean()


SPARSE = {"type": 0, "size": 2, "indices": [1], "values": [1.0]}
DENSE = {"type": 1, "size": None, "indices": None, "values": [0.5, 0.5]}


@pytest.mark.parametrize(
    ("argument", "values", "message"),
    [
        ("score", [[0.5, 0.5], [0.2, 0.2, 0.6]], "have from 2 to 3 scores"),
        ("score", [[0.5, 0.5], []], "have from 0 to 2 scores"),
        ("score", [[0.5, 0.5], None], r"a row of column 'p' is missing \(1 such row\)"),
        ("score", [DENSE, SPARSE], "a sparse vector .* Collect"),
        ("score", ["[0.5 0.5]", "[0.1 0.9]"], "from text .* Collect"),
        ("score", [[{"label": "a", "score": 0.9}]] * 2, "by name .* Collect"),
        ("predicted", ['{"label": "a", "score": 0.9}'] * 2, "by name .* Collect"),
    ],
)
def test_other_columns_of_scores_are_refused(argument, values, message, lazily):
    with pytest.raises(cl.InputError, match=message):
        cl.evaluate("y", data=lazily(pd.DataFrame({"y": [0, 1], "p": values})), **{argument: "p"})


def test_a_score_that_no_threshold_turns_into_the_labels_is_refused(lazily):
    with pytest.raises(cl.InputError, match="none gives these labels"):
        cl.evaluate("y", "p", predicted="y", positive=1, data=lazily(FRAME))
