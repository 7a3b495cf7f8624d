"""Finds the stories of a document: its articles, paragraphs of news and court cases."""

from reticent.ingest.stories.cuts import stories
from reticent.ingest.stories.headlines import is_masthead

__all__ = ["is_masthead", "stories"]
