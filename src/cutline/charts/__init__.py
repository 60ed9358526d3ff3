"""The Altair building blocks that panels draw with."""
