"""Panels of a multi-label task."""
