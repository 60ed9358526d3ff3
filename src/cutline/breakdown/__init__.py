"""Metrics by group and by fold."""
