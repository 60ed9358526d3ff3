"""Pages turned into HTML."""
