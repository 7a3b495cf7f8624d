"""Records, settings and errors."""
