"""Metrics by group, period, fold and slice."""
