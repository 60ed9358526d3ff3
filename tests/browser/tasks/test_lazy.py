"""The page of a table that DuckDB counts, against the same rows in memory."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline as cl

ROWS = 30_000  # Enough for the scores to be binned.


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(0)
    actual = random.choice(3, ROWS, p=[0.1, 0.5, 0.4])
    powers = np.exp(random.normal(2 * np.eye(3)[actual]))
    scores = pd.DataFrame(powers / powers.sum(axis=1, keepdims=True), columns=["fox", "cat", "dog"])
    return scores.assign(pet=scores.columns[actual], wild=actual == 0, id=np.arange(ROWS))


@pytest.mark.parametrize(
    ("actual", "score", "cell"),
    [("wild", "fox", (False, True)), ("pet", ["fox", "cat", "dog"], ("cat", "fox"))],
    ids=["binary", "multiclass"],
)
def test_a_lazy_tables_page_shows_exact_counts_and_a_cells_rows(frame, open_report, actual, score, cell):
    lazy, exact = (cl.evaluate(actual, score, data=data) for data in (duckdb.from_df(frame), frame))
    shown = open_report(lazy, columns=["id"], rows=10)
    assert "ROC AUC within 0.0000" in shown.root.inner_text()
    for share in (0.3, 0.6):
        shown.slide(0.5, share).agrees_with(lazy)
        counts = exact.matrix(shown.threshold).counts.stack()
        assert shown.counts() == {(str(row), str(column)): count for (row, column), count in counts.items()}
    listed = [int(row["id"].replace(",", "")) for row in shown.choose(*cell).table("rows")]
    assert list(shown.table("rows")[0]) == ["Actual", "Predicted", "Score", "id"]  # Such rows have no index.
    assert listed and listed == exact.rows(*cell, shown.threshold)["id"].head(len(listed)).tolist()
