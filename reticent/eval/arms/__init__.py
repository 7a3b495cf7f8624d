"""Runs each question in every arm. An arm changes one thing about the deployed pipeline."""
