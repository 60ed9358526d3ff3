"""Tables opened in each engine, and a count of what is fetched from them."""

import duckdb
import polars as pl
import pytest

from cutline.lazy import counting, samples, summary, table


@pytest.fixture
def opened(request, tmp_path):
    connection = duckdb.connect()  # Before DuckDB 1.5, a relation does not keep its connection open.

    def open_in(engine, frame):
        path = str(tmp_path / f"{len(list(tmp_path.iterdir()))}.parquet")
        frame.to_parquet(path)
        if engine == "spark":
            return request.getfixturevalue("spark").read.parquet(path)
        return connection.read_parquet(path) if engine == "duckdb" else pl.scan_parquet(path)

    return open_in


@pytest.fixture(params=["duckdb", "polars"])
def lazily(request, opened):
    return lambda frame: opened(request.param, frame)


@pytest.fixture
def fetched(monkeypatch):
    """The number of rows that each pass over the table brought back."""
    sizes = []

    def fetch(frame, doing):
        found = table.fetch(frame, doing)
        sizes.extend([len(found)] * (doing != "reading the first rows"))
        return found

    for module in (summary, counting, samples):
        monkeypatch.setattr(module, "fetch", fetch)
    return sizes
