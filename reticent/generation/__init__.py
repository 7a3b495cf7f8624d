"""Answering from given evidence."""
