"""Evaluations turned into pages: plain data and Altair specs."""
