"""Thresholds with a certified risk."""
