"""The retrievers, which search for a question as it stands."""
