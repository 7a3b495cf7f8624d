"""Collects the words of a page, puts them in reading order, and makes articles and pages of them."""
