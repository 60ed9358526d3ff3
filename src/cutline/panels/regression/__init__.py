"""Panels of a regression."""
