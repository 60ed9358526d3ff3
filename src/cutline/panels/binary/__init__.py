"""Panels of a binary task."""
