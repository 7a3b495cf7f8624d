"""Reads the rows of a table in any format, as documents or as plain records such as questions."""

from reticent.ingest.tables.row_documents import read_rows

__all__ = ["read_rows"]
