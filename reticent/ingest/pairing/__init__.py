"""Decides which files of a delivery belong together, such as a page's text, its scan and its record."""
