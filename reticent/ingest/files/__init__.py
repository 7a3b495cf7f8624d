"""Opens one delivered file as bytes, text, XML, HTML or JSON, and describes what came of reading it."""

from reticent.ingest.files.delivered import Claim, File, NoDocuments, ReadResult
from reticent.records.deliveries import FileOutcome, Sourced

__all__ = ["Claim", "File", "FileOutcome", "NoDocuments", "ReadResult", "Sourced"]
