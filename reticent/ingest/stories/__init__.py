"""Finds the stories of a document: its articles, paragraphs of news and court cases.

`lines` measures each line. `headings` and `unheaded` propose openings, `boundaries` chooses among them, and
`headlines` decides which headings may be cited.
"""

from reticent.ingest.stories.boundaries import stories
from reticent.ingest.stories.headlines import is_masthead

__all__ = ["is_masthead", "stories"]
