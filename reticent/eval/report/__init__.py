"""Presents results: as HTML pages that stand alone, as plots, and as CSV, Markdown and LaTeX tables."""
