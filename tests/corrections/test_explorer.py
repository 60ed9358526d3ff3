"""Corrections in an explorer and in its pages. `set_state` stands for a message from the page."""

import json

import pandas as pd
import polars as pl
import pytest

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.page.options import Options
from cutline.page.rows.corrections import describe_corrections
from cutline.render.builder import MIME_TYPE

SCORE = [0.2, 0.6, 0.7]


def corrected(ev, actual, label):
    """An explorer in which the first row has a note, and the last has a new label."""
    w = cl.explore(ev)
    made = [
        {"id": 0, "index": "a", "actual": actual, "corrected": None, "note": "A secret"},
        {"id": 2, "index": "c", "actual": actual, "corrected": label, "note": ""},
    ]
    w.set_state({"_corrections": made})
    return w


def page_of(subject, **options):
    return cl.show(subject, **options)._repr_mimebundle_()[MIME_TYPE]


@pytest.mark.parametrize("index", ["abc", "aaa"])
@pytest.mark.parametrize(
    ("values", "codes", "label"),
    [
        (["007", "x", "007"], (0, 1), "x"),
        ([7, 8, 7], (0, 1), 8),
        ([True, False, True], (0, 1), False),
        ([{"a"}, {"b"}, {"a"}], ([0], [0, 1]), ("a", "b")),
        ([0.5, 1.5, 0.5], (0.5, 3), 3.0),
    ],
)
def test_the_table_keeps_the_type_of_the_labels_and_applies_also_from_a_file(index, values, codes, label, tmp_path):
    ev = cl.evaluate(pd.Series(values, list(index)), predicted=values)
    table = corrected(ev, *codes).corrections
    assert list(table) == ["actual", "corrected", "note", *(["position"] if index == "aaa" else [])]
    assert table.index.tolist() == [index[0], index[2]] and table["note"].tolist() == ["A secret", ""]
    note_only, new = table["corrected"].tolist()
    assert pd.isna(note_only) and new == label and type(new) is type(label)
    table.to_csv(tmp_path / "saved.csv")
    for given in (table, tmp_path / "saved.csv"):
        assert ev.relabel(given).mistakes()["actual"].tolist() == [label]


def test_they_go_into_a_page_and_a_new_explorer_but_nothing_of_them_does_at_rows_0():
    w = corrected(cl.evaluate([1, 0, 1], SCORE), 0, 1)
    assert "A secret" in page_of(w) and cl.explore(w).corrections.equals(w.corrections)
    private = page_of(w, rows=0)
    assert "A secret" not in private and "corrections" not in private
    assert w.corrections.attrs["fingerprint"] not in private


def test_a_page_without_rows_of_its_own_offers_no_editor():
    ev = cl.evaluate([0, 1, 1], SCORE)
    lazy = cl.evaluate("y", "s", data=pl.LazyFrame({"y": [0, 1, 1], "s": SCORE}))
    for subject in (
        lazy,
        cl.from_counts([[1, 2], [3, 4]], rows="actual", labels=[1, 0]),
        cl.compare({"a": ev, "b": ev}),
    ):
        assert "corrections" not in json.loads(page_of(subject))["subject"]
        assert cl.explore(subject).corrections.shape == (0, 3)


@pytest.mark.parametrize(
    "index",
    [
        pd.MultiIndex.from_arrays([["a", "a", "a"], [7, 8, 0]]),
        pd.MultiIndex.from_arrays([["a", "a", "a"], [7, 8, 0]], names=["row", "position"]),
        pd.MultiIndex.from_arrays([["007"] * 3, pd.to_datetime(["2024-03-01"] * 3)], names=["shop", "day"]),
        pd.date_range("2024-03-01", periods=3),
        pd.to_datetime(["2024-03-01"] * 3),
    ],
)
def test_the_saved_table_applies_under_an_index_of_dates_or_of_several_levels(index, tmp_path):
    ev = cl.evaluate(pd.Series([1, 0, 1], index), SCORE)
    corrected(ev, 0, 1).corrections.to_csv(tmp_path / "saved.csv")
    fixed = ev.relabel(tmp_path / "saved.csv").rows()
    assert fixed.sort_values("score")["actual"].tolist() == [1, 0, 0]


def test_the_storage_key_covers_the_index_and_the_prediction_of_every_row():
    def key(index="r1", score=0.5, predicted="a"):
        actual = pd.Series(["a", "b"] * 2500, ["r0", index, *(f"r{n}" for n in range(2, 5000))])
        ev = cl.evaluate(actual, [0.5, score, *[0.7] * 4998], predicted=["a", predicted, *["b"] * 4998])
        return describe_corrections(unwrap_subject(ev), Options())["corrections"]["key"]

    assert len({key(), key(), key(index="other"), key(score=0.6), key(predicted="b")}) == 4
