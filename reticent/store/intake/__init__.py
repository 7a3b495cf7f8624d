"""Takes delivered texts into the store.

`batches.take_in` runs an ingest. For each text, `identity` says which stored document it is, `screening`
takes removed words out of it, and `admission` decides from both whether it is added, updated or skipped.
"""
