"""Errors, hashes, locks, files, progress, and running work in parallel."""
