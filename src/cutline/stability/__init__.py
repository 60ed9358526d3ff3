"""How far a chosen threshold moves between resamples, and what to expect of it on new rows."""
