"""The panels of a page. Each module in a subfolder defines one, as `PANEL`."""
