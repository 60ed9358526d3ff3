"""The search for weak slices: sets of rows on which a metric is clearly worse."""
