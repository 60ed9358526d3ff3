"""Tables that are counted in their own engine: DuckDB, Polars or Spark."""
