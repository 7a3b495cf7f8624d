"""Decides whether each answer is right, and names the cause of each failure."""
