"""The decision file: its format, and how a saved decision is applied to new scores and tested on new rows."""
