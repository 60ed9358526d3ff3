"""An evaluation as the JSON page that the front end draws, and as HTML without scripts."""
