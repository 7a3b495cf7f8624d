"""Walks a delivery, which is the files, folders and addresses given to `ingest`, and reads each file."""

from reticent.ingest.delivery.walk import or_failure, read_delivery, read_documents
from reticent.ingest.files import FileOutcome, Sourced

__all__ = ["FileOutcome", "Sourced", "or_failure", "read_delivery", "read_documents"]
