"""The concordance: finds and counts every occurrence of some words. No neural model is involved.

`variants` lists the spellings of each word of a query, from `conventions` of print and from `misreadings` of
OCR. `query_plan` combines those. The index matches the plan to choose documents, and `patterns`
matches it within each document. `contexts` quotes the matches, and `find` puts the result together.
"""
