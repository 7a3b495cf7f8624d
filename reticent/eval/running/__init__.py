"""Puts questions to a system, and keeps a journal so that work can resume."""
