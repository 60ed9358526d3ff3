"""The definitions of the metrics, in one table for each task."""
