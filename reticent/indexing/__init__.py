"""Keeps the store and its indexes in step: ingest, checking, and work on a cluster."""
