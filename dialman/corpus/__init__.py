"""The corpus format and its importers."""
