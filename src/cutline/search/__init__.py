"""The searches for more than one threshold: one for each group or class, or the two ends of a review zone."""
