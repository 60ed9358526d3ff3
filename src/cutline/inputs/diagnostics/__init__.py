"""Warnings about input that is valid, but that probably does not mean what it is read as. They change no result."""
