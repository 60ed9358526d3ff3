"""CSV, Excel, Parquet and JSON Lines files, read into tables."""
