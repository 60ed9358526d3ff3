"""Count tables, from which every metric is computed."""
