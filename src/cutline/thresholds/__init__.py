"""The kinds of threshold, their validation, and how each applies to scores."""
