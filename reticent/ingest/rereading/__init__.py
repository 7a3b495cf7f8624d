"""Reads the scan under a document again, and chooses word by word between the two readings.

`selection` says which documents to read, and `running` takes each through the steps: `regions` cuts up its
page images for the engine, `differences` lines the readings up, `choosing` weighs them, `combining` decides
which changes are allowed, and `rewriting` makes the new version.
"""
