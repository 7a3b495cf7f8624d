"""Searches for the question as it stands."""
