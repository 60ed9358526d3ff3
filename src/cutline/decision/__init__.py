"""Goals, costs, the search for the best threshold, and verdicts."""
