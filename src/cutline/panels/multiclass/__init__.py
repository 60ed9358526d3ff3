"""Panels of a multi-class task."""
