"""Validation of the user's input into frozen records of integer-coded columns, which the rest of cutline trusts."""
