"""Several models side by side, and paired tests."""
