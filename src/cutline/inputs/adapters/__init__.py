"""The outputs of other tools, converted to plain columns."""
