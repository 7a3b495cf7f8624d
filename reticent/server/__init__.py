"""The HTTP API and the reading room."""
