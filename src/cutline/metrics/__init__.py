"""Counts turned into numbers."""
