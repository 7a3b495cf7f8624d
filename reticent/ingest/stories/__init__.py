"""Finds the stories of a document: its articles, paragraphs of news and court cases."""

from reticent.ingest.stories.cuts import goes_on, stories
from reticent.ingest.stories.headlines import is_masthead

__all__ = ["goes_on", "is_masthead", "stories"]
