"""Takes delivered texts into the store."""
