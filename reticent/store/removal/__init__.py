"""Takes text out of the archive."""
