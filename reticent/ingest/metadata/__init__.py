"""Finds a document's title, publication, date and language in labels, catalogue records and paths."""
