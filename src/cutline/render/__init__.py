"""Assembles the panels into a JSON page, HTML without scripts, or a single Altair chart."""
