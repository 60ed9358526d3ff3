"""Panels of a comparison of models."""
