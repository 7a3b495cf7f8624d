"""Each file holds the command of its name."""
