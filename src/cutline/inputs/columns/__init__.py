"""The user's table and its columns, as arrays, labels and numbers."""
