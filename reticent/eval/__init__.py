"""Scoring, calibration, arms, causes, probes, sweeps and reports."""
