"""The page as an ipywidget."""
