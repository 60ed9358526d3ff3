"""Several models side by side, the differences between them, and which to choose."""
