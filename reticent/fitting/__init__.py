"""Fits the weights of search and confidence to some models, from labelled questions."""
