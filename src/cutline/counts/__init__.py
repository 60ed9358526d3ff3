"""Columns turned into counts."""
