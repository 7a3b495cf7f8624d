"""Finds evidence in an index.

`search` ranks passages for a question: the `first_stage` gathers and orders what the `retrievers` and each
`expansion` find, and `rerank` scores the best again with a cross-encoder. `finding` is the concordance, which
lists every occurrence of some words.
"""
