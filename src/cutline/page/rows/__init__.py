"""The row table: the rows that a page holds, and those that a widget fetches."""
