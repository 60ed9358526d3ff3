"""The rows that a widget fetches, searches and sorts through its kernel, against pandas."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.page.rows import fetch

SIZE = 600
CLASSES = ["cat", "dog", "fox"]
MISTAKES = {"kind": "mistakes"}


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    actual = random.integers(0, 3, SIZE)
    scores = np.exp(random.normal(1.2 * np.eye(3)[actual]))
    frame = pd.DataFrame(scores / scores.sum(axis=1, keepdims=True), columns=CLASSES)
    return frame.assign(
        animal=np.take(CLASSES, actual),
        guess=frame.idxmax(axis=1),
        text=[f"Note {i} {'(a.*b)' if i % 7 == 0 else 'a and b'}" for i in range(SIZE)],
        year=np.where(np.arange(SIZE) % 5, random.integers(2018, 2024, SIZE), np.nan),
        change=random.permutation(SIZE) - 300,
    ).set_axis(np.arange(SIZE) + 5_000)


def fetched(ev, row_set, search="", by=None, descending=False, count=SIZE):
    w, sent = cl.explore(ev, columns=["text", "year", "change"]), []
    w.send = sent.append
    sort = None if by is None else {"key": by, "descending": descending}
    request = {"set": row_set, "threshold": w.get_state()["threshold"], "search": search, "sort": sort, "count": count}
    w._handle_custom_msg({"kind": "rows", "id": 1, **request}, [])
    return sent[0]["answer"]


def index_of(answer):
    return [answer["index"][row] for row in answer["lists"][0]["rows"]] if "lists" in answer else answer["index"]


def classes(data):
    return cl.evaluate("animal", CLASSES, data=data)


@pytest.mark.parametrize(
    ("search", "matches"),
    [
        ("(A.*B", lambda rows: (rows.index - 5_000) % 7 == 0),
        ("2021", lambda rows: rows.year == 2021),
        ("FOX", lambda rows: (rows.animal == "fox") | (rows.guess == "fox")),
        ("511", lambda rows: rows.index.astype(str).str.contains("511") | rows.text.str.contains("511")),
        ("nan", lambda rows: np.zeros(len(rows), bool)),
    ],
)
def test_a_search_is_plain_text_in_any_case_over_every_row(data, search, matches):
    wrong = classes(data).mistakes()
    expected = wrong[matches(wrong)].index.tolist()
    answer = fetched(classes(data), MISTAKES, search, count=5)
    assert (answer["index"], answer["matches"], answer["onlyAmong"]) == (expected[:5], len(expected), None)


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize(("key", "column"), [(1, "year"), (2, "change"), ("actual", "animal"), (0, "number")])
def test_a_sort_is_stable_with_missing_values_last_and_numbers_in_text_by_value(data, key, column, descending):
    wrong = classes(data).mistakes().assign(number=lambda rows: rows.index)
    expected = wrong.sort_values(column, ascending=not descending, kind="stable").index.tolist()
    assert fetched(classes(data), MISTAKES, by=key, descending=descending)["index"] == expected


@pytest.mark.parametrize(
    ("row_set", "query"),
    [
        ({"kind": "class", "code": 1, "count": "rows"}, "animal == 'dog'"),
        ({"kind": "class", "code": 1, "count": "fp"}, "animal != 'dog' and guess == 'dog'"),
        ({"kind": "class", "code": 1, "count": "fn"}, "animal == 'dog' and guess != 'dog'"),
        ({"kind": "rest", "code": 2, "cell": [0, 1], "threshold": 0.3}, "animal == 'fox' and fox < 0.3"),
        ({"kind": "rest", "code": 2, "cell": [1, 0], "threshold": 0.3}, "animal != 'fox' and fox >= 0.3"),
        ({"kind": "distance", "cells": [[0, 2], [1, 2]]}, "animal != 'fox' and guess == 'fox'"),
    ],
)
def test_each_count_leads_to_its_rows(data, row_set, query):
    assert sorted(fetched(classes(data), row_set)["index"]) == data.query(query).index.tolist()


def test_a_row_comes_with_its_highest_scores(data):
    answer = fetched(classes(data), MISTAKES, count=1)
    expected = data.loc[answer["index"][0], CLASSES].astype(float).sort_values(ascending=False)
    assert [CLASSES[code] for code in answer["top"]["classes"][0]] == expected.index.tolist()
    assert answer["top"]["scores"][0] == pytest.approx(expected.tolist(), rel=1e-5)


def test_a_multi_label_task_finds_rows_by_their_wrong_labels(data):
    ev = cl.evaluate([{one} for one in data.animal], CLASSES, data=data, threshold=0.4)
    expected = data.query("animal == 'dog' and dog < 0.4").index.tolist()
    assert sorted(index_of(fetched(ev, MISTAKES, "missed dog"))) == expected
    by_score = fetched(ev, {"kind": "cell", "cell": [1, -1]}, by="under", descending=True)
    assert index_of(by_score) == data.dog[expected].sort_values(ascending=False).index.tolist()


def test_a_regressions_mistakes_are_beyond_the_tolerance_and_sort_by_their_error(data):
    ev = cl.evaluate("cat", predicted=data.cat + data.dog - 0.3, data=data, threshold=0.2)
    errors = data.dog - 0.3
    assert index_of(fetched(ev, MISTAKES, by=2)) == errors[errors.abs() > 0.2].sort_values().index.tolist()


@pytest.mark.parametrize("most", [50, 10_000])
def test_a_lazy_table_says_when_it_searched_only_its_first_rows(data, monkeypatch, most):
    monkeypatch.setattr(fetch, "MAX_SEARCHED", most)
    ev, wrong = classes(duckdb.from_df(data)), classes(data).mistakes()
    assert fetched(ev, MISTAKES, count=3)["matches"] == len(wrong)
    answer = fetched(ev, MISTAKES, "(a.*b)")
    assert answer["columns"][0]["values"] == [text for text in wrong.text[:most] if "*" in text]
    assert answer["onlyAmong"] == (50 if most == 50 else None)
