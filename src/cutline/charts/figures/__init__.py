"""The figures that `cl.chart` builds from a task itself, and not from the data of its page."""
