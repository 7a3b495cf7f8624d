"""Embedder, cross-encoder, span model, language models, and their cache."""
