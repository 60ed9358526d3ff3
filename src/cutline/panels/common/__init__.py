"""Panels that several kinds of task share."""
