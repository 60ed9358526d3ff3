"""The kinds of threshold."""
