"""Readers propose candidates; the gate decides which stand."""
