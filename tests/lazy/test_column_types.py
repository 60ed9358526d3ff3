"""Labels, groups, folds and shown columns keep their values in every kind of table. pandas is the reference."""

import datetime as dt
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

import cutline as cl
from cutline.api.subjects import unwrap_subject
from cutline.lazy.large_files import open_large
from cutline.page.options import Options
from cutline.render.builder import page

BIG = 1234567890123456789
NANOSECONDS = pd.to_datetime(["2024-01-01 00:00:00.000000001", "2024-01-01 00:00:00.000000002"])
PAIRS = {
    "19 digits": pd.array([Decimal(BIG), Decimal(BIG + 1)], object),
    "38 digits": pd.array([Decimal(10**37), Decimal(10**37 + 1)], object),
    "19 digits with a scale": pd.array([Decimal(f"{BIG}.00"), Decimal(f"{BIG + 1}.00")], object),
    "int64": pd.array([BIG, BIG + 1], "Int64"),
    "uint64": pd.array([2**64 - 2, 2**64 - 1], "UInt64"),
    "Paris midnights": pd.to_datetime(["2024-01-01", "2024-07-01"]).tz_localize("Europe/Paris").array,
    "nanoseconds": NANOSECONDS.array,
    "nanoseconds in Paris": NANOSECONDS.tz_localize("Europe/Paris").array,
    "dates": pd.array([dt.date(2024, 1, 1), dt.date(2024, 2, 1)], object),
    "months": pd.period_range("2020-01", periods=2, freq="M").array,
    "durations": pd.to_timedelta(["2h", "1D"]).as_unit("ms").array,
    "durations in nanoseconds": pd.to_timedelta([1, 2]).array,
    "bytes": pd.array([b"a", b"b"], object),
}
READERS = {
    "file": lambda path: path,
    "arrow": pq.read_table,
    "polars": pl.read_parquet,
    "lazy polars": pl.scan_parquet,
    "large file": lambda path: open_large(str(path.with_name("*.parquet")), None, None),
}


def rows_of(pair):
    """Three rows are mistakes by score: one of each value, and one where it is missing."""
    columns = {"value": pair.take([0, 0, 1, 1, -1], allow_fill=True), "guess": pair.take([0, 1, 1, 1, 1])}
    return pd.DataFrame({"y": [0, 1, 0, 1, 1], "p": [0.9, 0.8, 0.1, 0.2, 0.3], **columns})


def assert_keeps(data, pair):
    texts = [str(value) for value in pair]
    ev = cl.evaluate("y", "p", data=data, group="value", fold="guess", missing="drop")
    assert ev.by_group().index.tolist() == list(pair)
    assert [str(group) for group in ev.by_group().index] == texts
    assert ev.by_group()["recall"].tolist() == [1, 0]
    assert ev.by_fold().index[:2].tolist() == list(pair)

    shown = cl.evaluate("y", "p", data=data).mistakes().sort_values("p")["value"].tolist()
    assert [str(shown[2]), str(shown[0])] == texts and pd.isna(shown[1])

    labelled = cl.evaluate("value", predicted="guess", data=data, missing="drop")
    assert [str(label) for label in labelled.labels] == texts
    assert labelled.matrix().counts.to_numpy().tolist() == [[1, 1], [0, 2]]
    assert labelled.mistakes()["p"].tolist() == [0.8]


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("kind", PAIRS)
def test_values_are_those_of_pandas(kind, reader, tmp_path):
    rows_of(PAIRS[kind]).to_parquet(path := tmp_path / "rows.parquet")
    assert_keeps(READERS[reader](path), PAIRS[kind])


@pytest.mark.parametrize("kind", ["Paris midnights", "durations"])
def test_a_parquet_file_from_polars_keeps_its_types(kind, tmp_path):
    pl.from_pandas(rows_of(PAIRS[kind])).write_parquet(path := tmp_path / "rows.parquet")
    assert_keeps(path, PAIRS[kind])


@pytest.mark.parametrize(
    ("kind", "first"), [("DECIMAL(38,0)", BIG), ("HUGEINT", -(2**100)), ("UHUGEINT", 2**127), ("UBIGINT", 2**64 - 2)]
)
def test_duckdbs_wide_integers_stay_exact(kind, first):
    engine, pair = duckdb.connect(), [first, first + 1]
    engine.register("texts", rows_of(pd.array(list(map(str, pair)), object)))
    assert_keeps(engine.sql(f"SELECT y, p, value::{kind} AS value, guess::{kind} AS guess FROM texts"), pair)


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("first", [5, 2**100])
def test_polars_128_bit_integers_stay_exact(first, lazy):
    pair = [first, first + 1]
    frame = pl.from_pandas(rows_of(pd.array(list(map(str, pair)), object))).cast(
        dict.fromkeys(["value", "guess"], pl.Int128)
    )
    assert_keeps(frame.lazy() if lazy else frame, pair)


@pytest.mark.parametrize("precision", [5, 38])
def test_decimals_that_fit_a_float_are_floats(precision):
    table = duckdb.sql(f"SELECT i > 1 AS y, i / 4 AS p, (i % 2 + 1.1)::DECIMAL({precision}, 2) AS g FROM range(4) t(i)")
    assert cl.evaluate("y", "p", data=table, group="g").by_group().index.tolist() == [1.1, 2.1]


def test_the_page_shows_exact_ids_and_local_dates(lazily):
    frame = rows_of(PAIRS["19 digits"]).assign(day=PAIRS["dates"].take([0, 0, 1, 1, 1]))
    drawn = str(
        page(unwrap_subject(cl.evaluate("y", "p", data=lazily(frame), group="day")), Options(columns=("value",)))
    )
    assert f"'{BIG + 1}'" in drawn and "'2024-02-01'" in drawn


def assert_lists_embeddings(table):
    ev = cl.evaluate("y", "p", data=table)
    mistakes = ev.mistakes().sort_values("p")
    assert [list(row) for row in mistakes["list"]] == [list(row) for row in mistakes["array"]] == [[3, 4], [0, 1]]
    assert mistakes["struct"].tolist() == [{"a": 3, "b": 4}, {"a": 0, "b": 1}]
    assert [list(row) for row in ev.rows(1, 1)["array"]] == [[1, 2]]
    assert cl.evaluate("y", "p", data=table, threshold=1).rows(1, 1).empty


EMBEDDINGS = pd.DataFrame(
    {
        "y": [0, 1, 0, 1],
        "p": [0.9, 0.8, 0.1, 0.2],
        "list": [np.array([n, n + 1.0]) for n in range(4)],
        "struct": [{"a": n, "b": n + 1} for n in range(4)],
    }
)


def test_rows_with_embeddings_come_back_from_duckdb(opened):
    assert_lists_embeddings(opened("duckdb", EMBEDDINGS).project('*, "list"::FLOAT[2] AS "array"'))


def test_rows_with_embeddings_come_back_from_polars(opened):
    assert_lists_embeddings(opened("polars", EMBEDDINGS).with_columns(array=pl.col("list").list.to_array(2)))
