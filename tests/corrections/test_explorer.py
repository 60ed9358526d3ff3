"""Corrections in an explorer and in its pages. `set_state` stands for a message from the page."""

import json

import pandas as pd
import polars as pl
import pytest

import cutline as cl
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
