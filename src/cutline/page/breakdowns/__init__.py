"""The breakdowns of a page: its groups, periods, slices and folds, which are all named sets of rows."""
