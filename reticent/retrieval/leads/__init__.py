"""Decides what `gather` reads: `sources` finds hits and mentions, and `stretches` the text around them."""
