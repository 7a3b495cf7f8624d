"""Runs a grid of settings over the same questions, and compares the cells."""
