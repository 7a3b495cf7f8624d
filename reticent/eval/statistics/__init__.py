"""Intervals, paired tests, risk-coverage curves and certified thresholds, computed from plain arrays."""
