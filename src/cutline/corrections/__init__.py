"""Corrections to the actual labels: reading them, finding their rows, and applying them."""
