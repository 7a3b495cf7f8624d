"""Finds every document that holds some words. No neural model is involved."""
