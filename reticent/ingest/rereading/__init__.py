"""Reads the scan under a document again, and chooses word by word between the two readings."""
