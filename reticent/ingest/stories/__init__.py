"""Finds the stories of a document: its articles, paragraphs of news and court cases."""

from reticent.ingest.stories.cuts import goes_on, stories

__all__ = ["goes_on", "stories"]
